package store

import (
	"errors"
	"fmt"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// Convert encrypts or decrypts the store. Other processes wait only for the last step.
func (s *Store) Convert(encrypt bool) error {
	s.opts.Encrypt = false
	err := s.dir.ConversionLock().Exclusive(func() error {
		if err := s.use(func() error { return s.unwritable }); err != nil || s.Encrypted() == encrypt {
			return err
		}
		conversion, err := s.dir.Convert(s.blobs, encrypt)
		if err == nil {
			err = s.convert(conversion)
		}
		return errors.Join(err, conversion.Close())
	})
	if err == nil {
		err = s.use(func() error { return nil })
	}
	if err != nil {
		return fmt.Errorf("convert the store: %w", err)
	}
	return nil
}

func (s *Store) convert(c *layout.Conversion) error {
	if err := c.CopyBlobs(); err != nil {
		return err
	}
	return s.dir.Exclusive(func() error {
		return inOrder(
			s.Close,
			c.CopyBlobs,
			func() error { return s.copyDatabase(c.Target, layout.IndexFile) },
			func() error { return s.copyDatabase(c.Target, layout.SearchFile) },
			c.Swap,
		)
	})
}

// copyDatabase leaves a database that is missing or broken to be rebuilt.
func (s *Store) copyDatabase(target blob.Folder, file string) error {
	source, err := s.openFile(file)
	if _, broken := errors.AsType[*sqlite.BrokenError](err); broken {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return source.CopyTo(target.Path(file), s.databaseOptions(target, file))
}
