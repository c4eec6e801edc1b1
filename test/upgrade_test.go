//go:build upgrade && unix

package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// firstRelease is the commit of 0.1.0.
const firstRelease = "9f8b0cc"

// releasedPrograms builds the release from the repository's history, unless TESTBED_RELEASE names a folder of its programs.
func releasedPrograms(t *testing.T) string {
	t.Helper()
	if dir := os.Getenv("TESTBED_RELEASE"); dir != "" {
		return dir
	}
	source, bin := t.TempDir(), t.TempDir()
	build := exec.Command("sh", "-ec", `git archive "$0" | tar -xC "$1"; CGO_ENABLED=0 go build -C "$1" -o "$2/" ./cmd/...`, firstRelease, source, bin)
	build.Dir = testbed.Root()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build %s, which needs the whole history: %v\n%s", firstRelease, err, out)
	}
	return bin
}

func TestUpgradeFromTheFirstReleaseLosesNothing(t *testing.T) {
	released := releasedPrograms(t)
	for _, kind := range []string{"plain", "encrypted"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			u := installRelease(t, released, kind == "encrypted")
			u.work()
			server := u.MCPWith(u.Command(u.program("ckpt"), "mcp", "--agent", "claude"))
			server.Call("remember", `{"text":"The staging host is called heron"}`)
			u.WatchWith(u.Command(u.program("ckpt-watch")))
			before, codexHooks := gjson.Get(u.ckpt("list", "--json"), "#.id").Array(), gjson.Get(u.Read(hookFileOf(u.Home, "codex")), "hooks|@ugly").Map()

			archive := unpack(u.Home)
			u.Copy(testbed.Bin, archive)
			testbed.Has(t, u.Exec("", "sh", archive+"/install.sh").Stdout, "Restarted the watcher")
			testbed.Eventually(t, "the new watcher runs", func() bool { return watchlock.Running(u.Paths().Run()) })

			// An agent that stays open keeps the old server, which must not acknowledge what is then lost.
			if _, refused := server.Try("remember", `{"text":"The build host is called egret"}`); !refused {
				testbed.Has(t, u.ckpt("recall", "egret"), "build host")
			}
			for _, id := range before {
				testbed.Has(t, u.ckpt("show", id.Str), id.Str, "Amounts are always in cents")
			}
			if len(before) < len(u.sessions)+2 {
				t.Errorf("the release saved only %v", before)
			}
			// Codex would want a changed hook approved again.
			for event, hooks := range codexHooks {
				if now := gjson.Get(u.Read(hookFileOf(u.Home, "codex")), "hooks."+event+"|@ugly").Raw; now != hooks.Raw {
					t.Errorf("Codex's %s was %s, and is %s", event, hooks.Raw, now)
				}
			}
			u.wantAllWork()
			doctor := u.Exec("", u.program("ckpt"), "doctor").Stdout
			testbed.Has(t, doctor, "none logged")
			testbed.Lacks(t, strings.Replace(doctor, "FAIL  Codex", "", 1), "FAIL", "warn") // Nobody has approved Codex's hooks.
			u.ckpt("uninstall")
			for path, text := range u.own {
				if now := u.Read(path); now != text {
					t.Errorf("%s was\n%s\nand is\n%s", path, text, now)
				}
			}
		})
	}
}

// upgrader is a user whose programs are where install.sh puts them, whichever release they are of.
type upgrader struct {
	*testbed.Home
	// own are the files that the user wrote, by path.
	own      map[string]string
	sessions []*testbed.Session
	// saved is an explicit save, with a snapshot and a context.
	saved string
}

func (u *upgrader) program(name string) string { return filepath.Join(u.Dir, ".local", "bin", name) }

func (u *upgrader) ckpt(args ...string) string {
	u.T.Helper()
	result := u.Exec("", u.program("ckpt"), args...)
	if result.Code != 0 {
		u.T.Fatalf("ckpt %q: %+v", args, result)
	}
	return result.Stdout
}

