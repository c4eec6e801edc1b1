package upkeep

import (
	"errors"
	"os"

	"ckpt/internal/engine/exchange"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/watchlock"
)

// SetEncrypted converts the store, and reports whether it was not already as asked. Running it again
// finishes a conversion that was cut short.
func SetEncrypted(ws *workspace.Workspace, encrypt bool) (changed bool, err error) {
	if !encrypt && ws.Config.Encryption.Enabled {
		return false, errors.New("encryption.enabled is true, and a plain store would be refused; set it to false in " + ws.Paths.File() + " first")
	}
	// That setting refuses the plain store which is about to be converted.
	ws.Config.Encryption.Enabled = false
	snapshots.Migrate(ws)
	db, err := ws.Store()
	if err != nil {
		return false, err
	}
	if changed = db.Encrypted() != encrypt; changed {
		// The watcher may have started before the key was configured. The next hook starts another.
		if _, err := watchlock.Stop(ws.Paths.Run()); err != nil {
			return false, err
		}
	}
	if err := db.Convert(encrypt); err != nil {
		return false, err
	}
	// A pull that was killed may have left its plain copy of a remote.
	for _, path := range inStore(ws, []string{exchange.SharingScratch + "/git-[0-9]*"}) {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return changed, err
}
