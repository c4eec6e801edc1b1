package tail

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
)

// Cursor is how far a file has been read, with what it takes to verify that. The zero Cursor is the start.
type Cursor struct {
	// Offset is just past a newline, in the decompressed bytes if the file is compressed.
	Offset int64 `json:"offset,omitempty"`
	// Sum is the CRC of all that was read, and Before what it was Edge bytes earlier. A CRC goes on
	// from the one before, so those last bytes can be verified without the rest.
	Sum    uint32 `json:"sum,omitempty"`
	Before uint32 `json:"before,omitempty"`
	Edge   int64  `json:"edge,omitempty"`
	Seen   Stamp  `json:"seen,omitzero"`
}

// Stamp is a file's identity and state at one time.
type Stamp struct {
	File     uint64 `json:"file,omitempty"`
	Size     int64  `json:"size,omitempty"`
	Modified int64  `json:"modified,omitempty"`
}

// StampOf returns the stamp of a file.
func StampOf(info fs.FileInfo) Stamp {
	return Stamp{File: fileNumber(info), Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// advance moves the cursor over bytes that were read.
func (c *Cursor) advance(piece []byte) {
	// Short lines extend the edge: a line of bookkeeping looks the same in every transcript.
	const shortLine, maxEdge = 1 << 10, 16 << 10
	c.Offset += int64(len(piece))
	if len(piece) > shortLine || c.Edge > maxEdge {
		body := max(len(piece)-maxEdge/2, 0)
		c.Sum, piece = crc32.Update(c.Sum, crc32.IEEETable, piece[:body]), piece[body:]
		c.Before, c.Edge = c.Sum, 0
	}
	c.Sum = crc32.Update(c.Sum, crc32.IEEETable, piece)
	c.Edge += int64(len(piece))
}

// verify checks that the next length bytes take the CRC from sum to want.
func verify(r io.Reader, length int64, sum, want uint32) error {
	buffer := make([]byte, min(length, 128<<10))
	for length > 0 {
		n, err := io.ReadFull(r, buffer[:min(length, int64(len(buffer)))])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return ErrChanged
		}
		if err != nil {
			return err
		}
		sum, length = crc32.Update(sum, crc32.IEEETable, buffer[:n]), length-int64(n)
	}
	if sum != want {
		return ErrChanged
	}
	return nil
}
