package engine

import (
	"errors"
	"os"

	"ckpt/internal/store/watchdog"
)

// SetEncrypted converts the store, and reports whether it was not already as asked. Running it again
// finishes a conversion that was cut short.
func (e *Engine) SetEncrypted(encrypt bool) (changed bool, err error) {
	if !encrypt && e.Config.Encryption.Enabled {
		return false, errors.New("encryption.enabled is true, and a plain store would be refused; set it to false in " + e.Paths.File() + " first")
	}
	// That setting refuses the plain store which is about to be converted.
	e.Config.Encryption.Enabled = false
	e.MigrateSnapshots()
	db, err := e.store()
	if err != nil {
		return false, err
	}
	if changed = db.Encrypted() != encrypt; changed {
		// The watcher may have started before the key was configured. The next hook starts another.
		if _, err := watchdog.Stop(e.Paths); err != nil {
			return false, err
		}
	}
	if err := db.Convert(encrypt); err != nil {
		return false, err
	}
	// A pull that was killed may have left its plain copy of a remote.
	for _, path := range e.inStore([]string{sharingScratch + "/git-[0-9]*"}) {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return changed, err
}
