package checkpoint

import (
	"strconv"
	"strings"
)

// A forgotten id is never used again, so that no copy of what it saved can come back. If its client goes on,
// that is stored as a sequel: ID+2, and ID+3 if that is forgotten too.

// SequelOf returns the id that follows a forgotten session's.
func SequelOf(id string) string {
	first, number := splitSequel(id)
	return first + "+" + strconv.Itoa(number+1)
}

// ClientID returns the id by which its client knows a session.
func ClientID(id string) string {
	first, _ := splitSequel(id)
	return first
}

func splitSequel(id string) (first string, number int) {
	if at := strings.LastIndexByte(id, '+'); at > 0 {
		if number, err := strconv.ParseUint(id[at+1:], 10, 16); err == nil && number > 1 {
			return id[:at], int(number)
		}
	}
	return id, 1
}
