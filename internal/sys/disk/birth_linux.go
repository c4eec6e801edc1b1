package disk

import (
	"time"

	"golang.org/x/sys/unix"
)

// Birth returns when a file was made, and its number on its disk. Renaming changes neither.
// The time is zero where the file system does not keep it.
func Birth(path string) (time.Time, uint64) {
	var info unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_INO, &info) != nil ||
		info.Mask&unix.STATX_BTIME == 0 || info.Btime.Sec == 0 {
		return time.Time{}, 0
	}
	return time.Unix(info.Btime.Sec, int64(info.Btime.Nsec)), info.Ino
}
