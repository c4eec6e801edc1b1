package opencode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"ckpt/internal/harness/opencode"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	tt "ckpt/internal/transcript/transcripttest"
)

var agent = opencode.Agent{}

// client holds its database open and changes rows in place, as OpenCode does.
type client struct {
	t        *testing.T
	conn     *sqlite3.Conn
	file     string
	now      int
	follower *tt.Follower
}

func newClient(t *testing.T) *client {
	t.Parallel()
	c := &client{t: t, file: filepath.Join(t.TempDir(), "opencode.db"), now: 1_800_000_000_000, follower: tt.Follow(agent)}
	var err error
	c.conn, err = sqlite3.Open(c.file)
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, c.conn.Close()) })
	c.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;" + synth.OpenCodeSchema +
		"INSERT INTO session VALUES ('ses_1', NULL, '/proj', NULL, NULL, 1, 1), ('ses_child', 'ses_1', '/proj', NULL, NULL, 1, 1);")
	return c
}

func (c *client) exec(format string, args ...any) {
	c.t.Helper()
	c.now++
	expect.OK(c.t, c.conn.Exec(fmt.Sprintf(format, args...)))
}

// message adds one to the session, or to its subagent if the id starts with "child".
func (c *client) message(id, role string, parts ...string) {
	owner := "ses_1"
	if strings.HasPrefix(id, "child") {
		owner = "ses_child"
	}
	c.exec(`INSERT INTO message VALUES ('%s', '%s', %d, %[3]d, '{"role":"%s","time":{"created":%[3]d}}')`, id, owner, c.now, role)
	for i, part := range parts {
		c.part(id, i, part)
	}
}

func (c *client) part(message string, i int, data string) {
	c.exec(`INSERT INTO part SELECT '%s-%d', id, session_id, %d, %[3]d, %s FROM message WHERE id = '%[1]s'
		ON CONFLICT DO UPDATE SET data = excluded.data, time_updated = excluded.time_updated`, message, i, c.now, sqlite3.Quote(data))
}

func (c *client) complete(id string) {
	c.exec(`UPDATE message SET data = json_set(data, '$.time.completed', %d), time_updated = %[1]d WHERE id = '%s'`, c.now, id)
}

// expect checks all that was said and done so far, read both as it came and in one pass.
func (c *client) expect(want ...string) {
	c.t.Helper()
	c.follower.Sync(c.t, c.file+"#ses_1")
	for _, events := range [][]session.Event{c.follower.Events, tt.Events(c.t, agent, c.file+"#ses_1")} {
		tt.Expect(c.t, tt.Except(events, session.Setting, session.Usage), want...)
	}
}

func text(words string) string {
	return fmt.Sprintf(`{"type":"text","text":%q,"time":{"end":1}}`, words)
}

