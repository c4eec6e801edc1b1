package transcript_test

import (
	"bytes"
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	tt "ckpt/internal/transcript/transcripttest"
	"ckpt/templates/skills"
)

func TestAHugeToolResultCostsLittleMemory(t *testing.T) {
	const megabytes = 100
	s, follower := start(t, "claude")
	lines := s.Lines(synth.Prompt("Before"), synth.Run("make", "first\nMIDDLE\nlast", 1), synth.Prompt("After"))
	head, rest, _ := bytes.Cut(lines, []byte("MIDDLE"))
	const line = `a line of \"output\" that goes on and on and on and on and on it\n`
	megabyte := bytes.Repeat([]byte(line), 1<<20/len(line))
	expect.OK(t, s.Write(head))
	for range megabytes {
		expect.OK(t, s.Write(megabyte))
	}
	expect.OK(t, s.Write(rest))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	follower.Sync(t, s.Path)
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 10 {
		t.Errorf("allocated %d MB", allocated)
	}
	tt.Expect(t, prompts(follower), "prompt: Before", "prompt: After")
	command := tt.Only(follower.Events, session.Command)[0]
	if command.Outcome != session.Failed || len(command.Text) > 4200 || !strings.HasPrefix(command.Text, "first\n") || !strings.HasSuffix(command.Text, "\nlast") {
		t.Errorf("command = %+v", command)
	}
	if result := follower.Sync(t, s.Path); result.Bytes != 0 {
		t.Errorf("read %d bytes again", result.Bytes)
	}
}

func TestAHugePromptKeepsBothEnds(t *testing.T) {
	forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
		paste := strings.Repeat("a pasted log line\n", 60_000)
		expect.OK(t, s.Append(synth.Prompt("Read this.\n"+paste+"Never push."), synth.Run("cat > big <<E\n"+paste+"E\ngo test", "FAIL", 1)))
		follower.Sync(t, s.Path)
		events := tt.Only(follower.Events, session.Prompt, session.Command)
		if len(events) != 2 || !strings.HasPrefix(events[0].Text, "Read this.") || !strings.HasSuffix(events[0].Text, "Never push.") ||
			!strings.HasSuffix(events[1].Subject, "go test") || len(events[1].Subject) > 9000 {
			t.Errorf("events = %.200q", tt.Describe(events))
		}
	})
}

// key is made up, and put together so that no scanner takes this file for a leak.
var key = "ghp_" + strings.Repeat("Zq7Lw2", 6)

func checkNoSecret(t *testing.T, follower *tt.Follower) {
	t.Helper()
	position, err := json.Marshal(follower.Position)
	expect.OK(t, err)
	for _, text := range append(tt.Describe(follower.Events), string(position)) {
		if i := strings.Index(text, "Zq7L"); i >= 0 {
			t.Fatalf("a secret is left in %.80q", text[max(i-40, 0):])
		}
	}
}

func TestNoSecretSurvivesInAnEventOrAPosition(t *testing.T) {
	forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
		lines := s.Lines(synth.Prompt("Use "+key), synth.Say(key), synth.Ask(key, key), synth.Edit(key), synth.Run("login "+key, key, 0), synth.Compact(10))
		for line := range bytes.Lines(lines) {
			expect.OK(t, s.Write(line))
			follower.Sync(t, s.Path)
			checkNoSecret(t, follower)
		}
		tt.Expect(t, tt.Only(follower.Events, session.Command), "command [login [redacted]] ok: [redacted]")
	})
}

func TestNoSecretSurvivesACut(t *testing.T) {
	t.Parallel()
	body := strings.Repeat(strings.Repeat("Zq7Lw2", 10)+"\n", 12_000)
	texts := []string{
		"<PRIVATE>" + body + "</PRIVATE> end",
		strings.Repeat("filler\n", 100_000) + "<private>" + body + "</private> end",
		"-----BEGIN RSA PRIVATE" + " KEY-----\n" + body + "-----END RSA PRIVATE KEY-----\nend",
	}
	// With nothing but keys in the text, every cut falls in one at some offset.
	for offset := 0; offset < len(key); offset += 13 {
		pad := strings.Repeat(" ", offset)
		texts = append(texts, "start"+pad+strings.Repeat(" "+key, 200)+pad+" end", "start"+pad+strings.Repeat(" "+key, 14_000)+pad+" end")
	}
	s, follower := start(t, "claude")
	for _, text := range texts {
		expect.OK(t, s.Append(synth.Prompt(text), synth.Run("env", text, 0)))
	}
	follower.Sync(t, s.Path)
	checkNoSecret(t, follower)
	if got := len(tt.Only(follower.Events, session.Prompt, session.Command)); got != 2*len(texts) {
		t.Errorf("%d events", got)
	}
}

func TestCallingASkillOfCkptIsNoRequest(t *testing.T) {
	folders, _ := skills.Files.ReadDir(".")
	for _, folder := range folders {
		s, follower := start(t, "codex")
		name := folder.Name()
		expect.OK(t, s.Append(synth.Prompt("$"+name), synth.Prompt("/ckpt:"+name+" words\nThen fix it."), synth.Prompt("/"+name+"-all words")))
		follower.Sync(t, s.Path)
		tt.Expect(t, prompts(follower), "prompt", "prompt: Then fix it.", "prompt: /"+name+"-all words")
	}
}
