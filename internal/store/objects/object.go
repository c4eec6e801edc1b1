// Package objects keeps git objects by content, each once, in files that a store seals as it does any other.
//
// One rule makes it cheap to add a snapshot: a Tree is in a pool only with all that lies below it.
// A tree for which that is not known is a PartialTree.
package objects

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"strconv"
)

// Kind is the type of an object. Its values are stored.
type Kind byte

// The kinds.
const (
	Blob        Kind = 'b'
	Tree        Kind = 't'
	PartialTree Kind = 'p'
)

// String returns git's name for the kind.
func (k Kind) String() string {
	if k == Blob {
		return "blob"
	}
	return "tree"
}

func (k Kind) isTree() bool { return k == Tree || k == PartialTree }

// The modes of a tree's entries, as a tree spells them.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeLink       = "120000"
	ModeSubmodule  = "160000"
	ModeFolder     = "40000"
)

// Format is a repository's hash function, known by the number of digits in an id.
type Format int

// The formats.
const (
	SHA1   Format = 2 * sha1.Size
	SHA256 Format = 2 * sha256.Size
)

// FormatOf returns the format of an id.
func FormatOf(id string) Format { return Format(len(id)) }

// Header is what git puts before an object's content, to hash it or to store it.
func Header(kind Kind, size int) []byte {
	return []byte(kind.String() + " " + strconv.Itoa(size) + "\x00")
}

// ID returns the name that git gives to an object.
func (f Format) ID(kind Kind, content []byte) string {
	var h hash.Hash
	if f == SHA256 {
		h = sha256.New()
	} else {
		h = sha1.New()
	}
	h.Write(Header(kind, len(content)))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

// Entry is a line of a tree.
type Entry struct{ Mode, Name, ID string }

// Append adds the entry to a tree's content. Entries go in the order of git's index.
func (e Entry) Append(tree []byte) []byte {
	tree = append(append(append(append(tree, e.Mode...), ' '), e.Name...), 0)
	tree, _ = hex.AppendDecode(tree, []byte(e.ID)) // An id comes from git or from ID.
	return tree
}

// Entries reads a tree's content. It passes over submodules, whose commits are another repository's.
func (f Format) Entries(tree []byte) ([]Entry, error) {
	var entries []Entry
	for size := int(f) / 2; len(tree) > 0; {
		head, rest, _ := bytes.Cut(tree, []byte{0})
		mode, name, sound := bytes.Cut(head, []byte{' '})
		if !sound || len(rest) < size {
			return nil, errors.New("a tree is malformed")
		}
		if entry := (Entry{string(bytes.TrimPrefix(mode, []byte{'0'})), string(name), hex.EncodeToString(rest[:size])}); entry.Mode != ModeSubmodule {
			entries = append(entries, entry)
		}
		tree = rest[size:]
	}
	return entries, nil
}

// key is as much of an id as SHA-1 has.
type key [sha1.Size]byte

func keyOf(id string) (k key) {
	_, _ = hex.Decode(k[:], []byte(id[:min(len(id), int(SHA1))])) // What is no id is in no pool.
	return k
}
