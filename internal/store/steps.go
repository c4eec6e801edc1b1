package store

import (
	"cmp"
	"sync"
)

// forEach stops at the first error.
func forEach[T any](items []T, do func(T) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}

// inOrder stops at the first error.
func inOrder(steps ...func() error) error {
	return forEach(steps, func(step func() error) error { return step() })
}

// parallelWorkers lets the disk sync several blobs at once.
const parallelWorkers = 8

// inParallel gives each worker a run of its own, so that they are mostly in different folders.
func inParallel(names []string, do func(string) error) error {
	var workers sync.WaitGroup
	var errs [parallelWorkers]error
	for i := range parallelWorkers {
		share := names[len(names)*i/parallelWorkers : len(names)*(i+1)/parallelWorkers]
		workers.Go(func() { errs[i] = forEach(share, do) })
	}
	workers.Wait()
	return cmp.Or(errs[:]...)
}
