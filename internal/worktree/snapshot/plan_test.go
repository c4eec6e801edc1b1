package snapshot_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/worktree/snapshot"
)

func TestRewindSparesWhatCouldNotBeUndone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ then, since, skipped string }{
		"ignored since":          {`echo 1 > a`, `echo 2 > a; echo a > .git/info/exclude`, "a: cannot be saved first: ignored"},
		"grown too large":        {`echo 1 > a`, `head -c 1100000 /dev/zero > a`, "a: cannot be saved first: too large"},
		"secret no longer added": {`echo 1 > .env; git add .env`, `git rm -q --cached .env; echo 2 > .env`, ".env: cannot be saved first: looks like a secret"},
		"left out then":          {`echo 1 > .env`, `git add .env`, ".env: not in the checkpoint: looks like a secret"},
		"ignored file in a folder where a file was": {`echo 1 > a`, `rm a; mkdir a; echo 2 > a/x.log; echo '*.log' > .git/info/exclude`,
			"a: a folder is in the way"},
		"ignored link where a folder was": {`mkdir d; echo 1 > d/a`, `rm -r d; mkdir ../outside; ln -s ../outside d; echo d > .git/info/exclude`,
			"d/a: d is in the way"},
		"repository cloned since": {`echo 1 > a`, `git init -q lib; echo 2 > lib/b`, "lib/b: not in the checkpoint: another repository"},
		"outside a sparse checkout": {`mkdir in out; echo 1 > in/a; echo 1 > out/b; commit`,
			`echo 22 > out/b; commit; git sparse-checkout set --sparse-index in`, "out/b: not checked out"},
		"excluded then":                   {`echo a > .git/info/exclude; echo 1 > a`, `rm .git/info/exclude`, "a: not in the checkpoint: ignored"},
		"in a folder that ignored itself": {`mkdir v; echo '*' > v/.gitignore; echo 1 > v/a`, `rm v/.gitignore`, "v/a: not in the checkpoint: ignored"},
		"a work tree where files were":    {`echo 1 > a; commit; mkdir w; echo 2 > w/b`, `rm -r w; git worktree add -q w; echo 3 > w/a`, ""},
		"new secret and ignored files":    {`echo 1 > a`, `echo 2 > .env; echo 3 > b; echo b > .git/info/exclude`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			sh(h, c.then)
			repo := open(h)
			target := take(t, repo)
			sh(h, c.since)
			want := disk(t, h.Project)
			var skipped []string
			for _, one := range rewind(t, repo, target).Skipped {
				skipped = append(skipped, one.Path+": "+one.Reason)
			}
			expect.Equal(t, strings.Join(skipped, "\n"), c.skipped)
			if !maps.Equal(want, disk(t, h.Project)) {
				t.Error("the files changed")
			}
		})
	}
}

func TestRewindKeepsWhatWasIgnoredThen(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `mkdir -p app/data; echo data/ > app/.gitignore; echo 1 > app/data/db`)
	repo, want := open(h), disk(t, h.Project)
	target := take(t, repo)
	sh(h, `rm app/.gitignore; echo 2 > ':(new)'`)
	rewind(t, repo, target)
	expect.Equal(t, disk(t, h.Project), want)
}

func TestAnEditAfterTheSafetySnapshotIsKept(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `echo 1 > a; echo 1 > b`)
	repo := open(h)
	target := take(t, repo)
	sh(h, `echo 2 > a; rm b`)
	present := take(t, repo)
	h.Write("a", "late")
	plan, err := snapshot.PlanRewind(t.Context(), repo.Repo, present, target, nil)
	expect.OK(t, err)
	h.Write("b", "later")
	if err := snapshot.Apply(t.Context(), repo.Repo, plan); err == nil {
		t.Error("no word of the file that appeared")
	}
	expect.Equal(t, disk(t, h.Project), map[string]string{"a": "644 late", "b": "600 later"})
}

func TestNothingChangesWhenAnObjectIsLost(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `echo 1 > a; commit`)
	repo := open(h)
	target := expect.Must(snapshot.Take(t.Context(), repo.Repo, snapshot.Rules{}))
	id := h.Git("rev-parse", "HEAD:a")
	sh(h, `rm -f a .git/objects/`+id[:2]+"/"+id[2:]+`; echo 2 > b`)
	plan, err := snapshot.PlanRewind(t.Context(), repo.Repo, take(t, repo), target, nil)
	expect.OK(t, err)
	testbed.Has(t, fmt.Sprint(snapshot.Apply(t.Context(), repo.Repo, plan)), "nothing was changed")
	expect.Equal(t, h.Read("b"), "2\n")
}

func TestRewindOfPathsIsLiteralAndKeepsPermissions(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `mkdir '[id]' i; echo 1 > '[id]/a'; echo 1 > i/a`)
	repo := open(h)
	target := take(t, repo)
	sh(h, `echo 2 > '[id]/a'; echo 2 > i/a; chmod 600 '[id]/a'`)
	rewind(t, repo, target, "[id]")
	expect.Equal(t, h.Read("[id]/a")+h.Read("i/a"), "1\n2\n")
	info, err := os.Stat(h.Path("[id]/a"))
	expect.OK(t, err)
	expect.Equal(t, info.Mode(), os.FileMode(0o600))
}

func TestUnchangedLFSFilesStayInLFS(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	// These filters keep files where LFS does. One that fetches would leave a trace.
	h.Write("../clean", `cat > ../in; id=$(sha256sum < ../in | cut -c-64); dir=.git/lfs/objects/$(echo $id | cut -c-2)/$(echo $id | cut -c3-4)
		mkdir -p $dir; mv ../in $dir/$id; printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\n' $id`)
	sh(h, `git config filter.lfs.clean 'sh ../clean'; git config filter.lfs.smudge 'touch ../fetched'
		echo '*.bin filter=lfs' > .gitattributes; echo weights > a.bin; commit`)
	repo := open(h)
	target := take(t, repo)
	expect.Equal(t, target.Tree, h.Git("rev-parse", "HEAD^{tree}"))
	h.Write("a.bin", "overwritten")
	rewind(t, repo, target)
	expect.Equal(t, h.Read("a.bin"), "weights\n")

	sh(h, `echo staged > b.bin; age; git add -A`)
	target = take(t, repo)
	sh(h, `rm -r a.bin b.bin .git/lfs`)
	expect.Equal(t, len(rewind(t, repo, target).Lost), 1)
	expect.Equal(t, h.Read("b.bin"), "staged\n")
	sh(h, `test ! -e ../fetched`)
}

func TestAnyStateCanBeReachedFromAnyOther(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	random, repo := rand.New(rand.NewPCG(3, 4)), open(h)
	var snapshots []snapshot.Snapshot
	var states []map[string]string
	for round := range 12 {
		h.EditAtRandom(random, 6)
		sh(h, []string{"git add --all", "git add --all; git commit -q --allow-empty -m work", "git status"}[round%3])
		h.EditAtRandom(random, 1)
		snapshots, states = append(snapshots, take(t, repo)), append(states, disk(t, h.Project))
	}
	public := strings.NewReplacer(":600 ", ":644 ", ":700 ", ":755 ")
	for _, i := range random.Perm(len(snapshots)) {
		rewind(t, repo, snapshots[i])
		// A file that is there keeps its permissions, unless the snapshot has unusual ones.
		expect.Equal(t, public.Replace(fmt.Sprint(disk(t, h.Project))), public.Replace(fmt.Sprint(states[i])))
	}
}
