package process

import (
	"encoding/binary"
	"strings"
)

// parseProcArgs reads macOS's kern.procargs2: the number of arguments, the program's path, padding, and the
// arguments, each ending in a zero byte. The environment follows them, and is left out.
func parseProcArgs(block []byte) []string {
	const countSize = 4
	if len(block) < countSize {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(block))
	_, rest, _ := strings.Cut(string(block[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	if count >= len(words) {
		return nil
	}
	return words[:count]
}
