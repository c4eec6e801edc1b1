package disk

import (
	"time"

	"golang.org/x/sys/unix"
)

// Birth returns when a file was made, and its number on its disk. Renaming changes neither.
// The time is zero where the file system does not keep it.
func Birth(path string) (time.Time, uint64) {
	var info unix.Stat_t
	if unix.Lstat(path, &info) != nil || info.Btim.Sec <= 0 {
		return time.Time{}, 0
	}
	return time.Unix(info.Btim.Unix()), info.Ino
}
