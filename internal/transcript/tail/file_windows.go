package tail

import (
	"io/fs"
	"syscall"
)

// fileNumber stands in for an inode with the creation time, which needs no open handle.
func fileNumber(info fs.FileInfo) uint64 {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return uint64(data.CreationTime.Nanoseconds())
	}
	return 0
}
