package snapshot_test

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
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// repo is a work tree with a store's code.
type repo struct {
	*worktree.Repo
	code *store.Code
}

func open(h *testbed.Home) repo {
	h.T.Helper()
	db := expect.Must(store.Open(store.Options{Dir: h.Store}))
	code := expect.Must(db.OpenCode())
	r := expect.Must(worktree.Open(worktree.Locate(h.Project), worktree.Options{Env: h.Env, Scratch: filepath.Join(h.Dir, "scratch"), Pool: code.Pool}))
	h.T.Cleanup(func() {
		r.Close()
		code.Close()
		expect.OK(h.T, db.Close())
	})
	return repo{r, code}
}

func take(t testing.TB, r repo) snapshot.Snapshot {
	t.Helper()
	taken, err := snapshot.Take(t.Context(), r.Repo, snapshot.Rules{MaxFileSize: 1 << 20, Keep: true})
	expect.OK(t, err)
	snapshot.NoteModes(r.Repo, &taken, func(string) bool { return true })
	expect.OK(t, snapshot.Keep(t.Context(), r.Repo, taken.Tree, snapshot.Limit{}))
	return taken
}

func names(t testing.TB, r repo, taken snapshot.Snapshot) (names []string) {
	for _, change := range expect.Must(snapshot.Compare(t.Context(), r.Repo, snapshot.Snapshot{}, snapshot.Snapshot{Tree: taken.Tree}, nil)) {
		names = append(names, change.Path)
	}
	return names
}

func rewind(t testing.TB, repo repo, target snapshot.Snapshot, paths ...string) snapshot.Plan {
	t.Helper()
	plan, err := snapshot.PlanRewind(t.Context(), repo.Repo, take(t, repo), target, paths)
	expect.OK(t, err)
	expect.OK(t, snapshot.Apply(t.Context(), repo.Repo, plan))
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
			files[name] = fmt.Sprintf("%o %s", info.Mode().Perm(), data)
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
		"links and modes":        base + `git config core.fileMode false; chmod +x a; ln -s a l; ln -s /nowhere d/m; ln -s d n`,
		"file for a folder":      base + `rm -r d a; echo f > d; mkdir a; echo g > a/g`,
		"link for a folder":      base + `mv d e; ln -s e d`,
		"tracked if ignored":     base + `echo a > .git/info/exclude; echo 3 > a; git update-index --refresh || true`,
		"autocrlf input":         `git config core.autocrlf input; printf 'a\r\n' > crlf; printf 'a\r\nb\n' > mixed; commit; printf 'n\r\n' > new`,
		"autocrlf true":          `git config core.autocrlf true; printf 'a\n' > lf; printf 'a\r\n' > crlf; commit`,
		"attributes":             `printf '* text eol=crlf ident\n' > .gitattributes; printf 'a\n' > lf; printf '$Id: x $\r\n' > id; commit`,
		"global attributes":      `mkdir -p ../.config/git; echo '* text=auto' > ../.config/git/attributes; printf 'a\r\n' > crlf; commit`,
		"lossy filter":           `git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes; echo Mixed > a.txt; commit; echo New > b.txt`,
		"submodule":              base + library + `git -c protocol.file.allow=always submodule -q add ../lib sub; commit; echo edit > sub/l; echo new > sub/n`,
		"nested repository":      base + `git init -q d/in; echo 1 > d/in/x; git init -q d/in/deeper; echo 2 > d/in/deeper/y`,
		"private files":          base + `chmod 600 a; echo s > s; chmod 640 s`,
		"submodule without .git": base + library + `git -c protocol.file.allow=always submodule -q add ../lib sub; commit; rm sub/.git; echo edit > sub/l`,
		"order of names":         `mkdir a a-b; for n in a/x a.b a-b/y a0; do echo 1 > $n; done; commit; mkdir a.c; echo 2 > a.c/z; echo 2 > a/w`,
		"sha256":                 `rm -rf .git; git init -q --object-format=sha256; ` + base + `echo 3 > a; rm d/b`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			sh(h, script)
			repo, want := open(h), disk(t, h.Project)
			gitBefore := disk(t, h.Path(".git"))
			taken := take(t, repo)
			expect.Equal(t, take(t, repo).Tree, taken.Tree)
			for name := range want {
				expect.OK(t, os.Remove(h.Path(name)))
			}
			h.Write("since/added", "x")
			expect.Equal(t, rewind(t, repo, taken).Skipped, []checkpoint.LeftOut{})
			expect.Equal(t, disk(t, h.Project), want)
			expect.Equal(t, disk(t, h.Path(".git")), gitBefore)
		})
	}
}

