//go:build clients

package clients

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ckpt/internal/testbed"
)

// hungLimit only ends a client that hangs, and measures nothing.
const hungLimit = 2 * time.Minute

// client is one coding client, set up in a scratch home to talk to its own scripted model.
type client struct {
	// Home has the client's variables, which a user's shell would have too.
	*testbed.Home
	t     *testing.T
	name  string
	model *model
	// program starts the client. headlessArgs come before a prompt, and interactiveArgs open the terminal interface.
	program, headlessArgs, interactiveArgs []string
	// resumeArgs make the terminal interface continue the last conversation.
	resumeArgs []string
	// ready is on the screen once a prompt can be typed, and busy while the client works.
	ready, busy string
	// compactCommand compacts the conversation, after which the screen shows compacted.
	compactCommand, compacted string
	// clearCommand and quitCommand are set where they are not /clear and /quit.
	clearCommand, quitCommand string
	// fullContext is a context size at which the client compacts by itself.
	fullContext int
}

// newClient fills in what all clients share. Whatever else they ask of the network ends at the model, which refuses it.
func newClient(t *testing.T, h *testbed.Home, name string, d dialect) *client {
	m := newModel(t, d)
	return &client{t: t, name: name, model: m, Home: h.With("HTTPS_PROXY="+m.url, "NO_PROXY=127.0.0.1")}
}

// with returns the same client with more environment variables.
func (c *client) with(env ...string) *client {
	other := *c
	other.Home = c.With(env...)
	return &other
}

// withArgs returns the same client with more arguments for its sessions.
func (c *client) withArgs(args ...string) *client {
	other := *c
	other.headlessArgs = slices.Concat(c.headlessArgs[:len(c.headlessArgs)-1], args, c.headlessArgs[len(c.headlessArgs)-1:])
	other.interactiveArgs = slices.Concat(c.interactiveArgs, args)
	return &other
}

func (c *client) command(args ...string) *exec.Cmd {
	return c.Command(c.program[0], slices.Concat(c.program[1:], args)...)
}

// cli runs the client with the given arguments alone, which must succeed, and returns both its outputs.
func (c *client) cli(args ...string) string {
	c.t.Helper()
	cmd := c.command(args...)
	cmd.WaitDelay = time.Second
	defer time.AfterFunc(hungLimit, func() { _ = cmd.Process.Kill() }).Stop()
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s %q: %v\n%s", c.name, args, err, out)
	}
	return string(out)
}

// turn is the requests of one turn, in order: one for each step of its script.
type turn []request

func (t turn) first() request { return t[0] }
func (t turn) last() request  { return t[len(t)-1] }

// headless runs one turn in a process of its own, without a terminal.
func (c *client) headless(prompt string, steps ...step) turn {
	c.t.Helper()
	_, before := c.model.play(steps)
	out := c.cli(append(slices.Clone(c.headlessArgs), prompt)...)
	if !c.model.played() {
		c.t.Fatalf("%s ended before its script did:\n%s", c.name, out)
	}
	return c.model.received(forTurn, before)
}

func (c *client) homePath(name string) string { return filepath.Join(c.Dir, name) }

// nodePath finds Node.js, which a scratch home's PATH may not reach.
func nodePath(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// nativeProgram returns the one program for this platform that a pattern matches among the installed packages.
func nativeProgram(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(npmPath(pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", npmPath(pattern))
	}
	return paths[:1]
}
