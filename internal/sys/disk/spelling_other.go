//go:build !darwin

package disk

// Spelling returns the path as it is. On Windows, resolving its links has given it the disk's letter case.
func Spelling(path string) string { return path }
