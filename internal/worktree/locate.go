// Package worktree finds a git work tree and runs git on it, without changing the repository.
package worktree

import (
	"bufio"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"ckpt/internal/sys/disk"
)

// Location is where a folder belongs. Its paths are absolute, with links resolved.
type Location struct {
	// Project is the same for all work trees of a repository: the folder that holds the shared
	// .git, or the shared git folder itself where it has another name (a bare one, a submodule's).
	Project string
	// Tree is the root of the work tree. Outside git it is the folder that was asked about.
	Tree string
	// GitDir is this work tree's own git folder. It is empty outside git.
	GitDir string
}

// Locate finds the work tree that holds dir, which need not exist. It starts no process and
// ignores git's environment variables, which a hook may have inherited from another repository.
// A repository in the home folder keeps dotfiles, and does not make one project of all below it.
func Locate(dir string) Location {
	dir = Resolve(dir)
	for root := dir; ; root = filepath.Dir(root) {
		if gitDir := GitDirOf(root); gitDir != "" && (root == dir || !isHome(root)) {
			at := Location{Tree: root, GitDir: gitDir}
			if at.Project = at.CommonDir(); filepath.Base(at.Project) == ".git" {
				at.Project = filepath.Dir(at.Project)
			}
			return at
		}
		if root == filepath.Dir(root) {
			return Location{Project: dir, Tree: dir}
		}
	}
}

func isHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && SameFolder(home, dir)
}

// SameFolder reports whether two paths lead to one folder.
func SameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// OfProject returns a place from which a project's refs and objects can be reached, even if it is
// bare. Its GitDir is empty if the repository is gone.
func OfProject(project string) Location {
	at := Location{Project: project, Tree: project, GitDir: GitDirOf(project)}
	if at.GitDir == "" && ReadLine(filepath.Join(project, "HEAD")) != "" {
		at.GitDir = project
	}
	return at
}

// Branch is the first half of Head, which takes one small file. known is false where the files do not tell.
func (l Location) Branch() (branch string, known bool) {
	if l.GitDir == "" {
		return "", true
	}
	branch, isBranch := strings.CutPrefix(ReadLine(filepath.Join(l.GitDir, "HEAD")), "ref: refs/heads/")
	if !isBranch || branch == ".invalid" || !filepath.IsLocal(branch) {
		return "", !isBranch
	}
	return branch, true
}

// Head reads the branch and the commit from git's files. Either is empty where there is none
// (a detached HEAD, no commit yet) or the files do not tell (the reftable format).
func (l Location) Head() (branch, commit string) {
	if l.GitDir == "" {
		return "", ""
	}
	if branch, _ = l.Branch(); branch == "" {
		return "", ObjectID(ReadLine(filepath.Join(l.GitDir, "HEAD")))
	}
	return branch, tipOf(l.CommonDir(), branch)
}

// tipOf returns a branch's commit, or "" if there is no such branch.
func tipOf(commonDir, branch string) string {
	ref := "refs/heads/" + branch
	if loose := ReadLine(filepath.Join(commonDir, ref)); loose != "" {
		return ObjectID(loose)
	}
	for name, id := range packedRefs(commonDir, ref) {
		if name == ref {
			return id
		}
	}
	return ""
}

// CommonDir is the git folder that linked work trees share.
func (l Location) CommonDir() string {
	if common := ReadLine(filepath.Join(l.GitDir, "commondir")); common != "" {
		return ResolveFrom(l.GitDir, common)
	}
	return l.GitDir
}

// GitDirOf returns the git folder of the work tree whose root is dir, or "".
func GitDirOf(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		target, isLink := strings.CutPrefix(ReadLine(gitDir), "gitdir: ")
		if !isLink {
			return ""
		}
		gitDir = ResolveFrom(dir, target)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return ""
	}
	return Resolve(gitDir)
}

// packedRefs gives the name and object of each packed ref that has a prefix.
func packedRefs(commonDir, prefix string) iter.Seq2[string, string] {
	return func(yield func(name, id string) bool) {
		file, err := os.Open(filepath.Join(commonDir, "packed-refs"))
		if err != nil {
			return
		}
		defer file.Close()
		for lines := bufio.NewScanner(file); lines.Scan(); {
			if id, name, _ := strings.Cut(lines.Text(), " "); strings.HasPrefix(name, prefix) && !yield(name, ObjectID(id)) {
				return
			}
		}
	}
}

// ObjectID returns text if it is a full SHA-1 or SHA-256 object name, and "" otherwise.
func ObjectID(text string) string {
	if (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == "" {
		return text
	}
	return ""
}

// ReadLine returns the content of one of git's one-line files, or "" if there is none.
func ReadLine(path string) string {
	const longest = 1 << 16
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimRight(string(data), "\r\n")
}

// ResolveFrom is Resolve for a path that may be relative to base.
func ResolveFrom(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return Resolve(path)
}

// Resolve makes path absolute and resolves the links in as much of it as exists.
func Resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return disk.Spelling(resolved)
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}
