package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Giver names the session and the checkpoint from which something first came. It travels with every
// copy, so that forgetting either reaches them all. It is short because most items have one.
type Giver string

// GiverOf returns the Giver of what a checkpoint is the first to give.
func GiverOf(m Meta) Giver { return Giver(shortID(m.Session) + "." + shortID(m.ID)) }

// Givers is a set of sessions and checkpoints.
type Givers map[string]bool

// Add puts in a session or a checkpoint by its id.
func (set Givers) Add(id string) { set[shortID(id)] = true }

// Has reports whether the set holds the giver's session or checkpoint.
func (set Givers) Has(giver Giver) bool {
	session, saved, _ := strings.Cut(string(giver), ".")
	return set[session] || set[saved]
}

// shortID is stored in line ids and givers, so it must never change.
func shortID(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}
