package snapshot

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Suspects are the files that can differ from an earlier state, each with its object then, if that is known.
// They tell what has changed far sooner than a new snapshot, but see no file that a nested repository has gained.
type Suspects map[string]objects.Entry

// Between returns the files in which an earlier tree differs from that of the present commit.
func Between(ctx context.Context, r *worktree.Repo, then, commit string) (Suspects, error) {
	tree, err := r.TreeOfCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	changes, err := compareTrees(ctx, r, then, tree)
	suspects := Suspects{}
	for _, change := range changes {
		suspects[change.Path] = objects.Entry{Mode: change.oldMode, ID: change.oldID}
	}
	return suspects, err
}

// AddUncommitted adds the files in the lines of Repo.Status, but for those that then left out.
func (s Suspects) AddUncommitted(ctx context.Context, r *worktree.Repo, then Snapshot, status []string) (err error) {
	var names, folders []string
	unknown := omitted(then.LeftOut)
	for _, line := range status {
		if name, isFolder := strings.CutSuffix(line[len("XY "):], "/"); !isFolder {
			names = append(names, name)
		} else if unknown.reason(name) == "" {
			folders = append(folders, ":(literal)"+name)
		}
	}
	if folders != nil {
		inside, err := r.List(ctx, "", append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, folders...)...)
		if err != nil {
			return err
		}
		names = append(names, inside...)
	}
	for _, name := range names {
		if _, known := s[name]; !known && err == nil {
			s[name], err = find(ctx, r, then.Tree, name)
		}
	}
	maps.DeleteFunc(s, func(name string, _ objects.Entry) bool {
		return unknown.reason(name) != "" || strings.HasSuffix(name, "/")
	})
	return err
}

// Changed compares each suspect with the file on disk, in the order of their paths.
func (s Suspects) Changed(ctx context.Context, r *worktree.Repo, format objects.Format) (changes []Change, err error) {
	const largestNew = 8 << 20
	for _, name := range slices.Sorted(maps.Keys(s)) {
		then, now := fileOf(s[name]), objects.Entry{}
		if info, err := os.Lstat(r.Abs(name)); err == nil && modeOf(info) != "" {
			now = objects.Entry{Mode: modeOf(info), ID: "unread"}
			if then.ID != "" || info.Size() <= largestNew {
				content, _ := r.Content(name, now.Mode) // One that cannot be read counts as changed.
				now.ID = format.ID(objects.Blob, content)
			}
		}
		if then.ID != now.ID && then.Mode != objects.ModeSubmodule {
			changes = append(changes, newChange(name, then, now))
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return changes, nil
}
