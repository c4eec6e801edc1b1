//go:build !darwin

package atomicfile

import "os"

func barrier(file *os.File) error { return file.Sync() }
