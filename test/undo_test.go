package test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

// files describes every file and link of the work tree, with its permissions.
func (c coder) files() map[string]string {
	files := map[string]string{}
	expect.OK(c.T, filepath.WalkDir(c.Project, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		if name := strings.TrimPrefix(path, c.Project+"/"); !entry.IsDir() && entry.Name() != ".git" {
			content, _ := os.ReadFile(path)
			if target, err := os.Readlink(path); err == nil {
				content = []byte(target)
			}
			files[name] = fmt.Sprint(expect.Must(entry.Info()).Mode(), " ", string(content))
		}
		return nil
	}))
	return files
}

func TestUndoBringsBackWhatWasTakenAndSaysWhatIsGone(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		c := newCoder(h, agent)
		c.shell(`echo .env >> .gitignore; echo 1 > other.go; echo 1 > doomed.go; git add -A; git commit -qm second
			echo edited > app.go; mkdir pkg; echo new > pkg/new.go; echo A=1 > .env; echo x > run.log`)
		notice := c.hears("git reset --hard && git clean -fdx")
		testbed.Has(t, notice, "`ckpt undo`", "Not saved: .env (ignored).")
		testbed.Lacks(t, notice, "run.log", "\n")
		c.shell("echo later > other.go; echo later > later.go; git rm -q doomed.go; git commit -qam later")
		c.hears("rm -rf build")
		c.save()
		testbed.Has(t, c.Ckpt("rewind", "latest"), "nothing to change", "`ckpt undo`")

		testbed.Has(t, c.Exec("n\n", testbed.Binary("ckpt"), "undo").Stdout, "git reset --hard", "overwrite  app.go", "Nothing was changed")
		c.wantFiles("app.go", "committed\n")
		output := c.Exec("y\n", testbed.Binary("ckpt"), "undo").Stdout
		testbed.Has(t, output, "restore    pkg/new.go", "Cannot be restored:\n  .env (ignored)", "Changed 2 files")
		c.wantFiles("app.go", "edited\n", "pkg/new.go", "new\n", "other.go", "later\n", "later.go", "later\n", "doomed.go", "")
		testbed.Has(t, c.Ckpt("undo", "--yes"), "nothing to undo")

		_, back, _ := strings.Cut(strings.TrimSpace(output), "To undo: ckpt rewind ")
		c.Write("other.go", "still later\n")
		c.Ckpt("undo", back, "--yes")
		c.wantFiles("app.go", "committed\n", "pkg/new.go", "", "other.go", "still later\n")
		expect.Equal(t, c.Failures(), "")
	})
}

func TestUndoOfEachKindOfCommand(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"rm -f *.py", "rm $(ls *.py)", `for f in *.py; do rm "$f"; done`, `find . -name '*.py' -exec sh -c 'rm "$0"' {} \;`,
		`ls *.py | xargs sh -c 'rm "$@"' _`, "git diff | git apply -R", "git checkout -qfB main HEAD~1", "git checkout -q -- .",
		"git checkout -q HEAD~1 -- .", "git restore --source=HEAD~1 lib", "git reset -q --hard HEAD~1", "git add -A && git reset -q --hard",
		"git checkout -qf -b other", "git stash -qu && git stash drop -q", "cd lib && git clean -fdq", "rm -rf lib/ ./*.py", "rm -rf ./* .git",
		"mv lib ../away && rm -r ../away", "git rm -rqf lib", "rm -rf nested", "git clean -ffdq", `rm -rf "$PWD"`,
		`echo a b | tr ' ' '\n' | xargs -I{} rm {}.py`, `find . -name '*.py' -exec sh -c "rm '{}'" \;`, `sh -c "rm -r $(ls -d li*)"`,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := newCoder(testbed.NewHome(t), "claude")
			c.shell(`mkdir lib; echo 1 > lib/a; echo 1 > lib/private; chmod 600 lib/private; echo 1 > a.py; echo 1 > gone; git add -A; git commit -qm second
				echo 2 > lib/a; git commit -qam third; git init -q nested; echo n > nested/n; (cd nested; git add n; git commit -qm n)
				echo 3 > a.py; echo 3 > b.py; chmod 640 b.py; echo 3 > lib/new; ln -s a lib/link; rm gone; printf 'x' > "$(printf 'caf\351.py')"`)
			want := c.files()
			testbed.Has(t, c.hears(command), "`ckpt undo` brings back")
			if expect.OK(t, os.MkdirAll(c.Project, 0o755)); maps.Equal(c.files(), want) {
				t.Fatal("the command took nothing")
			}
			t.Log(c.Ckpt("undo", "--yes"))
			expect.Equal(t, c.files(), want)
			expect.Equal(t, c.Failures(), "")
		})
	}
}

