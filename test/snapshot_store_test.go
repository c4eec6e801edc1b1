package test

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return string(data)
}

func (c coder) codeBytes() (total int) {
	files, _ := filepath.Glob(filepath.Join(c.Store, "*.store", "objects", "*"))
	for _, file := range files {
		total += int(expect.Must(os.Stat(file)).Size())
	}
	return total
}

func TestEachContentIsStoredOnceAndInsideTheQuota(t *testing.T) {
	t.Parallel()
	const megabyte = 1 << 20
	h := testbed.NewHome(t)
	h.Configure(coder{Home: h}.encryption() + "quota:\n  max_size: 6MB\n")
	c := newCoder(h, "claude")
	c.Write("lib/big", noise(megabyte))
	c.shell("cd lib; git init -q; git add big; git commit -qm big")
	for i := range 4 {
		c.Write("app.go", fmt.Sprint(i))
		c.hears("git checkout -q app.go")
	}
	if size := c.codeBytes(); size < megabyte || size > megabyte*11/10 {
		t.Errorf("one megabyte takes %d bytes", size)
	}
	objects, data := c.Git("count-objects", "-v"), ""
	for range 8 {
		data = noise(megabyte)
		c.Write("data.bin", data)
		c.hears("rm -r data.bin")
	}
	if size := c.codeBytes(); size > 6*megabyte {
		t.Errorf("%d bytes are over the quota", size)
	}
	expect.Equal(t, c.Git("count-objects", "-v"), objects)
	testbed.Has(t, c.Try("rewind", c.Checkpoints()[7].ID).Stderr, "pruned to fit quota.max_size")
	c.Ckpt("undo", "--yes")
	expect.Equal(t, c.Read("data.bin") == data, true)
}

// manyCommitted has more files than a hook copies at once.
func manyCommitted(t *testing.T) coder {
	c := newCoder(testbed.NewHome(t), "claude")
	for i := range 1100 {
		c.Write(fmt.Sprintf("d%d/%d", i/50, i), fmt.Sprint(i))
	}
	c.shell("git add -A; git commit -qm many; echo edited > app.go")
	return c
}

func (c coder) borrowing() int {
	marks, _ := filepath.Glob(filepath.Join(c.Store, "*.store", "borrowing", "*"))
	return len(marks)
}

func TestASnapshotIsMadeWholeByTheWatcher(t *testing.T) {
	t.Parallel()
	c := manyCommitted(t)
	want := c.files()
	c.Watch()
	id := c.runs(destroy)
	testbed.Eventually(t, "nothing is borrowed", func() bool { return c.borrowing() == 0 })
	c.shell("rm -rf .git ./*")
	c.Ckpt("rewind", id, "--yes")
	expect.Equal(t, c.files(), want)
}

func TestASnapshotIsMadeWholeBeforeItsObjectsAreDestroyed(t *testing.T) {
	t.Parallel()
	c := manyCommitted(t)
	want := c.files()
	// A watcher that seems to run and does nothing.
	expect.OK(t, os.MkdirAll(c.Paths().Run(), 0o700))
	release := expect.Must(watchlock.Claim(c.Paths().Run()))
	defer func() { expect.OK(t, release()) }()
	id := c.runs(destroy)
	expect.Equal(t, c.borrowing(), 1)
	testbed.Has(t, c.hears("rm -rf .git"), "cannot bring back .git/ (git's history)")
	c.shell("rm -rf ./*")
	c.Ckpt("rewind", id, "--yes")
	expect.Equal(t, c.files(), want)
}

func TestNothingIsWrittenThatOthersCanRead(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	// After each call of git, this looks at the scratch folder.
	c = c.withGit(`"$git" "$@"; code=$?; find "$CKPT_HOME/scratch" -perm /077 >> "$HOME/open" 2> /dev/null; exit $code`)
	c.Write("app.go", "edited\n")
	id := c.runs(destroy)
	c.Ckpt("diff", id)
	c.Ckpt("undo", "--yes")
	expect.Equal(t, c.Read("../open"), "")
}

// withGit puts a script in the place of git, which it can call as $git.
func (c coder) withGit(script string) coder {
	shim := c.Write("../shim/git", "#!/bin/sh\ngit="+expect.Must(exec.LookPath("git"))+"\n"+script+"\n")
	expect.OK(c.T, os.Chmod(shim, 0o700))
	return coder{c.With("PATH=" + filepath.Dir(shim) + ":/usr/bin:/bin"), c.session}
}

// saveInFormat1 saves a checkpoint, and gives it a snapshot as release 0.1.0 did: under a ref or,
// as in an encrypted store, in a pack.
func (c coder) saveInFormat1(packed bool) string {
	id := c.save()
	c.shell(`rm -r "$CKPT_HOME"/plain.store/snapshots "$CKPT_HOME"/plain.store/objects`)
	apart := c.With("GIT_INDEX_FILE=" + filepath.Join(c.Dir, "index"))
	apart.Git("add", "--all")
	tree, base := apart.Git("write-tree"), c.Git("rev-parse", "HEAD^{tree}")
	kept, attachments := tree, []string{`{"tree":"` + tree + `","left_out":[{"path":".env","reason":"looks like a secret"}]}`}
	if packed {
		kept, attachments = base, append(attachments, c.Exec(tree+"\n^"+base+"\n", "git", "pack-objects", "--revs", "--stdout").Stdout)
	}
	c.Git("update-ref", "refs/ckpt/0123abcd/"+id, kept)
	var digests []string
	for _, data := range attachments {
		digests = append(digests, fmt.Sprintf("%x", sha256.Sum256([]byte(data))))
		c.Write("../format1/plain.store/attachments/"+digests[len(digests)-1], data)
	}
	var link bytes.Buffer
	zipped := gzip.NewWriter(&link)
	fmt.Fprintf(zipped, "ckpt 1\n"+`{"digests":["%s"]}`, strings.Join(digests, `","`))
	expect.OK(c.T, zipped.Close())
	c.Write("../format1/plain.store/links/"+id+".gz", link.String())
	return id
}

