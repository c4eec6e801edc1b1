package store

import "errors"

// Session returns one session with its state, or ErrNotFound.
func (s *Store) Session(id string) (Session, error) {
	return get(s, func() (Session, error) {
		session, err := s.index.Session(id)
		if errors.Is(err, ErrNotFound) && s.partial {
			if err = s.recoverFor(Filter{Session: id}); err == nil {
				return s.index.Session(id)
			}
		}
		return session, err
	})
}

// Sessions lists sessions without their State, the most recently active first.
func (s *Store) Sessions(f SessionFilter) ([]Session, error) {
	return get(s, func() ([]Session, error) {
		if err := s.recoverFor(Filter{Tree: f.Tree, Route: f.Route}); err != nil {
			return nil, err
		}
		return s.index.Sessions(f)
	})
}