func TestAfterAForcedCheckoutOnlyUncommittedWorkComesBack(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("git branch other; echo main > main.go; git add -A; git commit -qm second; echo edited > app.go")
	c.hears("git checkout -qf other")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "was on branch main")
	c.wantFiles("app.go", "edited\n", "main.go", "")

	tip := c.Git("rev-parse", "main")
	c.hears("git checkout -qB main other")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "branch main-"+tip[:7])
	expect.Equal(t, c.Git("rev-parse", "main-"+tip[:7]), tip)
}

func TestUndoKeepsLaterEditsToTheSameFile(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("seq 9 > apart; seq 9 > close; git add -A; git commit -qm second; sed -i.log 1s/1/lost/ apart close")
	id := c.runs("git checkout -q .")
	c.shell("sed -i.log 9s/9/later/ apart; sed -i.log 1s/1/later/ close")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "merge      apart", "close (changed again since)", "ckpt rewind "+id+" PATH")
	c.wantFiles("apart", "lost\n2\n3\n4\n5\n6\n7\n8\nlater\n", "close", "later\n2\n3\n4\n5\n6\n7\n8\n9\n")
}

func TestUndoStepsBackThroughCommandsAndRewinds(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	start := c.save()
	c.shell("echo edited > app.go; echo new > new.go")
	c.Ckpt("rewind", start, "--yes")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "the rewind to "+start)
	c.hears("git reset --hard")
	c.hears("git clean -fd")
	testbed.Has(t, c.hears("psql -c 'drop table users' || true"), "cannot bring back the database")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "cannot restore a database")
	c.wantFiles("app.go", "committed\n", "new.go", "new\n")
	testbed.Has(t, c.MCP("--agent", "codex").Call("undo_plan", `{}`), "git reset --hard", "overwrite  app.go", "ckpt undo --yes")
	c.wantFiles("app.go", "committed\n")
	c.Ckpt("undo", "--yes")
	c.wantFiles("app.go", "edited\n")
	testbed.Has(t, c.Try("undo", "--json").Stderr, "add --yes or --dry-run")
	testbed.Has(t, c.Try("undo", start).Stderr, "no destructive command followed")
}

func TestTheNoticeIsOnlyForWhatMatters(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell(`printf 'node_modules\ndist\n__pycache__\ndata\n' >> .gitignore; mkdir -p node_modules/a dist __pycache__ data/raw ../papers
		for dir in node_modules/a dist __pycache__ data/raw ../papers; do echo x > $dir/x; done; echo x > run.log; echo edited > app.go`)
	for _, command := range []string{"rm -rf node_modules dist", "rm -f *.log", "find . -name __pycache__ -prune -exec rm -r {} +", "rm -rf nothing", "git clean -fd"} {
		expect.Equal(t, c.hears(command), "")
	}
	testbed.Has(t, c.hears("rm -r data/raw ../papers"), "cannot bring back", "data/raw (ignored)", "papers (not in a git repository)")
	testbed.Has(t, c.Ckpt("undo"), "Cannot be restored:\n  data/raw (ignored)")
	testbed.Has(t, c.session.Hook(c.session.OnCommand(destroy)).Context, "`ckpt undo`")
}

