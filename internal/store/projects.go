package store

import (
	"errors"
	"io/fs"
	"time"

	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
	"ckpt/internal/store/sqlite"
)

// Project says whose the records are that the store files under a path.
type Project struct {
	Path string `json:"path"`
	// Mark is the id in the project's repository, if it has one.
	Mark string `json:"mark,omitempty"`
	// Folder tells its folder from any other on this machine, where the file system allows. It holds only while
	// StoreFolder, which is the same of the store's own, does: a restored backup changes both.
	Folder      string `json:"folder,omitempty"`
	StoreFolder string `json:"store_folder,omitempty"`
	// Origin is its repository's address, and Commit the first that ckpt saw there.
	Origin string    `json:"origin,omitempty"`
	Commit string    `json:"commit,omitempty"`
	Since  time.Time `json:"since"`
	// Pushed says that it has pushed to its origin.
	Pushed bool `json:"pushed,omitempty"`
	// Arriving says that some of its records are still under an earlier path.
	Arriving bool `json:"arriving,omitempty"`
}

func projectName(path string) string { return layout.Projects + "/" + records.Digest(path, 12) + ".gz" }

// Project returns the owner of a path, or the zero Project if it has none.
func (s *Store) Project(path string) (Project, error) {
	return get(s, func() (Project, error) { return s.readProject(projectName(path)) })
}

func (s *Store) readProject(name string) (Project, error) {
	var p Project
	if err := s.blobs.ReadRecord(name, &p); errors.Is(err, fs.ErrNotExist) {
		return Project{}, nil
	} else if err != nil {
		return Project{}, s.records().SkipDamaged(err)
	}
	return p, nil
}

// Owners lists the owners of all paths.
func (s *Store) Owners() ([]Project, error) {
	return get(s, func() (all []Project, err error) {
		names, err := s.blobs.List(layout.Projects)
		err = errors.Join(err, forEach(names, func(name string) error {
			p, err := s.readProject(name)
			if p.Path != "" {
				all = append(all, p)
			}
			return err
		}))
		return all, err
	})
}

// PutProject records the owner of a path.
func (s *Store) PutProject(p Project) error {
	return s.use(func() error { return s.blobs.WriteRecord(projectName(p.Path), &p) })
}

// DropProject leaves a path without an owner.
func (s *Store) DropProject(path string) error {
	return s.use(func() error { return s.blobs.Remove(projectName(path)) })
}

// ChangeOwners runs work while no other process changes who owns a path. On a store that cannot be written
// it does what it can and reports nothing, so that reading goes on.
func (s *Store) ChangeOwners(work func() error) error {
	if err := s.dir.ProjectLock().Exclusive(work); !sqlite.CannotWrite(err) {
		return err
	}
	return nil
}

// Projects lists the paths that have a session or a note.
func (s *Store) Projects() ([]string, error) {
	return get(s, func() ([]string, error) {
		return sqlite.Column[string](s.index.DB, "SELECT project FROM sessions UNION SELECT project FROM notes WHERE project<>''")
	})
}

// ProjectOf returns the project that has a checkpoint or a note, or "".
func (s *Store) ProjectOf(id string) (string, error) {
	return get(s, func() (string, error) {
		return sqlite.One[string](s.index.DB, "SELECT project FROM checkpoints WHERE id=?1 UNION ALL SELECT project FROM notes WHERE id=?1", id)
	})
}
