package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/objects"
	"ckpt/internal/testbed/expect"
)

// attach gives a checkpoint a snapshot of files with these contents, and returns its tree.
func attach(t *testing.T, s *Store, id string, contents ...string) string {
	t.Helper()
	code := expect.Must(s.OpenCode())
	defer code.Close()
	var tree []byte
	for i, content := range contents {
		entry := objects.Entry{Mode: objects.ModeFile, Name: fmt.Sprint(i), ID: objects.SHA1.ID(objects.Blob, []byte(content))}
		tree = entry.Append(tree)
		expect.OK(t, code.Put(entry.ID, objects.Blob, []byte(content)))
	}
	root := objects.SHA1.ID(objects.Tree, tree)
	expect.OK(t, code.Put(root, objects.Tree, tree), code.Flush(), s.UpdateSnapshot(id, func(snapshot *Snapshot) error {
		snapshot.Roots = []string{root}
		return nil
	}))
	return root
}

// attached returns the contents of the files of a checkpoint's snapshot.
func attached(s *Store, id string) (contents []string, err error) {
	snapshot, err := s.Snapshot(id)
	if err != nil {
		return nil, err
	}
	code := expect.Must(s.OpenCode())
	defer code.Close()
	tree, err := code.Get(snapshot.Roots[0])
	for _, entry := range expect.Must(objects.SHA1.Entries(tree)) {
		content, getErr := code.Get(entry.ID)
		contents, err = append(contents, string(content)), errors.Join(err, getErr)
	}
	return contents, err
}

func holds(s *Store, content string) bool {
	code := expect.Must(s.OpenCode())
	defer code.Close()
	return code.Knows(objects.SHA1.ID(objects.Blob, []byte(content)))
}

func TestTheStoreHasExactlyTheCodeOfItsSnapshots(t *testing.T) {
	bothWays(t, func(t *testing.T, opts Options) {
		s, random := open(t, opts), rand.New(rand.NewPCG(5, 6))
		var metas []checkpoint.Meta
		want := map[string][]string{}
		const kinds = 30
		for round := range 60 {
			meta := save(t, s, sample("one", round+1)).Meta
			metas, want[meta.ID] = append(metas, meta), []string{fmt.Sprint(random.IntN(kinds)), fmt.Sprint(random.IntN(kinds))}
			if attach(t, s, meta.ID, want[meta.ID]...); round%20 != 19 {
				continue
			}
			random.Shuffle(len(metas), func(i, j int) { metas[i], metas[j] = metas[j], metas[i] })
			expect.OK(t, s.Remove(Removal{Checkpoints: metas[8:]}), s.Compact())
			var needed []string
			for _, meta := range metas[:8] {
				expect.Equal(t, expect.Must(attached(s, meta.ID)), want[meta.ID])
				needed = append(needed, want[meta.ID]...)
			}
			for kind := range kinds {
				expect.Equal(t, holds(s, fmt.Sprint(kind)), slices.Contains(needed, fmt.Sprint(kind)))
			}
			metas = metas[:8]
		}
	})
}

func TestCodeIsNotRemovedUnderAnOpenPool(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	gone := save(t, s, sample("one", 1))
	attach(t, s, gone.ID, "about to be used again")
	expect.OK(t, s.Remove(Removal{Checkpoints: []checkpoint.Meta{gone.Meta}}))
	code := expect.Must(s.OpenCode())
	impatient := open(t, Options{Dir: s.opts.Dir, LockTimeout: 20 * time.Millisecond})
	wantError(t, impatient.Compact(), ErrBusy)
	expect.Equal(t, holds(s, "about to be used again"), true)
	code.Close()
	expect.OK(t, impatient.Compact())
	expect.Equal(t, holds(s, "about to be used again"), false)
}

func TestATreeThatLostAFileIsNoLongerTakenForWhole(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	attach(t, s, save(t, s, sample("one", 1)).ID, "shared")
	first := expect.Must(s.blobs.List(layout.Objects))[0]
	second := save(t, s, sample("one", 2)).ID
	root := attach(t, s, second, "shared", "own")
	flipByte(t, s.blobs.Path(first))
	expect.Equal(t, expect.Must(s.Repair()).Damaged, []string{first})

	code := expect.Must(s.OpenCode())
	expect.Equal(t, []bool{code.Knows(root), code.Has(root)}, []bool{true, false})
	code.Close()
	attach(t, s, save(t, s, sample("one", 3)).ID, "shared", "own")
	expect.Equal(t, expect.Must(attached(s, second)), []string{"shared", "own"})
}