func TestADroppedStashAndBranchComeBack(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell(`echo older > app.go; git stash -q; echo work > app.go; echo new > new.go; git stash push -qum mine; echo clash > app.go; git stash pop || true
		git checkout -q .; git clean -fdq`)
	testbed.Has(t, c.hears("git stash drop"), "`ckpt undo`")
	c.shell("git stash drop -q; git reflog expire --expire=now --all; git gc -q --prune=now")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "git stash pop")
	expect.Equal(t, c.Git("stash", "list"), "stash@{0}: On main: mine")
	c.Git("stash", "pop")
	c.wantFiles("app.go", "work\n", "new.go", "new\n")

	c.shell("git checkout -qb feature; git commit -qam feature; git checkout -q main")
	tip := c.Git("rev-parse", "feature")
	c.hears("git branch -D feature")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "branch feature")
	expect.Equal(t, c.Git("rev-parse", "feature"), tip)
}

func TestARemovedWorkTreeComesBack(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"git worktree remove --force .claude/worktrees/w", "git worktree remove -f w", "rm -rf .claude", "git clean -ffdq", "ExitWorktree"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := newCoder(testbed.NewHome(t), "claude")
			c.Git("worktree", "add", "--quiet", ".claude/worktrees/w")
			w := coder{Home: c.In(c.Path(".claude/worktrees/w"))}
			w.shell("echo 1 > own.go; git add own.go; git commit -qm own; echo edited > app.go; echo new > new.go")
			want, status := w.files(), w.Git("status", "--short", "--branch")
			if command == "ExitWorktree" {
				payload := c.session.Payload("PreToolUse", `"tool_name":"ExitWorktree"`, `"tool_input":{"action":"remove","discard_changes":true}`)
				inside := strings.Replace(string(payload), `"cwd":"`+c.Project, `"cwd":"`+w.Project, 1)
				testbed.Has(t, c.session.Hook([]byte(inside)).Notice, "`ckpt undo`")
				c.shell("git worktree remove -f w; git branch -qD w")
			} else {
				c.hears(command)
			}
			testbed.Has(t, c.Ckpt("undo", "--yes"), "In "+w.Project)
			expect.Equal(t, w.files(), want)
			expect.Equal(t, w.Git("status", "--short", "--branch"), status)
		})
	}
}

func TestAnotherAgentsWorkTreeIsLeftAlone(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Git("worktree", "add", "--quiet", ".claude/worktrees/w")
	w := coder{Home: c.In(c.Path(".claude/worktrees/w"))}
	id := c.save()
	w.shell("echo theirs > app.go; echo theirs > new.go; echo theirs > doomed.go; rm .gitignore")
	w.session = w.Session("codex")
	w.hears("rm -r doomed.go")
	want := w.files()
	c.Write("app.go", "mine\n")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "nothing to undo")
	testbed.Has(t, c.Ckpt("rewind", id, "--yes"), "Changed 1 file")
	expect.Equal(t, w.files(), want)
}

func TestUndoAfterANewRepositoryTookThePlace(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Write("new.go", "new\n")
	c.hears("rm -rf .git new.go && git init -q")
	c.Ckpt("undo", "--yes")
	c.wantFiles("new.go", "new\n")

	// An unrelated project gets nothing of the one that had its path.
	id := c.save()
	c.hears(`rm -rf "$PWD" && mkdir "$PWD" && cd "$PWD" && git init -q && git commit -q --allow-empty -m other`)
	testbed.Has(t, c.Ckpt("undo", "--yes"), "nothing to undo")
	c.Ckpt("rewind", id, "--yes")
	c.wantFiles("new.go", "new\n")
}

func TestPowerShellIsGuarded(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Write("src/new.cs", "new\n")
	payload := c.session.Payload("PreToolUse", `"tool_name":"PowerShell"`, `"tool_input":{"command":"cd .\\src\\; gci -Recurse | ri"}`)
	testbed.Has(t, c.session.Hook(payload).Notice, "`ckpt undo`")
	c.shell("rm src/new.cs app.go")
	c.Ckpt("undo", "--yes")
	c.wantFiles("src/new.cs", "new\n", "app.go", "")
}

