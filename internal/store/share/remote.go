package share

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// refPrefix keeps what is shared out of the remote's branches, clones and fetches.
	refPrefix = "refs/ckpt-shared/"
	// maxPushes bounds the retries of a push. Each lost race means that another push got through.
	maxPushes = 50
)

// remote is a git repository with one ref for each project. The ref's commit has no parent, so that
// what was forgotten is in no history.
type remote struct {
	project git
	url     string
	scratch string
}

func newRemote(project git, url, scratch string) remote {
	if !isURL(url) && !filepath.IsAbs(url) {
		url = filepath.Join(project.dir, url)
	}
	return remote{project, url, scratch}
}

// heads maps each project to its commit.
func (r remote) heads() (map[string]string, error) {
	listed, err := r.project.run("ls-remote", "--", r.url, refPrefix+"*")
	heads := map[string]string{}
	for line := range strings.Lines(listed) {
		if commit, name, found := strings.Cut(strings.TrimSpace(line), "\t"+refPrefix); found {
			heads[name] = commit
		}
	}
	return heads, err
}

func (r remote) projects() ([]string, error) {
	heads, err := r.heads()
	return slices.Sorted(maps.Keys(heads)), err
}

func (r remote) read(project string, work func(*collection) error) error {
	return r.withCheckout(project, func(c checkout) error {
		if _, err := c.fetch(); err != nil {
			return err
		}
		return withCollection(c.root, checkoutFolder, false, work)
	})
}

func (r remote) update(project string, work func(*collection) error) error {
	return r.withCheckout(project, func(c checkout) error {
		heads, err := r.heads()
		for attempt := 1; err == nil; attempt++ {
			var base string
			if heads[project] != "" {
				if base, err = c.fetch(); err != nil {
					return err
				}
			}
			if err := withCollection(c.root, checkoutFolder, false, work); err != nil {
				return err
			}
			pushErr := c.push(base)
			if pushErr == nil {
				return nil
			}
			time.Sleep(rand.N(100 * time.Millisecond))
			if heads, err = r.heads(); heads[project] == base || attempt == maxPushes {
				return pushErr
			}
		}
		return err
	})
}
