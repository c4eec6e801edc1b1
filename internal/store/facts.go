package store

import (
	"time"

	"ckpt/internal/store/index"
)

// factPartial is set while a rebuilt index lacks checkpoints.
const factPartial = "partial"

// Claim reports whether a recurring chore is due. If so its bookmark is set to now, so that of all the
// processes that ask, one does it.
func (s *Store) Claim(chore string, every time.Duration) (claimed bool, err error) {
	now := s.opts.Now()
	check := func() error {
		last, err := s.Bookmark(chore)
		claimed = err == nil && now.Sub(last).Abs() >= every
		return err
	}
	err = s.use(func() error {
		if err := check(); !claimed {
			return err
		}
		return s.write(func() error {
			if err := check(); !claimed {
				return err
			}
			return s.index.SetFact(chore, now)
		})
	})
	return claimed && err == nil, err
}

// Bookmark returns the time that SetBookmark last gave a name, or the zero time.
func (s *Store) Bookmark(name string) (time.Time, error) {
	return get(s, func() (time.Time, error) {
		return index.Fact[time.Time](&s.index, name)
	})
}

// SetBookmark records how far a chore has got. It is lost with the index.
func (s *Store) SetBookmark(name string, at time.Time) error {
	return s.use(func() error { return s.write(func() error { return s.index.SetFact(name, at) }) })
}
