package blob

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/klauspost/compress/gzip"

	"ckpt/internal/store/storeerr"
)

// FormatVersion is the version of the records and of the folders that hold them.
const FormatVersion = 2

// MaxRecordBytes limits a checkpoint or note before compression.
const MaxRecordBytes = 64 << 20

// A record is a gzip stream, whose checksum covers it all, of: this prefix and the format version on
// one line, a line of JSON, and whatever else its kind needs.
const recordPrefix = "ckpt "

// Setting up a reader costs more than a record does, so bulk work reuses them.
var gzipReaders sync.Pool

// Encode makes a record of head, as JSON, and further lines.
func Encode(head any, rest ...[]byte) ([]byte, error) {
	line, err := json.Marshal(head)
	if err != nil {
		return nil, err
	}
	lines := append([][]byte{[]byte(recordPrefix + strconv.Itoa(FormatVersion)), line}, rest...)
	text := bytes.Join(lines, []byte{'\n'})
	if len(text) > MaxRecordBytes {
		return nil, fmt.Errorf("%d MB is more than the %d MB that one item may hold", len(text)>>20, MaxRecordBytes>>20)
	}
	packed := bytes.NewBuffer(make([]byte, 0, len(text)/2))
	// The other levels allocate tables of a megabyte, which a hook would pay for at every save.
	writer, err := gzip.NewWriterLevel(packed, gzip.StatelessCompression)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(text)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

// Decode fills head and returns what follows its line.
func Decode(name string, data []byte, head any) (rest []byte, err error) {
	text, err := unzip(data)
	if err != nil {
		return nil, Damaged(name, err)
	}
	first, text, _ := bytes.Cut(text, []byte{'\n'})
	version, err := strconv.Atoi(string(bytes.TrimPrefix(first, []byte(recordPrefix))))
	if err != nil {
		return nil, Damaged(name, errors.New("it is not a ckpt record"))
	}
	if version > FormatVersion {
		return nil, fmt.Errorf("%s was %w", name, storeerr.ErrNewer)
	}
	line, rest, _ := bytes.Cut(text, []byte{'\n'})
	if err := json.Unmarshal(line, head); err != nil {
		return nil, Damaged(name, err)
	}
	return rest, nil
}

func unzip(data []byte) ([]byte, error) {
	reader, reused := gzipReaders.Get().(*gzip.Reader)
	if !reused {
		reader = new(gzip.Reader)
	}
	defer gzipReaders.Put(reader)
	if err := reader.Reset(bytes.NewReader(data)); err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(make([]byte, 0, min(5*len(data), MaxRecordBytes)+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(reader, MaxRecordBytes+1)); err != nil {
		return nil, err
	}
	if text.Len() > MaxRecordBytes {
		return nil, errors.New("it unpacks to more than one item may hold")
	}
	return text.Bytes(), nil
}

// WriteRecord writes a record that has only a head.
func (b Folder) WriteRecord(name string, head any) error {
	data, err := Encode(head)
	if err != nil {
		return err
	}
	return b.Write(name, data)
}

// ReadRecord reads the head of a record.
func (b Folder) ReadRecord(name string, head any) error {
	data, err := b.Read(name)
	if err == nil {
		_, err = Decode(name, data, head)
	}
	return err
}
