package share

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
)

// findTarget tells a git remote from a folder. url is empty for a folder.
func (x Exchange) findTarget(project git, pushing bool) (t target, url string, err error) {
	if x.Target == "" || x.Target[0] == '-' {
		return nil, "", errors.New("the target must be a folder or a git remote")
	}
	query := []string{"remote", "get-url", x.Target}
	if pushing {
		query = []string{"remote", "get-url", "--push", x.Target}
	}
	if url, err := project.run(query...); err == nil {
		return newRemote(project, url, x.Scratch), url, nil
	}
	path, err := filepath.Abs(x.Target)
	if err != nil {
		return nil, "", err
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return nil, "", errors.New("it is a file; give a folder or a git remote")
	case err == nil && isRepository(path):
		return newRemote(project, path, x.Scratch), path, nil
	case err == nil:
		return folder(path), "", nil
	case isURL(x.Target):
		return newRemote(project, x.Target, x.Scratch), x.Target, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, "", err
	case pushing && filepath.IsAbs(x.Target) && filepath.Ext(path) != ".git":
		// Only a full path is made: a mistyped remote must not become a folder in the work tree.
		if x.DryRun && disk.Exists(filepath.Dir(path)) {
			return folder(path), "", nil
		}
		if err := os.Mkdir(path, 0o700); err == nil || errors.Is(err, fs.ErrExist) {
			return folder(path), "", nil
		}
	}
	return nil, "", errors.New("there is no such folder or git remote; make the folder, or see `git remote`")
}

func isRepository(dir string) bool {
	has := func(name string) bool { return disk.Exists(filepath.Join(dir, name)) }
	return has(".git") || has("HEAD") && has("objects")
}

// isURL follows git: a colon before the first slash makes an address, unless it is that of a drive.
func isURL(target string) bool {
	before, _, found := strings.Cut(target, ":")
	return found && !strings.ContainsAny(before, `/\`) && filepath.VolumeName(target) == ""
}

// target is where projects are shared.
type target interface {
	// projects lists the names of the projects that it holds.
	projects() ([]string, error)
	// read gives work a project's files.
	read(project string, work func(*collection) error) error
	// update is read that keeps what work changed, and runs it again if another push came first.
	update(project string, work func(*collection) error) error
}

// match is what a target has of this project.
type match struct {
	target
	self identity
	// names are those under which it has the project. First pushes that race can give it several.
	// others are those of other clones of its origin.
	names, others []string
}

// newName returns the name for a first push.
func (m match) newName(x Exchange) string {
	if slices.Contains(m.others, m.self.String()) {
		m.self.name = hash(x.Machine + x.Place.Project)
	}
	return m.self.String()
}

func (x Exchange) match(pushing bool) (m match, err error) {
	project := newGit(x.Place.Tree, x.Env)
	t, url, err := x.findTarget(project, pushing)
	if err != nil {
		return m, err
	}
	all, err := t.projects()
	if _, isFolder := t.(folder); err != nil && (!isFolder || !errors.Is(err, fs.ErrNotExist)) {
		return m, err
	}
	m = match{target: t, self: identify(project, x.Place.Project, url, x.Name)}
	for _, name := range all {
		verdict := m.self.compare(name)
		ours := verdict == same || name == x.Name && store.SafeName(name)
		if verdict == alike {
			err := t.read(name, func(c *collection) (err error) {
				ours, err = x.isSameClone(m.self, name, c)
				return err
			})
			if err != nil {
				return m, err
			}
		}
		if ours {
			m.names = append(m.names, name)
		} else if verdict == alike {
			m.others = append(m.others, name)
		}
	}
	return m, nil
}
