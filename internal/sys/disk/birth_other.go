//go:build !linux && !darwin

package disk

import "time"

// Birth returns the zero time: nothing here tells a folder from a later one at its path.
func Birth(string) (time.Time, uint64) { return time.Time{}, 0 }
