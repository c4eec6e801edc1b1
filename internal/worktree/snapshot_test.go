package worktree_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/worktree"
)

func open(h *testbed.Home, apart bool) *worktree.Repo {
	h.T.Helper()
	repo, err := worktree.Open(worktree.Locate(h.Project), worktree.Options{Env: h.Env, Scratch: filepath.Join(h.Dir, "scratch"), Apart: apart})
	expect.OK(h.T, err)
	h.T.Cleanup(repo.Close)
	return repo
}

func take(t testing.TB, repo *worktree.Repo) worktree.Snapshot {
	t.Helper()
	snapshot, err := repo.Take(t.Context(), worktree.Rules{MaxFileSize: 1 << 20})
	expect.OK(t, err)
	return snapshot
}

func rewind(t testing.TB, repo *worktree.Repo, target worktree.Snapshot, paths ...string) worktree.Plan {
	t.Helper()
	plan, err := repo.Plan(t.Context(), take(t, repo), target, paths)
	expect.OK(t, err)
	expect.OK(t, repo.Apply(t.Context(), plan))
	return plan
}

// disk describes every file and link below dir, outside git's own folders.
func disk(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	expect.OK(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(path, dir+"/"); {
		case err != nil:
		case name == ".git" || strings.HasSuffix(name, "/.git"):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case entry.Type() == fs.ModeSymlink:
			files[name], err = os.Readlink(path)
			files[name] = "link to " + files[name]
		case !entry.IsDir():
			info, _ := entry.Info()
			data, _ := os.ReadFile(path)
			files[name] = fmt.Sprintf("%o %s", info.Mode()&0o100, data)
		}
		return err
	}))
	return files
}

// sh runs a script in the project. Its files are dated back, so that git trusts the index about them.
func sh(h *testbed.Home, script string) {
	h.T.Helper()
	const helpers = `age() { find . -name .git -prune -o -type f -exec touch -t 202001010000 {} +; }; commit() { age; git add -A; git commit -qm work; }; `
	if result := h.Exec("", "sh", "-ec", helpers+script); result.Code != 0 {
		h.T.Fatalf("%s: %+v", script, result)
	}
}

func TestEveryFileComesBackByteForByte(t *testing.T) {
	t.Parallel()
	const base = `mkdir d; echo 1 > a; echo 2 > d/b; commit; `
	const library = `git init -q ../lib; (cd ../lib; echo lib > l; echo '*.o' > .gitignore; commit); `
	for name, script := range map[string]string{
		"no commit yet":     `echo 1 > a; echo 2 > b; git add b`,
		"staged and edited": base + `echo staged > a; git add a; echo edited > a; rm d/b; echo new > d/c; echo n > n; git add -N n`,
		"detached":          base + `git checkout -q --detach; echo 3 > a`,
		"held lock":         base + `echo 3 > a; touch .git/index.lock`,
		"ignorestat":        `git config core.ignorestat true; ` + base + `echo 3 > a; rm d/b`,
		"assume-unchanged":  base + `git update-index --assume-unchanged a; echo 3 > a`,
		"skip-worktree":     base + `git update-index --skip-worktree a d/b; git update-index --assume-unchanged a; echo 3 > a`,
		"split index":       base + `git config core.splitIndex true; git update-index --split-index; echo 3 > a`,
		"lying fsmonitor": base + `printf '#!/bin/sh\nprintf "t\\0"' > ../monitor; chmod +x ../monitor; git config core.fsmonitor "$PWD/../monitor";
			git config core.untrackedCache true; git status; git status; echo 3 > a; echo new > d/c`,
		"edit as the index is written": `echo 1 > a; git add a; echo 2 > a`,
		"conflict":                     base + `git checkout -qb x; echo xx > a; commit; git checkout -q main; echo yyy > a; commit; git merge x || true`,
		"odd names": base + `for n in 'a b' '"q"' 'back\slash' -rf ':(top)x' '*' é 'cr'"$(printf '\r')" "$(printf 'new\nline')" "$(printf 'tab\tx')"; do
			echo "$n" > "./$n"; done; git add 'a b' é`,
		"links and modes":    base + `git config core.fileMode false; chmod +x a; ln -s a l; ln -s /nowhere d/m; ln -s d n`,
		"file for a folder":  base + `rm -r d a; echo f > d; mkdir a; echo g > a/g`,
		"link for a folder":  base + `mv d e; ln -s e d`,
		"tracked if ignored": base + `echo a > .git/info/exclude; echo 3 > a; git update-index --refresh || true`,
		"autocrlf input":     `git config core.autocrlf input; printf 'a\r\n' > crlf; printf 'a\r\nb\n' > mixed; commit; printf 'n\r\n' > new`,
		"autocrlf true":      `git config core.autocrlf true; printf 'a\n' > lf; printf 'a\r\n' > crlf; commit`,
		"attributes":         `printf '* text eol=crlf ident\n' > .gitattributes; printf 'a\n' > lf; printf '$Id: x $\r\n' > id; commit`,
		"global attributes":  `mkdir -p ../.config/git; echo '* text=auto' > ../.config/git/attributes; printf 'a\r\n' > crlf; commit`,
		"lossy filter":       `git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes; echo Mixed > a.txt; commit; echo New > b.txt`,
		"submodule":          base + library + `git -c protocol.file.allow=always submodule -q add ../lib sub; commit; echo edit > sub/l; echo new > sub/n`,
		"nested repository":  base + `git init -q d/in; echo 1 > d/in/x; git init -q d/in/deeper; echo 2 > d/in/deeper/y`,
		"sha256":             `rm -rf .git; git init -q --object-format=sha256; ` + base + `echo 3 > a; rm d/b`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			sh(h, script)
			repo, want := open(h, false), disk(t, h.Project)
			gitBefore := withoutObjects(disk(t, h.Path(".git")))
			snapshot := take(t, repo)
			expect.Equal(t, take(t, repo).Tree, snapshot.Tree)
			for name := range want {
				expect.OK(t, os.Remove(h.Path(name)))
			}
			h.Write("since/added", "x")
			expect.Equal(t, rewind(t, repo, snapshot).Skipped, []checkpoint.LeftOut{})
			expect.Equal(t, disk(t, h.Project), want)
			expect.Equal(t, withoutObjects(disk(t, h.Path(".git"))), gitBefore)
		})
	}
}

