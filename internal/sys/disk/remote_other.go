//go:build !linux && !darwin && !windows

package disk

// Remote takes every file system to be local.
func Remote(string) bool { return false }
