package store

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
