package transcript_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

func start(t testing.TB, name string) (*synth.Session, *tt.Follower) {
	agent, err := agents.Named(name)
	expect.OK(t, err)
	return synth.New(name, t.TempDir(), "/proj"), tt.Follow(agent)
}

func forEachAgent(t *testing.T, test func(*testing.T, *synth.Session, *tt.Follower)) {
	t.Parallel()
	for _, name := range synth.Agents() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, follower := start(t, name)
			test(t, s, follower)
		})
	}
}

func prompts(follower *tt.Follower) []session.Event { return tt.Only(follower.Events, session.Prompt) }

func TestATranscriptMayComeLateAndGoEarly(t *testing.T) {
	forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
		follower.Sync(t, "")
		follower.Sync(t, s.Path)
		expect.OK(t, s.Write(nil))
		follower.Sync(t, s.Path)
		expect.OK(t, s.Append(synth.Prompt("Go")))
		if result := follower.Sync(t, s.Path); result.Bytes == 0 || result.Modified.IsZero() || result.Files[0] != s.Path {
			t.Errorf("result = %+v", result)
		}
		expect.OK(t, os.Remove(s.Path))
		follower.Sync(t, s.Path)
		tt.Expect(t, prompts(follower), "prompt: Go")
	})
}

func TestAHalfWrittenMessageIsRecordedOnce(t *testing.T) {
	forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
		lines := s.Lines(synth.Prompt("Go"), synth.Say("All done."), synth.EndTurn())
		half := bytes.Index(lines, []byte(`All done."`)) + len(`All done."`)
		expect.OK(t, s.Write(lines[:half]))
		if result := follower.Sync(t, s.Path); result.Behind || len(tt.Only(follower.Events, session.Prose)) != 0 {
			t.Errorf("half a line gave %+v and %q", result, tt.Describe(follower.Events))
		}
		expect.OK(t, s.Write(lines[half:]))
		follower.Sync(t, s.Path)
		tt.Expect(t, tt.Only(follower.Events, session.Prose), "prose: All done.")
	})
}

func TestARewrittenTranscriptIsReadAfresh(t *testing.T) {
	forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
		first := s.Lines(synth.Prompt("Use Redis"))
		whole := append(bytes.Clone(first), s.Lines(synth.Say("Yes."), synth.Prompt("Ship"))...)
		expect.OK(t, s.Write(whole))
		expect.OK(t, os.Chtimes(s.Path, time.Time{}, time.Now().Add(-time.Minute)))
		follower.Sync(t, s.Path)

		expect.OK(t, os.WriteFile(s.Path, bytes.ReplaceAll(whole, []byte("Redis"), []byte("MySQL")), 0o600))
		follower.Sync(t, s.Path)
		tt.Expect(t, prompts(follower)[:1], "prompt: Use MySQL")

		expect.OK(t, os.WriteFile(s.Path, first, 0o600))
		follower.Sync(t, s.Path)
		tt.Expect(t, prompts(follower), "prompt: Use Redis")
	})
}

func TestATranscriptThatLosesLinesGoesOnFromWhatItGave(t *testing.T) {
	for name, left := range map[string]func(start, end []byte) []byte{
		"its start": func(_, end []byte) []byte { return end },
		"its end":   func(start, _ []byte) []byte { return start },
		"all":       func(_, _ []byte) []byte { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
				start, end := s.Lines(synth.Prompt("Use Redis"), synth.Say("Yes.")), s.Lines(synth.Prompt("Ship"), synth.Say("Shipped."))
				expect.OK(t, s.Write(append(bytes.Clone(start), end...)))
				follower.Sync(t, s.Path)
				expect.OK(t, os.WriteFile(s.Path, left(start, end), 0o600))
				follower.Sync(t, s.Path)
				expect.OK(t, s.Write(s.Lines(synth.Prompt("Tag it"))))
				follower.Sync(t, s.Path)
				tt.Expect(t, prompts(follower), "prompt: Use Redis", "prompt: Ship", "prompt: Tag it")
			})
		})
	}
}

type panicking struct{ harness.Agent }

func (panicking) NewDecoder(harness.Source, []byte) harness.Decoder { panic("a fault in the decoder") }

func TestAPanicWhileDecodingReachesTheCaller(t *testing.T) {
	t.Parallel()
	s, follower := start(t, "claude")
	expect.OK(t, s.Generate(1, 2<<20))
	follower.Agent = panicking{follower.Agent}
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	follower.Sync(t, s.Path)
}

func TestIdentifyRefusesOtherFiles(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "# Notes\n", "{\n  \"name\": \"x\"\n}\n", `{"type":"user","id":1}` + "\n", "\x00\x01\xff", `{"projectHash":"0"}` + "\r{}\r"} {
		path := filepath.Join(t.TempDir(), "file")
		tt.Append(t, path, text)
		if _, err := transcript.Identify(path, agents.All()); err == nil || !strings.Contains(err.Error(), "not a transcript") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
