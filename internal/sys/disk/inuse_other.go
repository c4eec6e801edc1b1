//go:build !windows

package disk

// OpenFilesStay says that a file cannot be removed, nor its folder renamed, while any process has it open.
const OpenFilesStay = false

func whenFree(change func() error) error { return change() }
