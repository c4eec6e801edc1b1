package objects

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"ckpt/internal/store/storeerr"
)

// A pack is two gzip streams: a list of objects, and then their contents end to end. The list of a
// large pack is also in a file of its own, so that opening a pool reads little.
const (
	packSuffix = ".pack.gz"
	listSuffix = ".list.gz"
	// packBytes is the content after which a pack is closed. To read one object is to unpack that much.
	packBytes = 4 << 20
	// smallBytes is the size of a pack that needs no separate list, and is worth joining with others.
	smallBytes = 32 << 10
	// A line of the list is a key, a kind and a size.
	lineBytes = len(key{}) + 1 + 8
)

// ErrDamaged marks a file of a pool that fails its checksum or is missing.
var ErrDamaged = storeerr.ErrDamaged

type pack struct {
	name  string
	lines []line
	// stored is the size of its files, and content that of its objects.
	stored, content int64
}

// line says where in a pack's content an object lies.
type line struct {
	key          key
	kind         Kind
	offset, size int64
}

func (p *pack) add(k key, kind Kind, size int64) {
	p.lines, p.content = append(p.lines, line{k, kind, p.content, size}), p.content+size
}

func (p *pack) list() []byte {
	list := make([]byte, 0, len(p.lines)*lineBytes)
	for _, l := range p.lines {
		list = binary.LittleEndian.AppendUint64(append(append(list, l.key[:]...), byte(l.kind)), uint64(l.size))
	}
	return list
}

// readList takes the lines from the start of a pack or of a list.
func (p *pack) readList(file []byte) error {
	list, err := inflate(bytes.NewReader(file), len(file))
	if err != nil || len(list)%lineBytes != 0 {
		return damaged(p.name, err)
	}
	p.lines = make([]line, 0, len(list)/lineBytes)
	for l := range slices.Chunk(list, lineBytes) {
		p.add(key(l), Kind(l[len(key{})]), int64(binary.LittleEndian.Uint64(l[len(key{})+1:])))
	}
	return nil
}

func (p *pack) readContent(file []byte) ([]byte, error) {
	streams := bytes.NewReader(file)
	var content []byte
	_, err := inflate(streams, len(p.lines)*lineBytes)
	if err == nil {
		content, err = inflate(streams, int(p.content))
	}
	if err != nil || int64(len(content)) != p.content {
		return nil, damaged(p.name, err)
	}
	return content, nil
}

// Verify checks the checksums of one of a pool's files.
func Verify(name string, file []byte) error {
	p := &pack{name: name}
	err := p.readList(file)
	if err == nil && strings.HasSuffix(name, packSuffix) {
		_, err = p.readContent(file)
	}
	return err
}

func damaged(name string, cause error) error {
	if cause == nil {
		cause = errors.New("its size is wrong")
	}
	return fmt.Errorf("%s is %w: %w", name, ErrDamaged, cause)
}

// inflate reads one gzip stream, and leaves the reader at the next.
func inflate(streams *bytes.Reader, expected int) ([]byte, error) {
	reader, err := gzip.NewReader(streams)
	if err != nil {
		return nil, err
	}
	reader.Multistream(false)
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err = io.Copy(data, reader)
	return data.Bytes(), err
}

func deflate(data []byte, level int) []byte {
	var stream bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&stream, level) // The levels are constants, and a buffer never fails.
	_, _ = writer.Write(data)
	_ = writer.Close()
	return stream.Bytes()
}
