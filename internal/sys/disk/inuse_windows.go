package disk

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/windows"
)

// OpenFilesStay says that a file cannot be removed, nor its folder renamed, while any process has it open.
const OpenFilesStay = true

// whenFree outlasts a hook, a virus scanner or an indexer that has a file open. Replacing such a file,
// or renaming its folder, is reported as a matter of rights.
func whenFree(change func() error) error {
	const patience = 2 * time.Second
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		err := change()
		if !errors.Is(err, windows.ERROR_SHARING_VIOLATION) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return err
		}
		if time.Since(start) > patience {
			return fmt.Errorf("%w (if another program has it open, close that and try again)", err)
		}
	}
}
