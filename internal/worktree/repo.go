package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/store/objects"
)

// ErrNoRepository says that a folder is not in a git work tree.
var ErrNoRepository = errors.New("not in a git repository")

// Options says how git is run.
type Options struct {
	// Env is the caller's environment. The variables that would redirect git are dropped.
	Env []string
	// Scratch is a folder for temporary files. Nothing else may use it.
	Scratch string
	// Pool holds the snapshots. Without it, none can be kept or read.
	Pool *objects.Pool
	// StandIn, if set, is the format of an empty repository that stands in where the real one is gone.
	StandIn objects.Format
}

// Repo runs git on one work tree. Git only reads: nothing is written to the repository, and none of
// its hooks runs, except by the methods that say so.
type Repo struct {
	Location
	// options come before git's subcommand.
	Env, options []string
	// writes says that git writes to the repository. Any other file that it makes is in the store, and private.
	writes bool
	*state
}

// state is what the copies of a Repo have in common.
type state struct {
	Pool *objects.Pool
	// Made holds the objects that exist only in this process.
	Made    map[string][]byte
	catalog *catalog
	// ScratchRoot holds scratch, which is made on first use.
	ScratchRoot, scratch string
	// standIn says that the repository is an empty one in the scratch folder.
	standIn bool
	// unpacked is the folder of what Unpack was given.
	unpacked string
}

// Open prepares to run git. The caller must Close the result.
func Open(at Location, options Options) (*Repo, error) {
	r := &Repo{
		Location: at, Env: slices.DeleteFunc(slices.Clone(options.Env), redirectsGit),
		state: &state{Pool: options.Pool, Made: map[string][]byte{}, ScratchRoot: options.Scratch},
	}
	switch {
	case at.GitDir != "":
		return r, nil
	case options.StandIn == 0:
		return nil, fmt.Errorf("%s is %w", at.Tree, ErrNoRepository)
	}
	if err := r.useStandIn(options.StandIn); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close removes the temporary files. What it cannot remove, a later NewScratch does.
func (r *Repo) Close() {
	r.catalog.close()
	if r.scratch != "" {
		_ = os.RemoveAll(r.scratch)
	}
}

// TempDir makes a folder that Close removes, with some files in it.
func (r *Repo) TempDir(files map[string][]byte) (dir string, err error) {
	if r.scratch == "" {
		r.scratch, err = NewScratch(r.ScratchRoot)
	}
	if err == nil {
		dir, err = os.MkdirTemp(r.scratch, "")
	}
	for name, content := range files {
		if path := filepath.Join(dir, name); err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
		}
	}
	if err != nil {
		return "", fmt.Errorf("make a scratch folder: %w", err)
	}
	return dir, nil
}

func (r *Repo) useStandIn(format objects.Format) error {
	config := "[core]\n"
	if format == objects.SHA256 {
		config += "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
	}
	dir, err := r.TempDir(map[string][]byte{
		"HEAD": []byte("ref: refs/heads/.invalid\n"), "config": []byte(config), "objects/info/alternates": nil, "refs/none": nil,
	})
	if err != nil {
		return err
	}
	r.GitDir, r.Env, r.standIn = dir, append(r.Env, "GIT_DIR="+dir), true
	return os.Mkdir(filepath.Join(dir, "nothing"), 0o700)
}

// With returns the same repository with more variables.
func (r *Repo) With(env ...string) *Repo {
	return &Repo{Location: r.Location, Env: slices.Concat(r.Env, env), state: r.state}
}

// Nested returns a repository inside this one, for listing its files.
func (r *Repo) Nested(dir, gitDir string) *Repo {
	return &Repo{Location: Location{Tree: r.Abs(dir), GitDir: gitDir}, Env: slices.DeleteFunc(slices.Clone(r.Env), redirectsGit), state: &state{}}
}

// Abs turns a path as git writes it into one for the file system.
func (l Location) Abs(path string) string { return filepath.Join(l.Tree, filepath.FromSlash(path)) }
