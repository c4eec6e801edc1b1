package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// barrier only orders the file's content before later writes. Sync empties the drive's whole cache here,
// which is slow, and the folder's Sync then does that for both.
func barrier(file *os.File) error {
	if _, err := unix.FcntlInt(file.Fd(), unix.F_BARRIERFSYNC, 0); err == nil {
		return nil
	}
	return file.Sync() // Only local file systems have barriers.
}
