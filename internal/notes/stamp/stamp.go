// Package stamp marks a file as ckpt's own export, in a way that shows whether it was edited since.
package stamp

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	prefix = "ckpt-export:"
	digits = "000000000000"
	// Blank holds the place of the stamp in a text until Seal fills it in.
	Blank = prefix + digits
)

// State is what a text's stamp says about it.
type State uint8

// The states of a text.
const (
	// Foreign text has no stamp.
	Foreign State = iota
	// Intact text is as ckpt wrote it.
	Intact
	// Edited text was written by ckpt and then changed.
	Edited
)

// Seal fills in the last stamp of a text with the checksum of all the rest.
func Seal(text string) string {
	before, _, after, found := cut(text)
	if !found {
		return text
	}
	return before + sum(before, after) + after
}

// Check reads the stamp of a text whose lines end in "\n".
func Check(text string) State {
	switch before, mark, after, found := cut(text); {
	case !found:
		return Foreign
	case mark == sum(before, after):
		return Intact
	}
	return Edited
}

func cut(text string) (before, mark, after string, found bool) {
	start := strings.LastIndex(text, prefix) + len(prefix)
	end := start + len(digits)
	if start < len(prefix) || end > len(text) {
		return "", "", "", false
	}
	return text[:start], text[start:end], text[end:], true
}

func sum(before, after string) string {
	hash := sha256.Sum256([]byte(strings.TrimSpace(before + after)))
	return hex.EncodeToString(hash[:len(digits)/2])
}
