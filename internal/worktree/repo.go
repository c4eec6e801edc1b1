package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// ErrNoRepository says that a folder is not in a git work tree.
var ErrNoRepository = errors.New("not in a git repository")

// Options says how git is run.
type Options struct {
	// Env is the caller's environment. The variables that would redirect git are dropped.
	Env []string
	// Scratch is a folder for temporary files. Nothing else may use it.
	Scratch string
	// Apart keeps every new object out of the repository, in a folder that Close removes.
	Apart bool
}

// Repo runs git on one work tree. It never writes the user's index, HEAD or stash, and runs none
// of their hooks.
type Repo struct {
	Location
	env     []string
	scratch string
}

// Open prepares to run git. The caller must Close the result.
func Open(at Location, options Options) (*Repo, error) {
	if at.GitDir == "" {
		return nil, fmt.Errorf("%s is %w", at.Tree, ErrNoRepository)
	}
	scratch, err := NewScratch(options.Scratch)
	if err != nil {
		return nil, fmt.Errorf("make a scratch folder: %w", err)
	}
	r := &Repo{Location: at, scratch: scratch, env: slices.DeleteFunc(slices.Clone(options.Env), redirectsGit)}
	if options.Apart {
		if err := r.keepObjectsApart(); err != nil {
			r.Close()
			return nil, fmt.Errorf("make a scratch folder: %w", err)
		}
	}
	return r, nil
}

// Close removes the temporary files. What it cannot remove, a later Open does.
func (r *Repo) Close() { _ = os.RemoveAll(r.scratch) }

func (r *Repo) keepObjectsApart() error {
	objects := filepath.Join(r.scratch, "objects")
	r.env = append(r.env, "GIT_OBJECT_DIRECTORY="+objects)
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(quote(r.objectsDir())+"\n"), 0o600)
}

func (r *Repo) objectsDir() string { return filepath.Join(r.commonDir(), "objects") }

// with returns the same repository with more variables.
func (r *Repo) with(env ...string) *Repo {
	other := *r
	other.env = slices.Concat(r.env, env)
	return &other
}

// withoutIndex spares a command that works only on objects the reading of the index.
func (r *Repo) withoutIndex() *Repo {
	return r.with("GIT_INDEX_FILE=" + filepath.Join(r.scratch, "no-index"))
}

// abs turns a path as git writes it into one for the file system.
func (r *Repo) abs(path string) string { return filepath.Join(r.Tree, filepath.FromSlash(path)) }
