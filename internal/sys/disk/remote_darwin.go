package disk

import "golang.org/x/sys/unix"

// Remote reports whether other machines may reach the same file system, and so share neither memory nor events with this one.
func Remote(path string) bool {
	var info unix.Statfs_t
	return unix.Statfs(path, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
