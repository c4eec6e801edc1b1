package upkeep

import (
	"errors"

	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// Health is the condition of the store.
type Health struct {
	// Found is what the check found, and Left what remains of it after any repair.
	Found, Left store.Report
	Usage       store.Usage
	Encrypted   bool
	// Unwritable says why nothing can be saved.
	Unwritable error
}

// CheckStore reads the whole store and tries a write. With repair it mends what it can.
func CheckStore(ws *workspace.Workspace, repair bool) (Health, error) {
	db, err := ws.Store()
	if err != nil {
		return Health{}, err
	}
	h := Health{Encrypted: db.Encrypted()}
	_, h.Unwritable = db.Claim("doctor", 0)
	var repairErr, usageErr error
	if repair {
		h.Found, repairErr = db.Repair()
		repairErr = errors.Join(repairErr, forgetting.Erase(ws, db))
	}
	if h.Left, err = db.Check(); !repair {
		h.Found = h.Left
	}
	h.Usage, usageErr = db.Usage()
	return h, errors.Join(repairErr, err, usageErr)
}
