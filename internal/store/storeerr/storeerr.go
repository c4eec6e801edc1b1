// Package storeerr has the errors that the store's packages share. Package store gives them to its callers.
package storeerr

import "errors"

// The errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not found")
	ErrConflict  = errors.New("changed by another process")
	ErrAmbiguous = errors.New("ambiguous")
	ErrNewer     = errors.New("written by a newer version of ckpt; upgrade ckpt to use it")
	ErrDamaged   = errors.New("damaged")
	ErrForgotten = errors.New("was forgotten")
	ErrBusy      = errors.New("another process holds the store's lock; try again")
	ErrKey       = errors.New("encryption key")
	ErrPlain     = errors.New("encryption.enabled is set but the store is not encrypted; run `ckpt encrypt`")
)
