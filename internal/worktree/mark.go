package worktree

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// A mark is a file in the shared git folder with a random id, which goes wherever the repository goes.
// Each store has its own, under a name of its choice.

func (l Location) markFile(name string) string { return filepath.Join(l.CommonDir(), "ckpt-"+name) }

// Mark gives the repository a new id, and returns it. It returns "" outside git, and where it may not write.
func (l Location) Mark(name string) string {
	id := rand.Text()
	if l.GitDir == "" || atomicfile.Write(l.markFile(name), []byte(id+"\n"), 0o644) != nil {
		return ""
	}
	return id
}

// Marked returns the repository's id. A mark of release 0.1.0 has in its place the paths that the repository had.
func (l Location) Marked(name string) (id string, paths []string) {
	if l.GitDir == "" {
		return "", nil
	}
	if id = ReadLine(l.markFile(name)); filepath.IsAbs(id) {
		return "", strings.Split(id, "\x00")
	}
	return id, nil
}

// Unmark removes the mark, if there is one.
func (l Location) Unmark(name string) error {
	if l.GitDir == "" {
		return nil
	}
	return disk.Remove(l.markFile(name))
}

// Origin reads the BareAddress of the remote of that name from git's files. It is empty if there is none.
func (l Location) Origin() string {
	if l.GitDir == "" {
		return ""
	}
	config, _ := os.ReadFile(filepath.Join(l.CommonDir(), "config"))
	inOrigin := false
	for line := range strings.Lines(string(config)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			inOrigin = line == `[remote "origin"]`
		} else if key, url, _ := strings.Cut(line, "="); inOrigin && strings.TrimSpace(key) == "url" {
			return BareAddress(strings.Trim(url, " \t\""))
		}
	}
	return ""
}

// HasPushed reports whether the repository has pushed to its origin, which a project does not do to the starter
// that it was cloned from. It reads the reflogs of the present branch and of a few others.
func (l Location) HasPushed() bool {
	const mostLogs = 32
	logs := filepath.Join(l.CommonDir(), "logs", "refs", "remotes", "origin")
	pushed := func(path string) bool {
		log, _ := os.ReadFile(path)
		return bytes.Contains(log, []byte("\tupdate by push"))
	}
	if l.GitDir == "" {
		return false
	}
	branch, _ := l.Head()
	found, read := pushed(filepath.Join(logs, branch)), 0
	_ = filepath.WalkDir(logs, func(path string, _ fs.DirEntry, _ error) error {
		if read++; found || read > mostLogs {
			return fs.SkipAll
		}
		found = pushed(path)
		return nil
	})
	return found
}

// BareAddress is the same for the ssh and https addresses of a repository, and holds no password.
func BareAddress(url string) string {
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	if user, rest, found := strings.Cut(url, "@"); found && !strings.Contains(user, "/") {
		url = rest
	}
	return strings.TrimSuffix(strings.TrimRight(strings.ToLower(strings.Replace(url, ":", "/", 1)), "/"), ".git")
}

// Lacks reports whether git says that the repository does not have a commit.
func (l Location) Lacks(commit string, env []string) bool {
	cmd := exec.Command("git", "-c", "protocol.allow=never", "--git-dir", l.GitDir, "cat-file", "-e", ObjectID(commit))
	cmd.Env = slices.DeleteFunc(slices.Clone(env), redirectsGit)
	_, answered := errors.AsType[*exec.ExitError](cmd.Run())
	return answered
}