func TestAConversionIsFoundWhenOnlyTheIndexTellsOfIt(t *testing.T) {
	t.Parallel()
	for _, option := range []string{"--index-version 2", "--index-version 4", "--split-index"} {
		h := testbed.NewHome(t)
		sh(h, `echo '* text=auto' > .gitattributes; for name in a b c; do echo same > $name; done; commit; git update-index `+option)
		repo := open(h, false)
		take(t, repo)
		// The object stays the same, and git takes the file for unchanged.
		sh(h, `printf 'same\r\n' > b; touch -t 202101010000 b; git add b`)
		for range 2 {
			snapshot := take(t, repo)
			expect.Equal(t, snapshot.Uncommitted, []string{"b"})
			expect.Equal(t, h.Git("cat-file", "-s", snapshot.Tree+":b"), "6")
		}
	}
}

func withoutObjects(files map[string]string) map[string]string {
	for name := range files {
		if strings.HasPrefix(name, "objects/") {
			delete(files, name)
		}
	}
	return files
}

func TestRefsAreUnseenAndSurviveCollection(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `echo 1 > a; commit; git init -q --bare ../remote; git config core.logAllRefUpdates always; echo precious > b
		for hook in reference-transaction post-index-change; do printf '#!/bin/sh\ntouch ../ran' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`)
	seen := func() string {
		return h.Git("log", "--all") + h.Git("branch", "--all") + h.Git("stash", "list") + h.Git("reflog", "--all")
	}
	before, repo := seen(), open(h, false)
	snapshot := take(t, repo)
	expect.OK(t, repo.Keep(t.Context(), "store/one", snapshot.Tree))
	if _, err := os.Stat(filepath.Join(h.Dir, "ran")); err == nil {
		t.Error("a git hook ran")
	}
	expect.Equal(t, seen(), before)
	sh(h, `git push -q --all ../remote; git push -q --tags ../remote; git gc -q --prune=now; git fsck --strict`)
	testbed.Lacks(t, h.Git("ls-remote", "../remote"), "ckpt")
	expect.Equal(t, h.Git("show", snapshot.Tree+":b"), "precious")

	names, err := repo.Kept(t.Context(), "store/")
	expect.OK(t, err, repo.Release(t.Context(), names))
	expect.Equal(t, names, []string{"store/one"})
	testbed.Lacks(t, h.Git("for-each-ref"), "ckpt")
}

func TestInheritedVariablesDoNotRedirectGit(t *testing.T) {
	t.Parallel()
	h, other := testbed.NewHome(t), testbed.NewHome(t)
	sh(h, `echo 1 > a; commit; echo 2 > b`)
	before := disk(t, other.Path(".git"))
	misled := h.With("GIT_DIR="+other.Path(".git"), "GIT_WORK_TREE="+other.Project, "GIT_INDEX_FILE="+other.Path(".git/index"),
		"GIT_OBJECT_DIRECTORY="+other.Path(".git/objects"), "GIT_LITERAL_PATHSPECS=1", "GIT_NAMESPACE=x")
	expect.Equal(t, h.Git("ls-tree", "--name-only", take(t, open(misled, false)).Tree), "a\nb")
	expect.Equal(t, disk(t, other.Path(".git")), before)
}