func TestAForgottenSessionIsStillGuarded(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.endsTurn()
	c.Ckpt("forget", c.session.ID)
	c.Write("app.go", "edited\n")
	c.hears("echo privateword; git reset --hard")
	c.Ckpt("undo", "--yes")
	c.wantFiles("app.go", "edited\n")
	testbed.Lacks(t, c.StoreBytes(), "privateword")
}

func TestAdviceAboutHeadLosesNoCommit(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("git checkout -qb feature; echo feature > app.go; git commit -qam feature")
	id, tip := c.save(), c.Git("rev-parse", "--short=12", "HEAD")
	for script, want := range map[string]string{
		"git checkout -qf main; git commit -q --allow-empty -m hotfix":             "was on branch feature",
		"git checkout -qfB feature " + tip + "; git commit -q --amend -m reworded": "git branch before-",
		"git checkout -qfB feature " + tip + "; git commit -q --allow-empty -m on": "At the checkpoint it was " + tip,
	} {
		c.shell(script)
		plan := c.Ckpt("rewind", id, "--dry-run")
		testbed.Has(t, plan, want)
		testbed.Lacks(t, plan, "git reset")
	}
	c.shell("git checkout -qfB feature " + tip + "~1")
	testbed.Has(t, c.Ckpt("rewind", id, "--dry-run"), "`git reset "+tip+"` brings back the 1 commit")
}

func TestRandomWorkSurvivesRandomDestruction(t *testing.T) {
	t.Parallel()
	commands := []string{
		destroy, "git checkout -q -- .", "git reset -q --hard HEAD~1", "rm -rf a b", "rm -rf ./*", "git clean -fdq", "find . -name c -type f -delete",
		"git add -A && git stash -q && git stash clear || true", "git restore -SW .",
	}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h, random := testbed.NewHome(t), rand.New(rand.NewPCG(seed, 15))
			if seed%2 == 1 {
				h.Configure(coder{Home: h}.encryption())
			}
			c, states := newCoder(h, "claude"), map[string]map[string]string{}
			for round := range 6 {
				for _, then := range []string{"git add -A; git commit -q --allow-empty -m work", "git add -A", "true"} {
					c.EditAtRandom(random, 4)
					c.shell(then)
				}
				want, command := c.files(), commands[random.IntN(len(commands))]
				states[c.runs(command)] = want
				if maps.Equal(c.files(), want) {
					continue
				}
				unrelated := fmt.Sprint("later", round)
				c.Write(unrelated, "later")
				output, got := c.Ckpt("undo", "--yes"), c.files()
				t.Log(command, output)
				expect.Equal(t, got[unrelated], "-rw------- later")
				delete(got, unrelated)
				expect.Equal(t, contents(got), contents(want))
			}
			c.shell("rm -rf .git ./*")
			for _, id := range slices.Sorted(maps.Keys(states)) {
				c.Ckpt("rewind", id, "--yes")
				expect.Equal(t, c.files(), states[id])
				c.shell("rm -rf ./*")
			}
		})
	}
}

// contents drops the permissions, which git resets on files that it writes with the same bytes.
func contents(files map[string]string) map[string]string {
	bare := map[string]string{}
	for name, file := range files {
		bare[name] = file[:1] + file[3:4] + file[10:]
	}
	return bare
}

func TestUndoAfterTheAgentHasClonedTheProjectAgain(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	if born, _ := disk.Birth(c.Project); born.IsZero() {
		t.Skip("the file system keeps no time of birth")
	}
	c.shell(`git clone -q --bare . ../upstream.git; git clone -q --bare . ../mirror.git; git remote add origin ../mirror.git; echo new > new.go`)
	c.Ckpt("remember", "--critical", "Feed the walrus")
	c.endsTurn()
	c.hears("cd .. && rm -rf project && git clone -q upstream.git project")
	c.endsTurn()
	c.Ckpt("undo", "--yes")
	c.wantFiles("new.go", "new\n")
	testbed.Has(t, c.Ckpt("rules"), "walrus")
}
