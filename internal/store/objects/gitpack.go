package objects

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Inflate returns the contents of all objects in a pack of git's own format, one after another, for searching.
// Of a delta it gives the instructions, which hold the new text.
func (f Format) Inflate(pack []byte) ([]byte, error) {
	const headerBytes, offsetDelta, refDelta = 12, 6, 7
	if len(pack) < headerBytes {
		return nil, errors.New("a git pack is cut short")
	}
	var all bytes.Buffer
	rest := bytes.NewReader(pack[headerBytes:])
	for range binary.BigEndian.Uint32(pack[headerBytes-4:]) {
		// A fault in reading these numbers shows in the stream after them.
		kindAndSize, _ := binary.ReadUvarint(rest)
		switch kindAndSize >> 4 & 7 {
		case offsetDelta:
			_, _ = binary.ReadUvarint(rest)
		case refDelta:
			_, _ = rest.Seek(int64(f)/2, io.SeekCurrent)
		}
		content, err := zlib.NewReader(rest)
		if err == nil {
			_, err = all.ReadFrom(content)
		}
		if err != nil {
			return nil, fmt.Errorf("read a git pack: %w", err)
		}
		all.WriteByte('\n')
	}
	return all.Bytes(), nil
}
