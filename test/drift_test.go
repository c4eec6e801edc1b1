package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/sys/process"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func TestDrift(t *testing.T) {
	t.Parallel()
	const commit = "git add -A; git commit -qm next; "
	for name, c := range map[string]struct{ before, since, want string }{
		"nothing":   {"", "", ""},
		"same work": {"echo 1 > schema.sql", "", "1 uncommitted file."},
		"committed": {"echo 1 > schema.sql", commit, "1 new commit."},
		"everything": {"git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main",
			"git checkout -qb fix; mkdir -p api/prisma; echo 1 > api/prisma/schema.prisma; " + commit + "echo 2 > app.go; " + commit + "echo 3 > new.go",
			"the branch changed from main to fix; 2 new commits; 3 files changed since; the schema changed (api/prisma/schema.prisma); 1 uncommitted file; 2 unpushed commits."},
		"reset":    {"echo 1 > schema.sql; " + commit, "git checkout -q --detach HEAD~", "the branch changed from main to a detached HEAD; 1 commit no longer on this branch; 1 file changed since; the schema changed (schema.sql)."},
		"pushed":   {"git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main; git pack-refs --all", "echo 2 > app.go; " + commit + "git push -q origin main", "1 new commit; 1 file changed since."},
		"packed":   {"git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main; git pack-refs --all", "rm app.go; " + commit, "1 new commit; 1 file changed since; 1 unpushed commit."},
		"folder":   {"mkdir 'a*'; echo 1 > 'a*/old.go'", "echo 1 > 'a*/one.go'; echo 1 > 'a*/two.go'", "2 files changed since; 1 uncommitted file."},
		"own path": {`printf 'drift:\n  paths: [models]\n' > .ckpt.yaml; ` + commit, "mkdir models; echo 1 > models/user.py; echo 1 > schema.sql", "2 files changed since; the schema changed (models/user.py); 2 uncommitted files."},
	} {
		for _, snapshot := range []bool{true, false} {
			t.Run(fmt.Sprint(name, "/snapshot=", snapshot), func(t *testing.T) {
				t.Parallel()
				first := newCoder(testbed.NewHome(t), "claude")
				first.shell(c.before)
				if first.endsTurn(); snapshot {
					first.save()
				}
				first.session.End("")
				first.waitForTheFileClock()
				first.shell(c.since)

				if name == "everything" { // Work on another branch is given only if it is chosen.
					first.Ckpt("resume", "main")
				}
				brief := first.Session("claude").Start(harness.Startup)
				testbed.Has(t, brief, "rate limit")
				_, line, _ := strings.Cut(brief, "\nDrift: ")
				if line, _, _ = strings.Cut(line, "\n"); line != c.want {
					t.Errorf("got %q, want %q", line, c.want)
				}
			})
		}
	}
}

func TestDriftSeesStagedWorkThatWasThrownAway(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("echo staged > app.go; echo new > new.go; git add -A")
	c.endsTurn()
	c.save()
	c.session.End("")
	c.shell("git reset -q --hard")
	testbed.Has(t, c.Session("claude").Start(harness.Startup), "Drift: 2 files changed since.")
}

func TestAResumedSessionHearsOfDriftOnlyIfTheCodeMoved(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Write("app.go", "edited\n")
	c.endsTurn()
	c.session.End("")
	testbed.Lacks(t, c.session.Start(harness.Resume), "Drift")
	c.session.End("")
	c.Git("commit", "--quiet", "--all", "--message=next")
	testbed.Has(t, c.session.Start(harness.Resume), "Drift: 1 new commit.")
}

func TestAStartLeavesNoSlowGitBehind(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	pids, realGit := filepath.Join(h.Dir, "pids"), expect.Must(exec.LookPath("git"))
	shim := h.Write(filepath.Join(h.Dir, "slow", "git"),
		fmt.Sprintf("#!/bin/sh\ncase \" $* \" in *' status '*) echo $$ >>%q; exec sleep 600;; esac\nexec %q \"$@\"\n", pids, realGit))
	expect.OK(t, os.Chmod(shim, 0o700))
	slow := h.With("PATH=" + filepath.Dir(shim) + ":/usr/bin:/bin")

	testbed.Lacks(t, slow.Session("claude").Start(harness.Startup), "Drift")
	workedSession(h, "claude").End("")
	testbed.Has(t, slow.Session("claude").Start(harness.Startup), standingRule, "git was too slow to tell more")
	for pid := range strings.FieldsSeq(h.Read(pids)) {
		if process.Alive(expect.Must(strconv.Atoi(pid)), "") {
			t.Errorf("git status, process %s, outlived the hook", pid)
		}
	}
}
