//go:build clients

package clients

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	pollInterval = 100 * time.Millisecond
	// restPolls is how many looks in a row must find the screen unchanged before the next key is sent.
	restPolls = 4
)

var terminals atomic.Int64

// terminal is a client's interactive interface, run in a tmux server of its own.
type terminal struct {
	*client
	socket string
}

// open starts the client as a person does, and waits for its prompt.
func (c *client) open() *terminal {
	c.t.Helper()
	// The socket's path is relative, since its length is limited.
	term := &terminal{c, fmt.Sprintf("tmux-%d", terminals.Add(1))}
	term.tmux(slices.Concat(
		[]string{"set-option", "-g", "remain-on-exit", "on", ";", "new-session", "-d", "-x", "140", "-y", "100", "-c", c.Project, "--"},
		c.program, c.interactiveArgs)...)
	c.t.Cleanup(func() { term.tmux("kill-server") })
	term.waitForRest(c.ready)
	return term
}

func (t *terminal) tmux(args ...string) string {
	t.t.Helper()
	result := t.In(t.Dir).Exec("", "tmux", append([]string{"-u", "-f", "/dev/null", "-S", t.socket}, args...)...)
	if result.Code != 0 {
		t.t.Fatalf("tmux %q: %s", args, result.Stderr)
	}
	return result.Stdout
}

// screen returns what the user sees, with one space between words however the client wrapped them.
func (t *terminal) screen() string {
	return strings.Join(strings.Fields(strings.ReplaceAll(t.tmux("capture-pane", "-p"), "┃", " ")), " ")
}

func (t *terminal) ended() bool {
	return strings.TrimSpace(t.tmux("display-message", "-p", "#{pane_dead}")) == "1"
}

func (t *terminal) waitUntil(what string, done func(screen string) bool) {
	t.t.Helper()
	for limit := time.Now().Add(hungLimit); ; time.Sleep(pollInterval) {
		ended, screen := t.ended(), t.screen()
		if done(screen) {
			return
		}
		if ended || time.Now().After(limit) {
			t.t.Fatalf("%s: gave up waiting until %s:\n%s", t.name, what, t.tmux("capture-pane", "-p"))
		}
	}
}

// waitForRest waits until the screen shows text, the client is not busy, and nothing moves.
func (t *terminal) waitForRest(text string) {
	t.t.Helper()
	last, same := "", 0
	t.waitUntil(fmt.Sprintf("the screen rests and shows %q", text), func(screen string) bool {
		if same++; screen != last || !strings.Contains(screen, text) || strings.Contains(screen, t.busy) {
			last, same = screen, 0
		}
		return same >= restPolls
	})
}

// enter types a line and submits it. A client takes an Enter that follows other keys at once for part of a paste.
func (t *terminal) enter(line string) {
	t.t.Helper()
	t.tmux("send-keys", "-l", "--", line)
	t.waitForRest(line)
	t.tmux("send-keys", "Enter")
}

// say runs one turn to its end.
func (t *terminal) say(prompt string, steps ...step) turn {
	t.t.Helper()
	closing, before := t.model.play(steps)
	t.enter(prompt)
	t.waitUntil("the script is played", func(string) bool { return t.model.played() })
	if closing != "" {
		t.waitForRest(closing)
	}
	return t.model.received(forTurn, before)
}

func (t *terminal) compact() {
	t.t.Helper()
	_, before := t.model.play(nil)
	t.enter(t.compactCommand)
	t.waitUntil("a summary is asked for", func(string) bool { return len(t.model.received(forSummary, before)) > 0 })
	t.waitForRest(t.compacted)
}

// clear starts a new conversation, and waits until some text of the old one has left the screen.
func (t *terminal) clear(old string) {
	t.t.Helper()
	t.enter(cmp.Or(t.clearCommand, "/clear"))
	t.waitUntil("the screen is cleared", func(screen string) bool { return !strings.Contains(screen, old) })
	t.waitForRest("")
}

func (t *terminal) quit() {
	t.t.Helper()
	t.enter(cmp.Or(t.quitCommand, "/quit"))
	t.waitUntil("it has quit", func(string) bool { return t.ended() })
}

// kill ends the client as kill -9 does.
func (t *terminal) kill() {
	t.t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(t.tmux("display-message", "-p", "#{pane_pid}")))
	if err != nil {
		t.t.Fatal(err)
	}
	kill(pid)
	t.waitUntil("it has died", func(string) bool { return t.ended() })
}
