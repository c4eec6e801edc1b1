// Package textfile reads the files that people save, whatever their editor did to the bytes.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that ckpt reads as text.
const MaxSize = 16 << 20

// Read returns the text of a regular file.
func Read(path string) (string, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

// ReadBytes returns a regular file's bytes. It refuses a FIFO or a device, which could block forever.
func ReadBytes(path string) ([]byte, error) { return readRegular(os.OpenFile, path, MaxSize) }

// ReadInside is ReadBytes for a file of a project that may be a stranger's: it follows no link out
// of the tree, and refuses more than limit bytes.
func ReadInside(tree, name string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(tree)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return readRegular(root.OpenFile, name, limit)
}

// ReadStream is Read for a stream such as standard input. The name is for errors.
func ReadStream(stream io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(stream, MaxSize+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > MaxSize:
		return "", tooLarge(name, MaxSize)
	}
	return Decode(data)
}

func readRegular(open func(string, int, os.FileMode) (*os.File, error), name string, limit int64) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name a text file", name)
	case info.Size() > limit:
		return nil, tooLarge(name, limit)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MB; split or shorten it", name, limit>>20)
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into text whose lines end in "\n".
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), err
}
