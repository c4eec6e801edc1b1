//go:build unix

package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
)

// unpack puts the scripts, and no programs, in a new folder.
func unpack(h *testbed.Home) string {
	dir := filepath.Join(h.Dir, "it's a $download")
	for _, name := range []string{"install.sh", "hooks/launch.sh", ".claude-plugin"} {
		h.Copy(filepath.Join(testbed.Root(), name), filepath.Join(dir, name))
	}
	return dir
}

// withTinySource makes dir a source tree whose programs print their arguments. The real one takes
// too long to build here; .ci/packages does that.
func withTinySource(h *testbed.Home, dir string) *testbed.Home {
	h.Write(dir+"/go.mod", "module ckpt\n")
	for _, name := range []string{"ckpt", "ckpt-hook", "ckpt-watch"} {
		h.Write(dir+"/cmd/"+name+"/main.go", `package main; import "os"; func main() { for _, a := range os.Args[1:] { os.Stdout.WriteString(a + " ") } }`)
	}
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	if err != nil {
		h.T.Fatal(err)
	}
	root, cache, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	// Telemetry would go on writing to the home after the test has ended.
	h.Write(h.Dir+"/.config/go/telemetry/mode", "off")
	return h.With("PATH="+root+"/bin:/usr/bin:/bin", "GOCACHE="+cache)
}

func runPluginHook(h *testbed.Home, root, event string) testbed.Result {
	command := gjson.Get(h.Read(filepath.Join(testbed.Root(), "hooks", "hooks.json")), "hooks."+event+".0.hooks.0.command").Str
	return h.With("CLAUDE_PLUGIN_ROOT="+root).Exec(`{"hook_event_name":"`+event+`"}`, "sh", "-c", command)
}

func TestInstallScriptInstallsAndUpgradesFromAnArchive(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	dir := unpack(h)
	h = h.With("PREFIX=../my tools")
	testbed.Has(t, h.Exec("", "sh", dir+"/install.sh").Stderr, "unpack the whole release archive")

	h.Copy(testbed.Bin, dir)
	h.Write(dir+"/man/ckpt.1", "manual")
	first := h.Exec("", "sh", dir+"/install.sh", "--agent", "claude")
	testbed.Has(t, first.Stdout, "wrote hooks", "to your PATH")
	testbed.Has(t, h.Read(h.Dir+"/my tools/share/man/man1/ckpt.1"), "manual")

	watcher := h.Command(h.Dir + "/my tools/bin/ckpt-watch")
	if err := watcher.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = watchlock.Stop(h.Paths().Run())
		_ = watcher.Wait()
	})
	testbed.Eventually(t, "the watcher runs", func() bool { return watchlock.Running(h.Paths().Run()) })
	testbed.Has(t, h.Exec("", "sh", dir+"/install.sh").Stdout, "up to date", "Restarted the watcher")
	testbed.Eventually(t, "the new watcher runs", func() bool { return watchlock.Running(h.Paths().Run()) })

	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	testbed.Has(t, compactViaSettings(h, "claude"), installedRule)
	if names := namesBelow(h.Dir + "/my tools/bin"); len(names) != 4 {
		t.Errorf("bin holds %v", names)
	}
}

func TestInstallScriptSaysWhyTheProgramsDoNotRun(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	dir := unpack(h)
	program := func(path, script string) {
		if err := os.Chmod(h.Write(path, "#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"ckpt", "ckpt-hook", "ckpt-watch"} {
		program(dir+"/"+name, "kill -KILL $$")
	}
	program(h.Dir+"/macos/uname", "echo Darwin")
	h = h.With("PATH=" + h.Dir + "/macos:/usr/bin:/bin")
	for quarantined, want := range map[string]string{"true": "Gatekeeper", "false": "get the archive for Darwin"} {
		program(h.Dir+"/macos/xattr", quarantined)
		testbed.Has(t, h.Exec("", "sh", dir+"/install.sh").Stderr, want)
	}
}

func TestAFailedBuildKeepsTheInstalledPrograms(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	dir := unpack(h)
	h = withTinySource(h, dir)
	testbed.Has(t, h.Exec("", "sh", dir+"/install.sh", "--agent", "codex").Stdout, "install --agent codex")
	h.Write(dir+"/cmd/ckpt-watch/main.go", "broken")
	testbed.Has(t, h.Exec("", "sh", dir+"/install.sh").Stderr, "nothing was installed")
	testbed.Has(t, h.Exec("", h.Dir+"/.local/bin/ckpt-watch", "still", "here").Stdout, "still here")
}

func TestThePluginWithoutProgramsOnlySaysSo(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	dir := unpack(h)
	start := runPluginHook(h, dir, "SessionStart")
	testbed.Has(t, gjson.Get(start.Stdout, "systemMessage").Str, "programs are missing")
	if stop := runPluginHook(h, dir, "Stop"); stop != (testbed.Result{}) || start.Code != 0 {
		t.Errorf("%+v, %+v", start, stop)
	}
	if gone := runPluginHook(h, dir+"/gone", "Stop"); gone.Code != 0 || gone.Stdout != "" {
		t.Errorf("without the launcher: %+v", gone)
	}
}

func TestThePluginBuildsItsProgramsInTheBackground(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	dir := unpack(h)
	h = withTinySource(h, dir)
	own := h.Dir + "/.local/state/ckpt-plugin"
	serve := func() string { return h.Exec("", "sh", dir+"/hooks/launch.sh", "mcp", "codex").Stdout }
	built := func(version string) func() bool {
		return func() bool {
			manifest, _ := os.ReadFile(own + "/built.json")
			_, err := os.Lstat(own + "/building")
			return strings.Contains(string(manifest), version) && err != nil
		}
	}
	testbed.Has(t, runPluginHook(h, dir, "SessionStart").Stdout, "being built")
	testbed.Has(t, serve(), "mcp --agent codex")
	testbed.Eventually(t, "the build has ended", built("ckpt"))
	testbed.Has(t, runPluginHook(h, dir, "Stop").Stdout, "--agent auto")

	// A killed build has left its lock, and the plugin has been upgraded.
	if err := os.Symlink("999999999", own+"/building"); err != nil {
		t.Fatal(err)
	}
	h.Write(dir+"/.claude-plugin/plugin.json", `{"version":"9.0.0"}`)
	testbed.Has(t, serve(), "mcp --agent codex")
	testbed.Eventually(t, "the new version is built", built("9.0.0"))
}
