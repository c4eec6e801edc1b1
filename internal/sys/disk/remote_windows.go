package disk

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Remote reports whether other machines may reach the same file system, and so share neither memory nor events with this one.
func Remote(path string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
