package snapshot

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Apply carries out a plan. It changes nothing unless every object is at hand, replaces each file
// in one step, never writes through a link, and goes on past a file that it cannot change.
func Apply(ctx context.Context, r *worktree.Repo, plan Plan) error {
	writes := slices.DeleteFunc(slices.Clone(plan.Changes), func(c Change) bool { return c.Kind == Deleted })
	slices.SortStableFunc(writes, func(a, b Change) int { return r.Pool.Compare(a.id, b.id) })
	for _, change := range writes {
		if _, err := r.Read(ctx, change.id); err != nil {
			return fmt.Errorf("nothing was changed, because the saved %s cannot be read: %w", change.Path, err)
		}
	}
	root, err := os.OpenRoot(r.Tree)
	if err != nil {
		return err
	}
	defer root.Close()
	failures := deleteFiles(root, plan.Changes)
	for _, change := range writes {
		if err := restore(ctx, r, root, change, plan.modes); err != nil {
			failures = append(failures, fmt.Errorf("restore %s: %w", change.Path, err))
		}
	}
	deleteEmptiedFolders(root, plan.Changes)
	for _, ref := range plan.Refs {
		if err := restoreRef(ctx, r, ref); err != nil {
			failures = append(failures, err)
		}
	}
	const mostShown = 10
	return errors.Join(failures[:min(len(failures), mostShown)]...)
}

func deleteFiles(root *os.Root, changes []Change) (failures []error) {
	for _, change := range changes {
		if change.Kind != Deleted {
			continue
		}
		if err := root.Remove(change.Path); err != nil && !worktree.IsAbsent(err) {
			failures = append(failures, err)
		}
	}
	return failures
}

// deleteEmptiedFolders comes last, so that a folder which gets other files stays the one that a shell may be in.
func deleteEmptiedFolders(root *os.Root, changes []Change) {
	parents := folders{root: root.Name()}
	for _, change := range changes {
		if change.Kind != Deleted || parents.obstacle(change.Path) != "" {
			continue
		}
		for dir := path.Dir(change.Path); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
}

// restore writes beside the file, and then renames.
func restore(ctx context.Context, r *worktree.Repo, root *os.Root, change Change, modes map[string]fs.FileMode) error {
	content, err := r.Read(ctx, change.id)
	if err == nil {
		err = makeFolders(root, path.Dir(change.Path), modes)
	}
	if err != nil {
		return err
	}
	permissions, known := modes[change.Path]
	switch old, err := root.Lstat(change.Path); {
	case err != nil:
	case change.Kind == Added:
		if err := removeEmptyFolders(root, change.Path, old); err != nil {
			return err
		}
	case !known && old.Mode().IsRegular() && change.mode == change.oldMode:
		permissions, known = old.Mode().Perm(), true
	case !known && old.Mode().IsRegular():
		permissions, known = withMode(old.Mode().Perm(), change.mode), true
	}
	temp := path.Join(path.Dir(change.Path), ".ckpt-tmp-"+rand.Text())
	if change.mode == objects.ModeLink {
		err = root.Symlink(string(content), temp)
	} else {
		err = create(root, temp, change, content, permissions, known)
	}
	if err == nil {
		err = root.Rename(temp, change.Path)
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	return err
}

// makeFolders gives a new folder the permissions that it had, and its owner the right to fill it.
func makeFolders(root *os.Root, dir string, modes map[string]fs.FileMode) error {
	if _, err := root.Lstat(dir); !worktree.IsAbsent(err) {
		return err
	}
	err := makeFolders(root, path.Dir(dir), modes)
	if err == nil {
		err = root.Mkdir(dir, 0o777)
	}
	if permissions, known := modes[dir]; known && err == nil {
		_ = root.Chmod(dir, permissions|0o700) // Some disks have no permissions.
	}
	return err
}

// removeEmptyFolders clears the place of a new file. It fails on any file, which no snapshot holds.
func removeEmptyFolders(root *os.Root, name string, info fs.FileInfo) error {
	if !info.IsDir() {
		return fmt.Errorf("%s has appeared in its place", name)
	}
	entries, err := fs.ReadDir(root.FS(), name)
	for _, entry := range entries {
		info, infoErr := entry.Info()
		if infoErr == nil {
			infoErr = removeEmptyFolders(root, path.Join(name, entry.Name()), info)
		}
		err = errors.Join(err, infoErr)
	}
	if err != nil {
		return err
	}
	return root.Remove(name)
}

// withMode makes a file executable for those who can read it, or for nobody.
func withMode(permissions fs.FileMode, mode string) fs.FileMode {
	if permissions &= 0o666; mode == objects.ModeExecutable {
		permissions |= 0o100 | permissions&0o044>>2
	}
	return permissions
}

// create makes a file. Unless its permissions are known, it gets those that git would give it.
func create(root *os.Root, name string, change Change, content []byte, permissions fs.FileMode, known bool) error {
	if !known {
		permissions = withMode(0o666, change.mode)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	if known {
		_ = file.Chmod(permissions) // Past the umask. Some disks have no permissions.
	}
	if change.inLFS == "" {
		_, err = file.Write(content)
		return errors.Join(err, file.Close())
	}
	source, err := os.Open(change.inLFS)
	if err == nil {
		defer source.Close()
		_, err = io.Copy(file, source)
	}
	return errors.Join(err, file.Close())
}
