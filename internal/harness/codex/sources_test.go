package codex_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"ckpt/internal/harness/codex"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	tt "ckpt/internal/transcript/transcripttest"
)

var agent codex.Agent

// home copies a recorded home and returns it with its rollouts, oldest first.
func home(t *testing.T, mode string) (string, []string) {
	dir := t.TempDir()
	expect.OK(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", mode))))
	rollouts, _ := filepath.Glob(filepath.Join(dir, "sessions", "*", "*", "*", "*"))
	return dir, rollouts
}

// The rollouts of the paginated home.
const (
	original = iota
	subagent
	rewound
	forked
)

func move(t *testing.T, path, dir string) string {
	expect.OK(t, os.MkdirAll(dir, 0o700))
	moved := filepath.Join(dir, filepath.Base(path))
	expect.OK(t, os.Rename(path, moved))
	return moved
}

func compress(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	expect.OK(t, err)
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	expect.OK(t, err)
	expect.OK(t, os.WriteFile(path+".zst", encoder.EncodeAll(data, nil), 0o600))
	expect.OK(t, os.Remove(path))
}

// story keeps the prompts and the edits, which show which files were read and in what order.
func story(events []session.Event) []session.Event {
	return tt.Only(events, session.Prompt, session.Edit)
}

func afterDelegation(more ...string) []string {
	return append([]string{
		"prompt: Fix the failing test.", "edit [/home/dev/proj/NOTES.md]", "edit [/home/dev/proj/calc.py]", "edit [/home/dev/proj/HERE.md]",
		"prompt: Delegate the notes.", "edit [/home/dev/proj/KID.md] subagent",
	}, more...)
}

func TestARewindContinuesInANewFile(t *testing.T) {
	t.Parallel()
	_, rollouts := home(t, "paginated")
	follower := tt.Follow(agent)
	follower.Sync(t, rollouts[original])
	tt.Expect(t, story(follower.Events), afterDelegation("prompt: Use Redis.")...)
	result := follower.Sync(t, rollouts[rewound])
	tt.Expect(t, story(follower.Events), afterDelegation("prompt: Use Postgres.")...)
	if result.Files[0] != rollouts[rewound] || slices.Contains(result.Files, rollouts[original]) {
		t.Errorf("files that can grow = %v", result.Files)
	}
	if result = follower.Sync(t, rollouts[rewound]); result.Bytes != 0 || follower.Restarts != 1 {
		t.Errorf("read %d bytes again, with %d restarts", result.Bytes, follower.Restarts)
	}
}

func TestAForkFindsItsBasesWhereverTheyHaveGone(t *testing.T) {
	t.Parallel()
	dir, rollouts := home(t, "paginated")
	compress(t, move(t, rollouts[original], filepath.Join(dir, "archived_sessions")))
	compress(t, rollouts[subagent])
	move(t, rollouts[rewound], filepath.Join(dir, "sessions", "2026", "12", "01"))
	events := tt.Events(t, agent, rollouts[forked])
	tt.Expect(t, story(events), afterDelegation("prompt: Use Postgres.", "prompt: Try a fork.")...)
	if !slices.ContainsFunc(events, func(e session.Event) bool { return e.Parent != "" && strings.Contains(rollouts[original], e.Parent) }) {
		t.Error("no event names the parent")
	}
}

func TestAForkOutlivesItsBase(t *testing.T) {
	t.Parallel()
	_, rollouts := home(t, "paginated")
	expect.OK(t, os.Remove(rollouts[original]))
	tt.Expect(t, story(tt.Events(t, agent, rollouts[forked])), "prompt: Use Postgres.", "prompt: Try a fork.")
}

func TestArchivingInMidLineNeitherRepeatsNorSkips(t *testing.T) {
	t.Parallel()
	dir, rollouts := home(t, "paginated")
	path := rollouts[original]
	want := tt.Describe(tt.Events(t, agent, path))
	data, err := os.ReadFile(path)
	expect.OK(t, err)
	third := len(data) / 3
	expect.OK(t, os.Truncate(path, int64(third)))

	follower := tt.Follow(agent)
	follower.Sync(t, path)
	archived := move(t, path, filepath.Join(dir, "archived_sessions"))
	tt.Append(t, archived, string(data[third:2*third]))
	follower.Sync(t, path)
	move(t, archived, filepath.Dir(path))
	tt.Append(t, path, string(data[2*third:]))
	compress(t, path)
	follower.Sync(t, archived)
	tt.Expect(t, follower.Events, want...)
	if follower.Restarts != 0 {
		t.Errorf("%d restarts", follower.Restarts)
	}
}

func TestLegacyHistoryCountsNoCopy(t *testing.T) {
	t.Parallel()
	_, rollouts := home(t, "legacy")
	events := tt.Events(t, agent, rollouts[len(rollouts)-1])
	tt.Expect(t, story(events), afterDelegation("prompt: Use Redis.", "prompt: Use Postgres.", "prompt: Try a fork.")...)
	commands := tt.Only(events, session.Command)
	for i := range commands {
		commands[i].Text, _, _ = strings.Cut(commands[i].Text, "\n")
	}
	tt.Expect(t, commands, "command [python3 -B test_calc.py] failed: Traceback (most recent call last):",
		`command [echo "two"] ok: two`, "command [echo kid] ok subagent: kid")
}

func TestASubagentsFileIsAwaitedOnlyForAWhile(t *testing.T) {
	t.Parallel()
	for late, want := range map[time.Duration][]string{time.Minute: {"edit [/home/dev/proj/KID.md] subagent"}, time.Hour: nil} {
		_, rollouts := home(t, "paginated")
		aside := move(t, rollouts[subagent], t.TempDir())
		modified := story(tt.Events(t, agent, rollouts[original]))[0].At.Add(late)
		expect.OK(t, os.Chtimes(rollouts[original], modified, modified))
		follower := tt.Follow(agent)
		follower.Sync(t, rollouts[original])
		follower.Events = nil
		move(t, aside, filepath.Dir(rollouts[subagent]))
		follower.Sync(t, rollouts[original])
		tt.Expect(t, story(follower.Events), want...)
	}
}

func TestHistoryListsEachThreadOnceAndNoSubagent(t *testing.T) {
	t.Parallel()
	dir, rollouts := home(t, "paginated")
	archived := move(t, rollouts[forked], filepath.Join(dir, "archived_sessions"))
	compress(t, archived)
	got, err := agent.History(func(string) string { return dir })
	if err != nil || len(got) != 2 || got[0].Path != rollouts[rewound] || got[1].Path != archived+".zst" {
		t.Errorf("History = %v, %v", got, err)
	}
}