func TestAConversionIsFoundWhenOnlyTheIndexTellsOfIt(t *testing.T) {
	t.Parallel()
	for _, option := range []string{"--index-version 2", "--index-version 4", "--split-index"} {
		h := testbed.NewHome(t)
		sh(h, `echo '* text=auto' > .gitattributes; for name in a b c; do echo same > $name; done; commit; git update-index `+option)
		repo := open(h)
		take(t, repo)
		// The object stays the same, and git takes the file for unchanged.
		sh(h, `printf 'same\r\n' > b; touch -t 202101010000 b; git add b`)
		for range 2 {
			taken := take(t, repo)
			h.Write("b", "other")
			rewind(t, repo, taken)
			expect.Equal(t, h.Read("b"), "same\r\n")
			sh(h, `touch -t 202101010000 b; git add b`)
		}
	}
}

func TestTheTreeIsTheOneThatGitWouldWrite(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `mkdir -p a/b a-b; for n in a/b/x a.b a-b/y a0; do echo $n > $n; done; commit; mkdir a.c; echo 2 > a.c/z; ln -s a l; chmod +x a0; rm a.b`)
	tree := take(t, open(h)).Tree
	h.Git("add", "--all")
	expect.Equal(t, tree, h.Git("write-tree"))
}

func TestADiskWithoutModesHasNoChanges(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `echo 1 > a; echo 2 > b; commit; git config core.fileMode false; chmod 777 a b`)
	expect.Equal(t, take(t, open(h)).Tree, h.Git("rev-parse", "HEAD^{tree}"))
}

func TestInheritedVariablesDoNotRedirectGit(t *testing.T) {
	t.Parallel()
	h, other := testbed.NewHome(t), testbed.NewHome(t)
	sh(h, `echo 1 > a; commit; echo 2 > b`)
	before := disk(t, other.Path(".git"))
	misled := h.With("GIT_DIR="+other.Path(".git"), "GIT_WORK_TREE="+other.Project, "GIT_INDEX_FILE="+other.Path(".git/index"),
		"GIT_OBJECT_DIRECTORY="+other.Path(".git/objects"), "GIT_LITERAL_PATHSPECS=1", "GIT_NAMESPACE=x")
	repo := open(misled)
	expect.Equal(t, names(t, repo, take(t, repo)), []string{"a", "b"})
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
	rules := snapshot.Rules{MaxFileSize: 20 << 20, Own: []string{h.Path("store"), h.Dir}, HasSecret: func(text string) bool { return text == "TOKEN\n" }}
	repo := open(h)
	taken, err := snapshot.Take(t.Context(), repo.Repo, rules)
	expect.OK(t, err)
	var leftOut []string
	for _, one := range taken.LeftOut {
		leftOut = append(leftOut, one.Path+": "+one.Reason)
	}
	const secret = ": looks like a secret"
	expect.Equal(t, leftOut, []string{".ENV.local" + secret, ".env" + secret, "deps/: too much outside git", "keys/id_rsa" + secret, "keys/tls.key" + secret,
		"secrets.yaml" + secret, "settings.json" + secret, "store: ckpt's own data", "video.mp4: too large"})

	expect.Equal(t, names(t, repo, taken), []string{".env.example", ".gitignore", "key_test.go", "keys/id_rsa.pub", "plain.json", "secrets.go", "tracked.pem"})
}

