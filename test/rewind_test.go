package test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"ckpt/internal/testbed"
)

// madeUpToken is put together here so that no scanner takes this file for a leak.
const madeUpToken = "ghp_" + "Zk3mQ8vT1xLw9RbN4cYd7HsJ2aUe6FgP0oVi"

func TestRewindAsks(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	id := c.save()
	c.Write("app.go", "edited\n")
	for answer, code := range map[string]int{"n\n": 1, "\n": 1, "yep\n": 1, "": 2} {
		result := c.Exec(answer, testbed.Binary("ckpt"), "rewind", id)
		if result.Code != code {
			t.Errorf("answer %q: %+v", answer, result)
		}
		testbed.Has(t, result.Stdout+result.Stderr, "overwrite  app.go", "[y/N]", "othing was changed")
	}
	testbed.Has(t, c.Ckpt("rewind", id, "--dry-run", "--json"), `"path": "app.go"`)
	c.wantFiles("app.go", "edited\n")
	c.wantTriggers("save")
	testbed.Lacks(t, c.gitObjects(), "edited")

	testbed.Has(t, c.Exec("Yes\r\n", testbed.Binary("ckpt"), "rewind", id[len(id)-6:]).Stdout, "To undo")
	c.wantFiles("app.go", "committed\n")
	testbed.Has(t, c.Ckpt("rewind", id, "--yes"), "nothing to change")
	c.wantTriggers("rewind save")
}

func TestRewindDoesNothingThatWasNotShown(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	id := c.save()
	c.Write("app.go", "edited\n")
	cmd := c.Command(testbed.Binary("ckpt"), "rewind", id)
	stdin, _ := cmd.StdinPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	messages := bufio.NewReader(stderr)
	question, _ := messages.ReadString(']')
	c.Write("meanwhile.go", "typed while the question stood\n")
	fmt.Fprintln(stdin, "y")
	rest, _ := io.ReadAll(messages)
	testbed.Has(t, fmt.Sprint(question, string(rest), cmd.Wait()), "Change 1 file?", "no longer as they were", "exit status 2")
	c.wantFiles("app.go", "edited\n", "meanwhile.go", "typed while the question stood\n")
}

func TestRewindOfPathsFromASubfolder(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("mkdir -p pkg/deep; echo 1 > pkg/a; echo 1 > pkg/deep/b")
	id := c.save()
	c.shell("echo 2 > pkg/a; rm -r pkg/deep; echo 2 > app.go; git commit -qam second")
	testbed.Has(t, c.In(c.Path("pkg")).Ckpt("rewind", id, "deep/", "../app.go", "-y"), "HEAD stays where it is")
	c.wantFiles("pkg/a", "2\n", "pkg/deep/b", "1\n", "app.go", "committed\n")
}

func TestRewindNeverTouchesWhatItCannotSave(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_SNAPSHOT_MAX_FILE_SIZE=1MB")
	h.Store = h.Path("store in the project")
	c := newCoder(h.With("CKPT_HOME="+h.Store), "claude")
	c.shell("echo small > data.bin; echo then > local.txt; echo A=1 > .env")
	c.Write("settings.json", `{"github": "`+madeUpToken+`"}`)
	id := c.save()
	testbed.Has(t, c.Ckpt("show", "--json"), `"path": ".env"`, `"path": "settings.json"`)
	large := strings.Repeat("x", 2<<20)
	c.Write("data.bin", large)
	c.shell("echo now > local.txt; echo local.txt >> .gitignore; echo A=2 > .env; echo key > tls.key")

	testbed.Has(t, c.Ckpt("rewind", id, "--yes"), "data.bin (cannot be saved first: too large)", "local.txt (cannot be saved first: ignored)",
		".env (looks like a secret)", "Changed 1 file.")
	c.wantFiles("data.bin", large, "local.txt", "now\n", ".env", "A=2\n", "tls.key", "key\n", ".gitignore", "*.log\n")
	testbed.Lacks(t, c.StoreBytes(), madeUpToken, "A=1\n", "A=2\n")
}

func TestDiff(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	testbed.Has(t, c.Try("diff").Stderr, "no checkpoint here yet")
	c.Write("old.go", "untracked\n")
	result := c.Try("diff", c.endsTurn())
	testbed.Has(t, result.Stderr+result.Stdout, "changes since its commit", "+untracked")

	id := c.save()
	testbed.Has(t, c.Ckpt("diff"), "No changes since "+id)
	c.shell("rm old.go; echo A=1 > .env; echo x > run.log; git config diff.external false; git config color.ui always")
	c.Write("app.go", "\x1b]0;title\x07edited\n")
	c.Write("two\nlines", "brand new\n")
	c.endsTurn()
	output := c.Ckpt("diff")
	testbed.Has(t, output, "3 files changed since "+id, "deleted    old.go", `added      "two\nlines"`, "-committed\n+edited", ".env (looks like a secret)")
	testbed.Lacks(t, output, "\x1b", "A=1", "run.log")
	testbed.Lacks(t, c.Ckpt("diff", "--name-status"), "+edited")
	testbed.Lacks(t, c.gitObjects(), "brand new")

	testbed.Lacks(t, c.Ckpt("diff", "--", "old.go"), "app.go")
	type listed struct {
		Changes []struct{ Path, Change string }
	}
	difference := testbed.JSON[listed](c.Home, "diff", id, "old.go")
	if got := fmt.Sprint(difference.Changes); got != "[{old.go deleted}]" {
		t.Errorf("got %s", got)
	}
	testbed.Has(t, c.Ckpt("__complete", "rewind", ""), id)
}

func TestCodeCommandsRefuseBadInput(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	id := c.save()
	c.Write("app.go", "edited\n")
	unsnapshotted := c.endsTurn()
	for want, args := range map[string][]string{
		"an argument is missing":           {"rewind"},
		"the id is empty":                  {"rewind", "", "--yes"},
		"`ckpt list` shows the ids":        {"rewind", "cp-nothing", "--yes"},
		`"../x" is not a path in the work`: {"rewind", id, "../x", "--yes"},
		`"" is not a path in the work`:     {"rewind", id, "", "--yes"},
		`"ap.go" is in neither`:            {"rewind", id, "app.go", "ap.go", "--yes"},
		`".git/config" is in neither`:      {"diff", id, ".git/config"},
		"add --yes or --dry-run":           {"rewind", id, "--json"},
		"before it that has one is " + id:  {"rewind", unsnapshotted, "--yes"},
		`there is no session "nobody"`:     {"audit", "--session", "nobody"},
	} {
		if result := c.Try(args...); result.Code != 2 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: want %q, got %+v", args, want, result)
		}
	}
	testbed.Has(t, c.With("PATH=").Try("rewind", id, "--yes").Stderr, "install git")
	c.wantFiles("app.go", "edited\n")
}