func TestWhatIsLeftOut(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `echo '*.log' > .gitignore; echo 1 > tracked.pem; commit; echo 2 > tracked.pem; mkdir keys deps store; mkfifo pipe
		for f in a.log .env .ENV.local .env.example keys/id_rsa keys/id_rsa.pub keys/tls.key secrets.yaml secrets.go store/db plain.json; do echo x > $f; done
		echo TOKEN > settings.json; echo TOKEN > key_test.go`)
	sizes := map[string]int64{"video.mp4": 21 << 20}
	for i := range 11 {
		sizes[fmt.Sprint("deps/", i)] = 19 << 20
	}
	for name, size := range sizes {
		expect.OK(t, os.Truncate(h.Write(name, ""), size))
	}
	rules := worktree.Rules{MaxFileSize: 20 << 20, Own: []string{h.Path("store"), h.Dir}, HasSecret: func(text string) bool { return text == "TOKEN\n" }}
	snapshot, err := open(h, false).Take(t.Context(), rules)
	expect.OK(t, err)
	var leftOut []string
	for _, one := range snapshot.LeftOut {
		leftOut = append(leftOut, one.Path+": "+one.Reason)
	}
	const secret = ": looks like a secret"
	expect.Equal(t, leftOut, []string{".ENV.local" + secret, ".env" + secret, "deps/: too much outside git", "keys/id_rsa" + secret, "keys/tls.key" + secret,
		"secrets.yaml" + secret, "settings.json" + secret, "store: ckpt's own data", "video.mp4: too large"})

	expect.Equal(t, strings.Fields(h.Git("ls-tree", "-r", "--name-only", snapshot.Tree)), []string{".env.example", ".gitignore", "key_test.go", "keys/id_rsa.pub", "plain.json", "secrets.go", "tracked.pem"})
}

func TestObjectsKeptApartComeBackFromAPack(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `mkdir d e; for name in a b d/x e/x f; do echo 1 > $name; done; commit; echo staged > b; git add b; echo new > c
		echo edit > d/x; rm -r e f; echo file > e; mkdir -p f/g; echo deep > f/g/h; chmod +x a`)
	want, gitBefore := disk(t, h.Project), disk(t, h.Path(".git"))
	first := open(h, true)
	snapshot := take(t, first)
	pack, err := first.Pack(t.Context(), snapshot.Tree, h.Git("rev-parse", "HEAD^{tree}"))
	expect.OK(t, err)
	first.Close()
	expect.Equal(t, disk(t, h.Path(".git")), gitBefore)

	sh(h, `git reset -q --hard; git clean -fdq; git gc -q --prune=now`)
	second := open(h, true)
	expect.OK(t, second.Unpack(t.Context(), pack))
	rewind(t, second, snapshot)
	expect.Equal(t, disk(t, h.Project), want)
}

func TestExpungeSparesTheUsersLostObjects(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `echo 1 > a; commit; echo shared > a; echo private > b`)
	stash, repo := h.Git("stash", "create"), open(h, false)
	expect.OK(t, repo.Expunge(t.Context(), []string{take(t, repo).Tree}))
	testbed.Lacks(t, h.Git("cat-file", "--batch-all-objects", "--batch"), "private")
	expect.Equal(t, h.Git("show", stash+":a"), "shared")
	h.Git("fsck", "--strict")
}

func TestCancellingEndsGitAndItsChildren(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	// The index is dated back, so that git has to run the filter to compare the file.
	sh(h, `echo 1 > a; git add a; touch -t 202001010000 .git/index; echo 'a filter=stuck' > .git/info/attributes
		git config filter.stuck.clean 'trap "" TERM; echo $$ > ../pid.tmp; mv ../pid.tmp ../pid; exec sleep 600'`)
	ctx, cancel := context.WithCancel(t.Context())
	repo, result := open(h, false), make(chan error)
	go func() {
		_, err := repo.Take(ctx, worktree.Rules{})
		result <- err
	}()
	testbed.Eventually(t, "the filter runs", func() bool {
		_, err := os.Stat(h.Path("../pid"))
		return err == nil
	})
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	testbed.Eventually(t, "the filter has ended", func() bool {
		state := strings.TrimSpace(h.Exec("", "sh", "-c", `ps -o stat= -p $(cat ../pid) || ! kill -0 $(cat ../pid) || echo alive`).Stdout)
		return state == "" || state[0] == 'Z'
	})
}

func TestStagedAdditions(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `seq 5 > a; seq 50 > old; echo 'hidden -diff' > .gitattributes; commit; git mv old moved
		printf '1\n++ x\n@@ y\n3\n4\n5\nend' > a; echo h > hidden; echo s > 'b c'; echo q > 'q"'; git add -A; echo unstaged >> a`)
	additions, err := open(h, false).Staged(t.Context())
	expect.OK(t, err)
	slices.SortStableFunc(additions, func(a, b worktree.Addition) int { return strings.Compare(a.Path, b.Path) })
	expect.Equal(t, additions, []worktree.Addition{
		{Path: "a", Line: 2, Text: "++ x\n@@ y"}, {Path: "a", Line: 7, Text: "end"},
		{Path: "b c", Line: 1, Text: "s"}, {Path: "hidden", Line: 1, Text: "h"}, {Path: `q"`, Line: 1, Text: "q"},
	})
}