func TestBulkIsCutAsNarrowlyAsItCanBe(t *testing.T) {
	t.Parallel()
	for bulk, others := range map[string]int{"web/node_modules/": 11, "web/assets/raw/": 1} {
		h := testbed.NewHome(t)
		sh(h, `mkdir -p web/src web/assets; echo 1 > web/src/app.js; echo 2 > web/assets/logo.svg`)
		for i := range 11 {
			expect.OK(t, os.Truncate(h.Write(fmt.Sprint(bulk, i), ""), int64(10+10/others)<<20))
		}
		// Dependencies go even where something else is heavier.
		for i := range others {
			expect.OK(t, os.Truncate(h.Write(fmt.Sprint("data/", i), ""), 11<<20))
		}
		taken := expect.Must(snapshot.Take(t.Context(), open(h).Repo, snapshot.Rules{MaxFileSize: 20 << 20}))
		expect.Equal(t, taken.LeftOut, []checkpoint.LeftOut{{Path: bulk, Reason: "too much outside git"}})
	}
}

func TestManyDependenciesDoNotCostTheSourceBesideThem(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `mkdir -p web/src web/node_modules/a; echo 1 > web/src/app.js; cd web/node_modules/a; seq 21000 | xargs touch`)
	repo := open(h)
	taken := take(t, repo)
	expect.Equal(t, taken.LeftOut, []checkpoint.LeftOut{{Path: "web/node_modules/", Reason: "too much outside git"}})
	expect.Equal(t, names(t, repo, taken), []string{"web/src/app.js"})
}

func TestABorrowingSnapshotHasAllThatIsUncommitted(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	sh(h, `mkdir d e; for name in a b d/x e/x f; do echo $name > $name; done; commit; echo staged > b; age; git add b; echo new > c
		echo edit > d/x; rm -r e f; echo file > e; mkdir -p f/g; echo deep > f/g/h; chmod +x a`)
	want, first := disk(t, h.Project), open(h)
	taken := expect.Must(snapshot.Take(t.Context(), first.Repo, snapshot.Rules{Keep: true}))
	if err := snapshot.Keep(t.Context(), first.Repo, taken.Tree, snapshot.Limit{Bytes: 1}); !errors.Is(err, snapshot.ErrTooMuch) {
		t.Errorf("got %v", err)
	}
	expect.OK(t, snapshot.Borrow(t.Context(), first.Repo, taken.Tree, h.Git("rev-parse", "HEAD")))

	sh(h, `git reset -q --hard; git clean -fdq; git gc -q --prune=now`)
	second := open(h)
	expect.OK(t, snapshot.Keep(t.Context(), second.Repo, taken.Tree, snapshot.Limit{}))
	expect.Equal(t, second.code.Has(taken.Tree), true)
	sh(h, `rm -rf .git *; git init -q`)
	rewind(t, open(h), taken)
	expect.Equal(t, disk(t, h.Project), want)
}

func TestCancellingEndsGitAndItsChildren(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	// The index is dated back, so that git has to run the filter to compare the file.
	sh(h, `echo 1 > a; git add a; touch -t 202001010000 .git/index; echo 'a filter=stuck' > .git/info/attributes
		git config filter.stuck.clean 'trap "" TERM; echo $$ > ../pid.tmp; mv ../pid.tmp ../pid; exec sleep 600'`)
	ctx, cancel := context.WithCancel(t.Context())
	repo, result := open(h), make(chan error)
	go func() {
		_, err := snapshot.Take(ctx, repo.Repo, snapshot.Rules{})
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
	additions, err := open(h).Staged(t.Context())
	expect.OK(t, err)
	slices.SortStableFunc(additions, func(a, b worktree.Addition) int { return strings.Compare(a.Path, b.Path) })
	expect.Equal(t, additions, []worktree.Addition{
		{Path: "a", Line: 2, Text: "++ x\n@@ y"}, {Path: "a", Line: 7, Text: "end"},
		{Path: "b c", Line: 1, Text: "s"}, {Path: "hidden", Line: 1, Text: "h"}, {Path: `q"`, Line: 1, Text: "q"},
	})
}
