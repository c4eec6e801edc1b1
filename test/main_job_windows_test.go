package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// The user has the default folders, the system's keychain, and a watcher and an MCP server that run throughout.
func TestWindowsMainJob(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	bin := filepath.Join(h.Dir, "My Tools", "it's $x #1 100% é")
	h = h.With("CKPT_HOME=", "CKPT_WATCH_AUTOSTART=", "LOCALAPPDATA="+filepath.Join(bin, "data"))
	h.Copy(testbed.Bin, bin)
	t.Cleanup(func() { _, _ = watchlock.Stop(h.Paths().Run()) })
	ckpt := filepath.Join(bin, "ckpt.exe")
	testbed.Has(t, h.Exec("", ckpt, "install", "--agent", "claude").Stdout, "wrote hooks")

	s := h.Session("claude")
	viaSettings(s, s.OnStart(harness.Startup))
	s.Do(synth.Prompt("Fix the rounding of refunds. "+installedRule+"."), synth.Edit(`ledger\round.go`), synth.Usage(50_000))
	wantSaved(t, h, "interval@50000")
	h.Write("THOUGHTS.md", "Decision: round half to even\r\n")
	wantSaved(t, h, "interval@50000", "thoughts@50000")
	compact := func() string {
		viaSettings(s, s.OnCompact())
		return viaSettings(s, s.Do(synth.Compact(3000)).OnStart(harness.Compact))
	}
	testbed.Has(t, compact(), installedRule, "round half to even", "ledger/round.go")

	entry := gjson.Get(h.Read(filepath.Join(h.Dir, ".claude.json")), "mcpServers.ckpt")
	server := h.MCPWith(h.Command(entry.Get("command").Str, texts(entry.Get("args"))...))
	server.Call("remember", `{"text":"The staging host is called heron"}`)
	for _, conversion := range []string{"encrypt", "decrypt"} {
		testbed.Has(t, server.Call("recall", `{"query":"heron"}`), "staging host")
		h.Ckpt(conversion)
		if readable := strings.Contains(h.StoreBytes(), "heron"); readable != (conversion == "decrypt") {
			t.Errorf("after %s the store is readable: %v", conversion, readable)
		}
		testbed.Has(t, compact(), installedRule)
		testbed.Has(t, h.Ckpt("recall", "refunds"), "Fix the rounding")
	}
	testbed.Has(t, server.Call("recall", `{"query":"heron"}`), "staging host")
	testbed.Has(t, h.Ckpt("doctor"), "last seen")

	// A damaged index is replaced although the watcher and the server have used it.
	h.Write(filepath.Join(h.Paths().Store, "plain.store", "index.db-count"), "999999\n")
	testbed.Has(t, h.Ckpt("show"), installedRule)
	h.Ckpt("uninstall", "--purge", "--yes")
	if left := namesBelow(h.Paths().Store); len(left) > 1 {
		t.Errorf("the purge left %q", left)
	}
}

func TestWindowsEveryAgent(t *testing.T) {
	for _, agent := range synth.AllAgents() {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			h.Ckpt("install", "--agent", agent)
			s := h.Session(agent)
			s.Start(harness.Startup)
			s.Turn("Fix the rounding of refunds. "+installedRule+".", "Reading the code.", synth.Edit(`ledger\round.go`))
			testbed.Has(t, s.Compact(), installedRule, "ledger/round.go")
			testbed.Has(t, h.Ckpt("uninstall"), "removed hooks")
		})
	}
}

func TestWindowsUndo(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("config", "core.autocrlf", "true")
	h.Write(`src\app.go`, "package app\r\n")
	h.Git("add", ".")
	h.Git("commit", "-qm", "first")
	files := map[string]string{`src\app.go`: "package app\r\n// edited\n", `src\new é\draft.txt`: "unsaved draft\r\n"}
	for name, content := range files {
		h.Write(name, content)
	}
	s := h.Session("claude")
	s.Turn("Tidy up.", "Looking.")
	for command, run := range map[string]func(){
		`cd ` + h.Project + `\; git reset --hard; git clean -fd`: func() { h.Git("reset", "--hard"); h.Git("clean", "-fd") },
		`Remove-Item -Recurse -Force ` + h.Project + `\src`:      func() { expect.OK(t, os.RemoveAll(h.Path("src"))) },
	} {
		notice := s.Hook(s.Payload("PreToolUse", `"tool_name":"PowerShell"`, fmt.Sprintf(`"tool_input":{"command":%q}`, command))).Notice
		testbed.Has(t, notice+h.Failures(), "ckpt undo")
		run()
		h.Ckpt("undo", "--yes")
		for name, content := range files {
			if got := h.Read(name); got != content {
				t.Errorf("after %s, %s holds %q", command, name, got)
			}
		}
		files[`src\app.go`] += "// again\n"
		h.Write(`src\app.go`, files[`src\app.go`])
	}
	testbed.Lacks(t, h.Git("for-each-ref"), "ckpt")
}

func TestWindowsProjectIdentity(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("commit", "-qm", "first", "--allow-empty")
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Fix the rounding of refunds. "+installedRule+".", "Reading the code.")
	s.End("")
	for _, spelling := range []string{strings.ToLower(h.Project), filepath.ToSlash(h.Project)} {
		other := h.In(spelling).Session("claude")
		testbed.Has(t, other.Start(harness.Startup), installedRule)
		other.End("")
	}
	moved := h.In(filepath.Join(h.Dir, "moved"))
	expect.OK(t, os.Rename(h.Project, moved.Project))
	testbed.Has(t, moved.Ckpt("show"), installedRule)
	h.Write("README.md", "Another project.\n")
	h.Git("init", "--quiet")
	testbed.Lacks(t, h.Session("claude").Start(harness.Startup), installedRule)
}

func TestWindowsWorkDoneWhileOffStaysOut(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("codex")
	s.Start(harness.Startup)
	turnNow(s, "Fix the rounding of refunds.", "Reading the code.")
	optOut := h.Write(".ckpt.yaml", "disable: true\r\n")
	turnNow(s, "Never feed the walrus.", "Understood.")
	expect.OK(t, os.Remove(optOut))
	s.Start(harness.Resume)
	turnNow(s, "Now round the credit notes.", "Rounding them.")
	testbed.Has(t, s.Compact(), "credit notes")
	testbed.Lacks(t, h.StoreBytes(), "walrus")
}

// npm installs a client as a batch file.
func TestWindowsWriter(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	script := h.Write(filepath.Join(h.Dir, "My Tools", "writer.cmd"),
		"@echo off\r\necho ## Goal\r\necho - Tax on invoices\r\necho ## Decisions\r\necho - Levy is computed per line\r\n")
	h.Configure(fmt.Sprintf("writer:\n  command: [%q]\n", script))
	h.Session("claude").Turn("Add tax to the invoices.", "Reading the code.")
	testbed.Has(t, h.Ckpt("show", "--write"), "Levy is computed per line")
}
