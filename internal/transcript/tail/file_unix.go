//go:build unix

package tail

import (
	"io/fs"
	"syscall"
)

func fileNumber(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
