package disk

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Spelling returns a folder's path in the letter case that the disk has.
func Spelling(path string) string {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return path
	}
	defer unix.Close(fd)
	// The call takes the buffer's address as a number, so the buffer must not move.
	buffer := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(buffer)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(buffer))))
	if spelled := unix.ByteSliceToString(buffer[:]); err == nil && strings.EqualFold(spelled, path) {
		return spelled
	}
	return path
}