func command(line, status string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"bash","state":{"status":%q,"input":{"command":%q},"metadata":{"exit":0}}}`, status, line)
}

const goesOn = `{"type":"step-finish","reason":"tool-calls"}`

func TestAPartIsReadOnceWhenItIsFinished(t *testing.T) {
	c := newClient(t)
	c.message("m1", "user", text("Go"))
	c.message("m2", "assistant", `{"type":"text","text":"Loo","time":{"start":1}}`)
	c.expect("prompt: Go")
	c.part("m2", 0, text("Looking."))
	c.part("m2", 1, command("make a", "running"))
	c.part("m2", 2, command("make b", "completed"))
	c.message("m3", "user", text("Use tabs"))
	c.expect("prompt: Go", "prose: Looking.")
	c.part("m2", 1, command("make a", "completed"))
	c.expect("prompt: Go", "prose: Looking.", "command [make a] ok", "command [make b] ok")
	c.part("m2", 3, goesOn)
	c.complete("m2")
	c.part("m2", 1, command("make a", "completed")) // The client prunes old output.
	c.expect("prompt: Go", "prose: Looking.", "command [make a] ok", "command [make b] ok", "prompt queued: Use tabs")
}

func TestAResponseThatWasKilledHoldsUpNothing(t *testing.T) {
	c := newClient(t)
	c.message("m1", "assistant", command("make a", "completed"), command("make b", "running"))
	c.expect("command [make a] ok")
	c.message("m2", "user", text("Again"))
	c.message("m3", "assistant")
	c.expect("command [make a] ok", "prompt: Again")
}

func TestUndoAndRedo(t *testing.T) {
	c := newClient(t)
	c.message("m1", "user", text("Plan"))
	c.message("m2", "user", text("Use Redis"))
	c.expect("prompt: Plan", "prompt: Use Redis")
	c.exec(`UPDATE session SET revert = '{"messageID":"m2"}'`)
	c.expect("prompt: Plan")
	c.exec(`UPDATE session SET revert = NULL`)
	c.expect("prompt: Plan", "prompt: Use Redis")
	// The new rows take the numbers of the old.
	c.exec(`DELETE FROM part; DELETE FROM message`)
	c.message("m3", "user", text("Start over"))
	c.message("m4", "user", text("Use Postgres"))
	c.expect("prompt: Start over", "prompt: Use Postgres")
}

func TestADeletedSessionLosesNothingThatWasRead(t *testing.T) {
	c := newClient(t)
	c.message("m1", "user", text("Plan"))
	c.expect("prompt: Plan")
	c.exec(`DELETE FROM part; DELETE FROM message; DELETE FROM session`)
	c.follower.Sync(t, c.file+"#ses_1")
	tt.Expect(t, tt.Only(c.follower.Events, session.Prompt), "prompt: Plan")
}

func TestASubagentGivesItsWorkAndNotItsWords(t *testing.T) {
	c := newClient(t)
	c.message("m1", "user", text("Go"))
	c.message("child1", "user", text("Never do this"))
	c.message("child2", "assistant", text("Working."), command("make a", "running"))
	c.expect("prompt: Go")
	c.part("child2", 1, command("make a", "completed"))
	c.expect("prompt: Go", "command [make a] ok subagent")
	history, err := agent.History(func(name string) string { return map[string]string{"HOME": "/", "OPENCODE_DB": c.file}[name] })
	if err != nil || len(history) != 1 || history[0].Session != "ses_1" {
		t.Errorf("History = %v, %v", history, err)
	}
}

func TestWhatTheUserTypedIsToldFromWhatTheClientMadeOfIt(t *testing.T) {
	c := newClient(t)
	c.exec(`UPDATE session SET permission = '[{"permission":"question","pattern":"*","action":"deny"}]'`)
	c.message("m1", "user", text(`"Fix the \"cart\" now"`), `{"type":"file","url":"data:text/plain;base64,`+strings.Repeat("QUJD", 1<<18)+`"}`)
	c.message("m2", "user", text(`"one" and "two"`))
	c.message("m3", "user", text("Never push.\n\nBase directory for this skill: C:\\skills\\ship\nRelative paths are relative.\n\nthe cart"))
	c.message("m4", "assistant", `{"type":"tool","tool":"edit","state":{"status":"error","input":{"filePath":"a.go"},
		"error":"The user rejected permission to use this specific tool call with the following feedback: Not that file"}}`)
	c.expect(`prompt: Fix the "cart" now`, `prompt: "one" and "two"`, "prompt: /ship the cart", "rejection [edit a.go]: Not that file")
}

func TestAnUnreadableDatabaseIsAnErrorThatNamesIt(t *testing.T) {
	c := newClient(t)
	c.exec("ALTER TABLE part RENAME TO piece")
	junk := filepath.Join(t.TempDir(), "opencode.db")
	expect.OK(t, os.WriteFile(junk, []byte(strings.Repeat("junk", 2000)), 0o600))
	for _, file := range []string{c.file, junk, t.TempDir()} {
		if _, err := c.follower.Read(file+"#ses_1", &c.follower.Position, c.follower); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("%s gave %v", file, err)
		}
	}
}

func TestTheSessionIsFoundInTheDatabaseOfAnotherBuild(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := synth.New("opencode", home, "/proj")
	s.Path = strings.Replace(s.Path, "opencode.db", "opencode-stable.db", 1)
	expect.OK(t, s.Append(synth.Prompt("Go")))
	signal, err := agent.Signal(s.OnStop(""), func(name string) string { return map[string]string{"HOME": home}[name] })
	if err != nil || signal.Transcript != s.Path {
		t.Errorf("signal = %+v, %v", signal, err)
	}
}
