package follow

import (
	"hash/fnv"
	"slices"
)

const hashSize = 5

// hash names an entry or a path.
type hash [hashSize]byte

func hashOf(parts ...string) hash {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = sum.Write(append([]byte(part), 0)) // A hash never fails to write.
	}
	return hash(sum.Sum(nil)[8-hashSize:])
}

// hashes is a packed list, so that a hook which finds nothing changed decodes one short string.
type hashes []byte

func (h hashes) set() map[hash]bool {
	set := make(map[hash]bool, len(h)/hashSize)
	for chunk := range slices.Chunk(h[:len(h)-len(h)%hashSize], hashSize) {
		set[hash(chunk)] = true
	}
	return set
}

func (h hashes) with(key hash) hashes { return append(h, key[:]...) }
