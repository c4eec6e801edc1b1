package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc64"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/worktree"
)

// entryKey is an even hash that changes whenever git sees an entry's file or object change. Whether the
// two have the same bytes holds for as long as the key does.
type entryKey uint64

// entryKeys needs to know only this of the index: in every version, the header ends with the number of
// entries, and each starts with its file's size, times and inode and then its object's id.
func entryKeys(index []byte, entries []entry) []entryKey {
	const headerBytes, statusBytes = 12, 40
	table := crc64.MakeTable(crc64.ECMA)
	keys := make([]entryKey, 0, len(entries))
	if len(index) > headerBytes && int(binary.BigEndian.Uint32(index[headerBytes-4:])) == len(entries) {
		var id []byte
		for rest := index; len(keys) < len(entries); {
			id, _ = hex.AppendDecode(id[:0], []byte(entries[len(keys)].id))
			at := bytes.Index(rest, id)
			if at < statusBytes {
				break
			}
			keys, rest = append(keys, entryKey(crc64.Checksum(rest[at-statusBytes:at+len(id)], table)<<1)), rest[at+len(id):]
		}
	}
	if len(keys) == len(entries) {
		return keys
	}
	// An index that is split, sparse or in conflict is not one of each entry. Its keys last only while it does.
	keys, whole := keys[:len(entries)], crc64.Checksum(index, table)
	for i := range keys {
		keys[i] = entryKey(whole+uint64(i)) << 1
	}
	return keys
}

// memo remembers from one snapshot to the next which entries git converted. Its file is a list of keys,
// each with the lowest bit set if so. Without it a snapshot is only slower.
type memo struct {
	path    string
	known   map[entryKey]bool
	next    []byte
	learned bool
}

const keyBytes = 8

func readMemo(r *worktree.Repo) *memo {
	m := &memo{path: filepath.Join(r.ScratchRoot, fmt.Sprintf("%s%.8x", worktree.MemoPrefix, sha256.Sum256([]byte(r.GitDir))))}
	data, _ := os.ReadFile(m.path)
	m.known, m.next = make(map[entryKey]bool, len(data)/keyBytes), make([]byte, 0, len(data))
	for record := range slices.Chunk(data[:len(data)-len(data)%keyBytes], keyBytes) {
		value := entryKey(binary.LittleEndian.Uint64(record))
		m.known[value&^1] = value&1 == 1
	}
	return m
}

// recall returns what is known of a key, and keeps that for the next snapshot.
func (m *memo) recall(key entryKey) (converted, known bool) {
	if converted, known = m.known[key]; known {
		m.keep(key, converted)
	}
	return converted, known
}

func (m *memo) learn(key entryKey, converted bool) {
	m.keep(key, converted)
	m.learned = true
}

func (m *memo) keep(key entryKey, converted bool) {
	if converted {
		key |= 1
	}
	m.next = binary.LittleEndian.AppendUint64(m.next, uint64(key))
}

// save needs no lock: each record is true by itself, whichever snapshot wrote it.
func (m *memo) save() {
	if m.learned {
		_, _ = os.MkdirAll(filepath.Dir(m.path), 0o700), os.WriteFile(m.path, m.next, 0o600)
	}
}
