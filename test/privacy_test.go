package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func TestOnlyCkptsOwnVariablesAreRecorded(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	workedSession(h.With("CKPT_BUCKET_LOGIN=plumtree-otter"), "claude")
	if strings.Contains(h.StoreBytes(), "plumtree-otter") {
		t.Error("another program's variable is in the store")
	}
}

func TestACallersPatternsHoldInAnAgentsSession(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	workedSession(h, "claude")
	careful := h.With("CKPT_REDACT_PATTERNS=ACME-[0-9]{6}")
	careful.Ckpt("save", "--decision", "Bill ACME-123456 monthly")
	careful.MCP("--agent", "claude").Call("remember", `{"text":"Bill ACME-654321 yearly"}`)
	testbed.Lacks(t, h.Ckpt("recall", "bill"), "ACME-123456", "ACME-654321")
}

func TestASessionKeepsItsProjectsSettingsInAnotherFolder(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write(".ckpt.yaml", "redact:\n  patterns: ['ACME-[0-9]{6}']\n")
	s := workedSession(h, "codex")
	s.Dir = t.TempDir()
	s.Turn("Never bill ACME-123456 twice.", "Understood.")
	brief := h.Ckpt("show")
	testbed.Has(t, brief, "Never bill")
	testbed.Lacks(t, brief, "ACME-123456")
}

func TestASecretThatIsHandedOverIsNeitherStoredNorPushed(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		const secret = "Zq8Secret41x"
		s, folder := h.Session(agent), t.TempDir()
		for _, prompt := range []string{"Deploy it: login bob, pass %s", "Deploy with my API key:\n%s", "Deploy. Das Passwort ist %s", "Deploy, пароль %s"} {
			s.Turn(fmt.Sprintf(prompt, secret), "Deployed.")
		}
		for _, command := range []string{
			"gh secret set K --body %s", "echo %s | docker login --password-stdin", "echo %s | sudo -S make install",
			`mysql -e "CREATE USER bob IDENTIFIED BY '%s'"`, "mysql -u root -p%s shop",
		} {
			s.Turn("Go on.", "It failed.", synth.Run(fmt.Sprintf(command, secret), "error", 1))
		}
		testbed.Has(t, h.Ckpt("recall", "mysql root"), "-p[redacted] shop")
		h.Ckpt("push", folder, "--all")
		if strings.Contains(h.StoreBytes()+pushed(h, folder), secret) {
			t.Error("the secret was stored")
		}
	})
}

// A stand-in for git notes the mask under which each call would make its files.
func TestGitMakesOnlyPrivateFilesInTheStore(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	withBareRemote(u)
	u.Write("draft.txt", "draft\n")
	masks := filepath.Join(u.Dir, "masks")
	git := u.Write(filepath.Join(u.Dir, "bin", "git"), fmt.Sprintf("#!/bin/sh\necho \"$(umask) $1\" >>%q\nexec %q \"$@\"\n", masks, expect.Must(exec.LookPath("git"))))
	u.ok(os.Chmod(git, 0o700))
	watched := u.With("PATH=" + filepath.Dir(git))
	watched.Ckpt("save", "Drafted")
	watched.Ckpt("push", "origin")
	testbed.Has(t, u.Read(masks), "077 -c", "077 add")
	for call := range strings.Lines(u.Read(masks)) {
		if !strings.Contains(call, "077 ") && !strings.HasSuffix(call, " push\n") {
			t.Errorf("git ran with the mask %s", call)
		}
	}
}

func TestASecretInALaterMessageIsNotStored(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		const key, password = "d41f8a07c3be4e95", "marzipan"
		s, folder := h.Session(agent), t.TempDir()
		// Each turn is read by a hook of its own.
		s.Turn("Deploy the shop. My API key:", "Go ahead.")
		s.Turn(key, "Thanks. What is the password for the database?")
		s.Turn(password, "It does not accept "+password+".", synth.Run("./connect "+key+" "+password, "refused "+password, 1))
		s.Hook(s.OnCommand("./connect " + password + " && git reset --hard"))
		s.Do(synth.Prompt("Try again.")).Hook(s.OnStop("Now " + password + " works."))
		testbed.Has(t, h.Ckpt("recall", "connect"), "./connect [redacted] [redacted]")
		for range 2 {
			h.Ckpt("push", folder, "--all")
			testbed.Lacks(t, h.StoreBytes()+pushed(h, folder), key, password)
			refold(s) // One pass hides the same.
			testbed.Has(t, s.Compact(), "Deploy the shop")
		}
	})
}

func TestAGivenSecretStaysOutOfSavesAndNotes(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		const password = "Quartz!71vv"
		h.Configure("snapshot:\n  enabled: false\n") // One would hold THOUGHTS.md as it is.
		s := h.Session(agent)
		s.Start(harness.Startup)
		s.Turn("Set up the database.", "What is its password?")
		s.Do(synth.Prompt(password)) // No hook has read this yet.
		tools := h.MCP()
		tools.Call("remember", `{"text":"The database takes `+password+`"}`)
		tools.Call("workflow_checkpoint_save", `{"message":"Tried `+password+`","context":{"db":"`+password+`"}}`)
		h.Write("THOUGHTS.md", "Decision: connect with "+password+"\n")
		s.Turn("Go on.", "Noted.", synth.Edit("THOUGHTS.md"))
		testbed.Has(t, h.Ckpt("show", "--budget", "2000")+h.Ckpt("recall", "takes"), "takes [redacted]", "Tried [redacted]", "connect with [redacted]")
		testbed.Lacks(t, h.StoreBytes(), password)
	})
}

func TestAPrivateFileOfALargeTreeComesBackPrivate(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	for i := range 2100 {
		h.Write(fmt.Sprint("src/", i), "")
	}
	path := h.Write("salaries.csv", "ann,1\n")
	expect.OK(t, os.Chmod(path, 0o600))
	expect.OK(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))) // Git then trusts that it is unchanged.
	h.Git("add", ".")
	h.Git("commit", "--quiet", "-m", "first")
	h.Ckpt("save", "All is well")
	expect.OK(t, os.Remove(path))
	h.Ckpt("rewind", "latest", "--yes")
	expect.Equal(t, expect.Must(os.Stat(path)).Mode().Perm(), os.FileMode(0o600))
}
