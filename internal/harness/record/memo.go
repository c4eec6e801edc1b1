package record

import (
	"encoding/json"
	"hash/fnv"
	"slices"

	"ckpt/internal/session"
)

// ID stands for a client's identifier in a memo. A number is short, and redaction leaves it alone.
type ID uint64

// Hash returns the ID of a client's identifier. It fits a JSON number exactly.
func Hash(parts ...string) ID {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write([]byte(part))
	}
	return ID(hash.Sum64() >> 11)
}

// Load returns the state that Save wrote, or the zero state if memo is empty or unreadable.
func Load[T any](memo []byte) T {
	var state, zero T
	if len(memo) == 0 || json.Unmarshal(memo, &state) != nil {
		return zero
	}
	return state
}

// Save returns a decoder's state as a memo. The state must be plain data.
func Save(state any) []byte {
	memo, _ := json.Marshal(state)
	return memo
}

// Unknowns remembers the unrecognised record types that were reported, so that each is reported once.
type Unknowns []ID

// Report emits an Unknown event for a new type. Text that cannot be the name of a type is passed over.
func (u *Unknowns) Report(recordType string, emit func(session.Event)) {
	const maxTypes, maxName = 32, 64
	id := Hash(recordType)
	if recordType == "" || len(recordType) > maxName || len(*u) == maxTypes || slices.Contains(*u, id) {
		return
	}
	*u = append(*u, id)
	emit(session.Event{Kind: session.Unknown, Subject: recordType})
}

// CarriesMessage reports whether a record holds something that was said. One of an unknown type that
// does not is bookkeeping, which clients add to in most releases, and nothing is lost by passing over it.
func CarriesMessage(row Value) bool {
	for key, value := range row.Members() {
		switch key {
		case "message", "messages", "content", "text", "prompt":
			if value.Present() {
				return true
			}
		}
	}
	return false
}

// Changed returns value if it is not empty and differs from the one last seen, and notes it as seen.
func Changed(seen *ID, value string) string {
	id := Hash(value)
	if value == "" || id == *seen {
		return ""
	}
	*seen = id
	return value
}
