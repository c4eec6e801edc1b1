package share

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/worktree"
)

const checkoutFolder = "files"

// checkout is a temporary repository, which keeps what is shared out of the user's own.
type checkout struct {
	git
	// link reaches the remote. It runs in the project, where the user's own settings expect to.
	link           git
	root, url, ref string
}

// checkoutConfig keeps the user's global settings from running hooks, following links or changing bytes.
// No path in it may be relative: that would name a file which came from the remote.
const checkoutConfig = `
[core]
	hooksPath = ` + os.DevNull + `
	symlinks = false
	fsmonitor = false
	compression = 0
	bigFileThreshold = 1
[gc]
	auto = 0
[maintenance]
	auto = false
[transfer]
	unpackLimit = 1
[user]
	name = ckpt
	email = ckpt@localhost
`

func (r remote) withCheckout(project string, work func(checkout) error) error {
	root, err := worktree.NewScratch(r.scratch)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(root) }()
	files, gitDir := filepath.Join(root, checkoutFolder), filepath.Join(root, "git")
	env := append(slices.Clip(r.project.env), "GIT_DIR="+gitDir, "GIT_WORK_TREE="+files)
	c := checkout{git{files, env}, git{r.project.dir, env}, root, r.url, refPrefix + project}
	format, err := r.project.run("rev-parse", "--show-object-format")
	if err != nil {
		format = "sha1"
	}
	err = errors.Join(
		os.Mkdir(files, 0o700), os.MkdirAll(filepath.Join(gitDir, "info"), 0o700),
		os.WriteFile(filepath.Join(gitDir, "config"), []byte(checkoutConfig), 0o600),
		os.WriteFile(filepath.Join(gitDir, "info", "attributes"), []byte("* -text -filter -ident -working-tree-encoding\n"), 0o600),
	)
	if err == nil {
		_, err = c.run("init", "--quiet", "--template=", "--object-format="+format)
	}
	if err == nil {
		err = c.borrowAccess(r.project)
	}
	if err != nil {
		return err
	}
	return work(c)
}

// borrowAccess copies the project's own settings for reaching remotes.
func (c checkout) borrowAccess(project git) error {
	settings, _ := project.run("config", "--local", "--null", "--get-regexp", `^(credential\.|http\.|url\.|core\.sshcommand$)`)
	for setting := range strings.SplitSeq(settings, "\x00") {
		if key, value, found := strings.Cut(setting, "\n"); found {
			if _, err := c.run("config", "--add", "--", key, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// fetch makes the files those of the remote's commit, and returns that.
func (c checkout) fetch() (string, error) {
	if _, err := c.link.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", c.url, "+"+c.ref+":"+c.ref); err != nil {
		return "", err
	}
	if _, err := c.run("read-tree", "--reset", "-u", "--no-recurse-submodules", c.ref); err != nil {
		return "", err
	}
	return c.run("rev-parse", c.ref)
}

// push replaces the remote's commit, if that is still base, by one of the files.
func (c checkout) push(base string) error {
	if _, err := c.run("add", "--all", "--force"); err != nil {
		return err
	}
	tree, err := c.run("write-tree")
	if err != nil {
		return err
	}
	if base != "" {
		if before, err := c.run("rev-parse", base+"^{tree}"); before == tree || err != nil {
			return err
		}
		// In a shallow repository, git leaves out all that the remote's commit has, related or not.
		if err := os.WriteFile(filepath.Join(c.root, "git", "shallow"), []byte(base+"\n"), 0o600); err != nil {
			return err
		}
	}
	commit, err := c.run("commit-tree", "--no-gpg-sign", "-m", "Shared by ckpt", tree)
	if err == nil {
		_, err = c.link.run("push", "--quiet", "--no-signed", "--no-follow-tags", "--recurse-submodules=no",
			"--force-with-lease="+c.ref+":"+base, "--", c.url, commit+":"+c.ref)
	}
	return err
}