func TestSnapshotsOfFormat1MoveIntoTheStoreWhereverItIsKilled(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	states := map[string]map[string]string{}
	for i := range 3 {
		c.shell(fmt.Sprintf("echo %d > app.go; echo %[1]d > new%[1]d.go", i))
		states[c.saveInFormat1(i == 1)] = c.files()
	}
	c.shell(`git update-ref refs/ckpt/another/cp-store HEAD^{tree}; git gc -q --prune=now; cp -R ../format1/. "$CKPT_HOME"; echo 1 > "$CKPT_HOME/format"
		mkdir ../saved; cp -Rp .git "$CKPT_HOME" ../saved`)
	for call, killed := 1, true; killed; call++ {
		c.shell(`rm -rf .git "$CKPT_HOME" ../calls; cp -Rp ../saved/.git .; cp -Rp ../saved/store ..`)
		// Odd calls are killed before git runs, and even ones after.
		killer := c.withGit(fmt.Sprintf(`step() { echo >> "$HOME/calls"; [ $(wc -l < "$HOME/calls") != %d ] || { kill -9 $PPID; exit 1; }; }
			step; "$git" "$@"; code=$?; step; exit $code`, call))
		killed = killer.Try("list").Code != 0
		if !killed && call < 6 {
			t.Fatalf("the migration took only %d steps", call)
		}
		expect.Equal(t, c.Try("list").Stderr, "")
		expect.Equal(t, c.Git("for-each-ref", "--format=%(refname)", "refs/ckpt/"), "refs/ckpt/another/cp-store")
		if _, err := os.Stat(filepath.Join(c.Store, "plain.store", "attachments")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("attachments are left: %v", err)
		}
		c.shell("rm -rf .git ./*")
		for id, want := range states {
			testbed.Has(t, c.Ckpt("rewind", id, "--yes"), ".env (looks like a secret)")
			expect.Equal(t, contents(c.files()), contents(want))
		}
	}
	expect.Equal(t, c.Read(filepath.Join(c.Store, "format")), "2\n")
}

func TestASnapshotThatAnotherProcessHasMovedIsKept(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Write("new.go", "unsaved\n")
	id := c.saveInFormat1(false)
	c.shell(`cp -R ../format1/. "$CKPT_HOME"; echo 1 > "$CKPT_HOME/format"`)
	c.Ckpt("list")
	// The slower of two has read the link, and then finds the rest gone.
	c.shell(`cp -R ../format1/plain.store/links "$CKPT_HOME/plain.store"; rm new.go`)
	expect.Equal(t, c.Try("list").Stderr, "")
	c.Ckpt("rewind", id, "--yes")
	expect.Equal(t, c.Read("new.go"), "unsaved\n")
}

// gitSince skips a test of what an older git lacks.
func gitSince(h *testbed.Home, minor int) {
	var major, have int
	if _, err := fmt.Sscanf(h.Git("version"), "git version %d.%d", &major, &have); err != nil || major == 2 && have < minor {
		h.T.Skipf("this needs git 2.%d", minor)
	}
}

func TestUnderReftableACheckpointKnowsItsBranch(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	gitSince(h, 45)
	coder{Home: h}.shell("rm -rf .git; git init -q --ref-format=reftable --initial-branch=trunk")
	c := newCoder(h, "claude")
	code := testbed.JSON[checkpoint.Checkpoint](h, "show", c.endsTurn()).Code
	expect.Equal(t, []string{code.Branch, code.Head}, []string{"trunk", c.Git("rev-parse", "HEAD")})
	c.shell("echo second > app.go; git commit -qam second")
	c.hears("git reset -q --hard HEAD~1")
	c.Ckpt("undo", "--yes")
	c.wantFiles("app.go", "second\n")
}

func TestNoHookOfGitRuns(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("echo work > app.go; git stash -q; git worktree add -q ../w; echo work > ../w/app.go; echo new > new.go")
	command := "git stash drop -q; git worktree remove -f ../w; git branch -qD w"
	c.Write("../hooks", `for event in reference-transaction post-index-change post-checkout; do
		printf '#!/bin/sh\ntouch "$HOME/ran"' > .git/hooks/$event; chmod +x .git/hooks/$event; git config --add hook.a=b.event $event; done
		git config hook.a=b.command 'touch "$HOME/ran"; true'`)
	c.shell("sh ../hooks")
	c.session.Hook(c.session.OnCommand(command))
	c.shell("test ! -e ../ran; " + command + "; rm ../ran")
	c.Ckpt("undo", "--yes")
	c.shell("test ! -e ../ran")
	c.wantFiles("../w/app.go", "work\n")
}
