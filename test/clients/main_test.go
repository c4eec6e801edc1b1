//go:build clients

// Package clients runs the real Claude Code, Codex, Gemini CLI, OpenCode and Copilot CLI against a scripted model.
//
//	npm ci --ignore-scripts --prefix test/clients
//	go test -tags clients ./test/clients
package clients

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ckpt/internal/testbed"
)

const isolatedVariable = "TESTBED_ISOLATED"

// isolated says that the tests have namespaces of their own: there is no network but loopback,
// no process is visible but theirs, and none outlives them.
var isolated = os.Getenv(isolatedVariable) != ""

func TestMain(m *testing.M) {
	if _, err := os.Stat(npmPath("@openai/codex")); err != nil {
		fmt.Fprintln(os.Stderr, "the clients are not installed: run npm ci --ignore-scripts --prefix test/clients")
		os.Exit(1)
	}
	if !isolated {
		if inNamespaces("true").Run() == nil {
			os.Exit(rerunIsolated())
		}
		fmt.Fprintln(os.Stderr, "cannot make namespaces: running with a dead-end proxy instead, and without background processes")
	}
	testbed.Main(m)
}

// inNamespaces keeps a shell as process 1, to reap orphans: a zombie would pass for a running client.
func inNamespaces(args ...string) *exec.Cmd {
	flags := []string{"--net", "--pid", "--mount-proc", "--fork", "--kill-child"}
	if os.Geteuid() != 0 {
		flags = append(flags, "--map-root-user")
	}
	const script = `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?`
	return exec.Command("unshare", slices.Concat(flags, []string{"sh", "-c", script, "sh"}, args)...)
}

func rerunIsolated() int {
	// The binaries are built inside, where no module can be fetched.
	fetch := exec.Command("go", "list", "-deps", "./cmd/...")
	fetch.Dir, fetch.Stderr = testbed.Root(), os.Stderr
	tests := inNamespaces(os.Args...)
	// Codex's sandbox can write all of /tmp, which a real home is not in.
	tests.Env = append(os.Environ(), isolatedVariable+"=1", "TMPDIR=/var/tmp")
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	if err := errors.Join(fetch.Run(), tests.Run()); err != nil {
		fmt.Fprintln(os.Stderr, "run the tests in namespaces:", err)
		return 1
	}
	return 0
}

// npmPath returns a path among the installed packages. TESTBED_NODE_MODULES names another folder of them.
func npmPath(name string) string {
	if dir := os.Getenv("TESTBED_NODE_MODULES"); dir != "" {
		return filepath.Join(dir, name)
	}
	return filepath.Join(testbed.Root(), "test", "clients", "node_modules", name)
}

// newHome returns a user with default settings: the store is in its usual place and, where
// strays can be ended, the watcher starts by itself.
func newHome(t *testing.T) *testbed.Home {
	t.Helper()
	h := testbed.NewHome(t)
	h.Env = slices.DeleteFunc(h.Env, func(entry string) bool {
		return strings.HasPrefix(entry, "CKPT_HOME=") || isolated && strings.HasPrefix(entry, "CKPT_WATCH_AUTOSTART=")
	})
	h.Env = append(h.Env, "LANG=C.UTF-8", "SHELL=/bin/bash", "TMPDIR="+filepath.Dir(h.Write(filepath.Join(h.Dir, "tmp", ".keep"), "")))
	t.Cleanup(func() { killStrays(t, h) })
	return h
}

// killStrays ends what a test's clients left behind, such as Codex's daemon and ckpt's watcher.
// It does nothing outside the namespaces.
func killStrays(t *testing.T, h *testbed.Home) {
	t.Helper()
	if !isolated {
		return
	}
	testbed.Eventually(t, "the test's processes have ended", func() bool {
		paths, _ := filepath.Glob("/proc/[0-9]*/environ")
		gone := true
		for _, path := range paths {
			env, _ := os.ReadFile(path)
			if bytes.Contains(env, []byte("HOME="+h.Dir+"\x00")) {
				pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
				kill(pid)
				gone = false
			}
		}
		return gone
	})
}

// kill sends SIGKILL to a process that may have ended already.
func kill(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill()
	}
}