func installRelease(t *testing.T, released string, encrypted bool) *upgrader {
	u := &upgrader{Home: testbed.NewHome(t).With("CKPT_HOME=")}
	u.Copy(released, u.program(""))
	config := "# Mine.\nrestore:\n  budget: 900\nredact:\n  patterns: ['ACME-[0-9]+']\n"
	if encrypted {
		config += "encryption:\n  enabled: true\n  key_file: " + u.Dir + "/key\n"
	}
	u.own = map[string]string{
		u.Paths().File():              config,
		hookFileOf(u.Home, "claude"):  `{"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "other"}]}]}}`,
		hookFileOf(u.Home, "gemini"):  "{\n  // Mine.\n  \"ui\": {\"theme\": \"Dracula\"}\n}\n",
		u.Dir + "/.codex/config.toml": "# Mine.\nmodel = \"o3\"\n",
	}
	for path, text := range u.own {
		u.Write(path, text)
	}
	u.ckpt("install")
	u.Write("app.go", "package app\n")
	u.Git("add", ".")
	u.Git("commit", "-qm", "first")
	return u
}

func (u *upgrader) work() {
	u.ckpt("remember", "--critical", "Amounts are always in cents")
	u.ckpt("remember", "The walrus is fed at noon")
	for _, agent := range []string{"claude", "codex", "gemini"} {
		s := u.With("CKPT_ROUTE=" + agent).Session(agent)
		viaSettings(s, s.OnStart(harness.Startup))
		s.Do(synth.Prompt("Fix the rounding of refunds for the "+agent+"shop. "+installedRule+". Never wake the narwhal."), synth.Edit("app.go"))
		viaSettings(s, s.Do(synth.Say("Refunds now round half to even."), synth.EndTurn()).OnStop("Refunds now round half to even."))
		u.sessions = append(u.sessions, s)
	}
	u.ckpt("forget", "--line", "Never wake the narwhal")
	u.Write("draft.txt", "unsaved ledger draft\n")
	u.ckpt("save", "Before the vendor change", "--route", "claude")
	u.saved = gjson.Get(u.ckpt("list", "--json"), "0.id").Str
	u.Write("draft.txt", "second draft\n")
	viaSettings(u.sessions[0], u.sessions[0].OnCommand("git clean -fd"))
	expect.OK(u.T, os.Remove(u.Path("draft.txt")))
	// The new release has to find this without the transcript.
	expect.OK(u.T, os.Remove(u.sessions[2].Path))
	u.ckpt("recall", "refunds")
}

func (u *upgrader) wantAllWork() {
	u.T.Helper()
	for query, want := range map[string]string{"walrus": "fed at noon", "heron": "staging host", "vendor": "vendor change", "geminishop": "rounding", "codexshop": "rounding"} {
		testbed.Has(u.T, u.ckpt("recall", query), want)
	}
	testbed.Lacks(u.T, u.Exec("", u.program("ckpt"), "recall", "wake").Stdout, "narwhal")
	for _, s := range u.sessions[:2] {
		s.Do(synth.Prompt("Now round the credit notes, as ticket ACME-4711 says."), synth.Say("Credit notes round too."), synth.EndTurn())
		viaSettings(s, s.OnCompact())
		brief := viaSettings(s, s.Do(synth.Compact(3000)).OnStart(harness.Compact))
		testbed.Has(u.T, brief, installedRule, "Amounts are always in cents", "credit notes", "app.go")
		testbed.Lacks(u.T, brief, "narwhal", "ACME-4711")
	}
	next := u.With("CKPT_ROUTE=gemini").Session("claude")
	viaSettings(u.sessions[2], u.sessions[2].OnEnd(""))
	testbed.Has(u.T, viaSettings(next, next.OnStart(harness.Startup)), "geminishop", installedRule)

	list := gjson.Parse(u.ckpt("list", "--json"))
	for id, want := range map[string]string{u.saved: "unsaved ledger draft\n", list.Get(`#(trigger=="risky").id`).Str: "second draft\n"} {
		u.ckpt("rewind", id, "--yes")
		testbed.Has(u.T, u.Read("draft.txt"), want)
	}
	if refs := strings.Fields(u.Git("for-each-ref", "--format=%(refname)")); !slices.Equal(refs, []string{"refs/heads/main"}) {
		u.T.Errorf("the repository has the refs %q", refs)
	}
}
