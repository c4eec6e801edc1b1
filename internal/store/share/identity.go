package share

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// identity recognises a project on any machine. It holds hashes; one that is not known is absent.
type identity struct {
	// root is of the repository's first commit, origin of its address, and name of its folder's name.
	root, origin, name string
	// originName is of the last part of the origin's address, and target of the address that is pushed to.
	originName, target string
	// clone is nil without an origin.
	clone *store.Clone
}

const absent = "x"

func hash(text string) string {
	if text == "" {
		return absent
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

func identify(project git, dir, targetURL, name string) identity {
	if name != "" {
		return identity{absent, absent, hash("named " + name), absent, absent, nil}
	}
	// Each of these fails where there is no such thing: outside git, before a commit, without a remote.
	origin, _ := project.run("config", "--get", "remote.origin.url")
	var root string
	if shallow, _ := project.run("rev-parse", "--is-shallow-repository"); shallow == "false" {
		root, _ = project.run("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	}
	if origin == "" && root != "" && sharesHistory(project, targetURL) {
		// A shallow clone of the target has no first commit, and knows the project by this.
		origin = targetURL
	}
	id := identity{hash(root), hash(worktree.BareAddress(origin)), hash(filepath.Base(dir)), absent, hash(worktree.BareAddress(targetURL)), nil}
	if origin != "" {
		id.originName = hash(path.Base(strings.TrimSuffix(strings.TrimSuffix(filepath.ToSlash(origin), ".git"), "/")))
		id.clone = &store.Clone{Pushed: worktree.Locate(project.dir).HasPushed()}
		if own, _ := project.run("rev-list", "--first-parent", "HEAD", "--not", "--remotes=origin", "--"); own != "" {
			id.clone.FirstOwn = hash(own[strings.LastIndexByte(own, '\n')+1:])
		}
	}
	return id
}

// sharesHistory reports whether a remote has a branch at a commit of the project.
func sharesHistory(project git, url string) bool {
	if url == "" {
		return false
	}
	listed, _ := project.run("ls-remote", "--heads", "--", url)
	args := []string{"rev-list", "--ignore-missing", "--max-count=1"}
	for line := range strings.Lines(listed) {
		if commit, _, _ := strings.Cut(line, "\t"); len(args) < 100 {
			args = append(args, commit)
		}
	}
	found, _ := project.run(args...)
	return found != ""
}

func (id identity) String() string { return id.root + "-" + id.origin + "-" + id.name }

// likeness says how surely a name at the target is this project's.
type likeness int

const (
	different likeness = iota
	// alike is a clone of the same origin: the same project, or another made from one starter.
	alike
	same
)

// compare needs more than a first commit in common: all projects made from one starter have that.
func (id identity) compare(name string) likeness {
	parts := strings.Split(name, "-")
	if len(parts) != 3 || !store.SafeName(name) {
		return different
	}
	root, origin, folder := parts[0], parts[1], parts[2]
	viaOrigin := id.target != absent && (origin == id.target || id.origin == id.target)
	switch {
	case root != absent && id.root != absent && root != id.root:
		return different
	case viaOrigin && (origin == id.origin || root != absent && root == id.root):
		return same // The target is the own repository of one of the two; the other may be a fork.
	case origin != absent && id.origin != absent && origin != id.origin:
		return different
	case origin != absent && origin == id.origin:
		return alike
	case folder == id.name, origin == absent && root == id.root && folder == id.originName:
		return same
	}
	return different
}

// isSameClone decides whether what a clone of the same origin has pushed under a name is of this project.
// Where nothing shows that it is, it is not.
func (x Exchange) isSameClone(self identity, name string, c *collection) (bool, error) {
	const recent = 100 // Notes sort last, and are kept longest.
	elsewhere := false
	for _, e := range c.entries[max(0, len(c.entries)-recent):] {
		project, err := x.Store.ProjectOf(e.id)
		if err != nil || project == x.Place.Project {
			return err == nil, err
		}
		elsewhere = elsewhere || project != ""
	}
	ours, theirs, folder := *self.clone, x.lastClone(c), name[strings.LastIndexByte(name, '-')+1:]
	switch sameName := folder == self.name; {
	case ours.Pushed && theirs.Pushed, sameName && (ours.Pushed || theirs.Pushed), ours.FirstOwn != "" && ours.FirstOwn == theirs.FirstOwn:
		return true, nil
	case elsewhere:
		return false, nil
	case sameName:
		return ours.FirstOwn == "" || theirs.FirstOwn == "", nil
	}
	// One of the two is the origin's own work, and the other has added nothing to it.
	return (ours.Pushed || self.name == self.originName) && theirs.FirstOwn == "" || (theirs.Pushed || folder == self.originName) && ours.FirstOwn == "", nil
}

// lastClone returns what the last checkpoint and the last note say of their repository. To release 0.1.0 all
// clones were one project.
func (x Exchange) lastClone(c *collection) (clone store.Clone) {
	seen := map[bool]bool{}
	for _, e := range slices.Backward(c.entries) {
		if e.kind == kindTombstone || seen[e.isCheckpoint()] {
			continue
		}
		seen[e.isCheckpoint()] = true
		item, _ := c.get(x.Store, e) // Whoever goes on to read it reports a fault.
		said := cmp.Or(item.Clone, &store.Clone{Pushed: true})
		clone = store.Clone{Pushed: clone.Pushed || said.Pushed, FirstOwn: cmp.Or(said.FirstOwn, clone.FirstOwn)}
	}
	return clone
}
