package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Provenance names the session and the checkpoint from which something first came. It travels with every
// copy, so that forgetting either reaches them all. It is short because most items have one.
type Provenance string

// ProvenanceOf returns the Provenance of the items that are new in a checkpoint.
func ProvenanceOf(m Meta) Provenance { return Provenance(shortID(m.Session) + "." + shortID(m.ID)) }

// ProvenanceSet is a set of sessions and checkpoints.
type ProvenanceSet map[string]bool

// Add puts in a session or a checkpoint by its id.
func (set ProvenanceSet) Add(id string) { set[shortID(id)] = true }

// Has reports whether the set holds the provenance's session or checkpoint.
func (set ProvenanceSet) Has(provenance Provenance) bool {
	session, saved, _ := strings.Cut(string(provenance), ".")
	return set[session] || set[saved]
}

// shortID is stored in line ids and provenances, so it must never change.
func shortID(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}
