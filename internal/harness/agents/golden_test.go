package agents_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func forEachAgent(t *testing.T, test func(*testing.T, harness.Agent)) {
	t.Parallel()
	for _, agent := range agents.All() {
		t.Run(agent.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, agent)
		})
	}
}

func recorded(t testing.TB, agent harness.Agent, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join("testdata", agent.Name(), pattern))
	if len(paths) == 0 {
		t.Fatalf("no recordings match %s", pattern)
	}
	return paths
}

func readFile(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	expect.OK(t, err)
	return data
}

func checkGolden(t *testing.T, path string, lines []string) {
	if *update {
		expect.OK(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	}
	want := strings.Split(strings.TrimSuffix(string(readFile(t, path)), "\n"), "\n")
	if diff := cmp.Diff(want, lines); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

func environment(variables ...string) harness.Getenv {
	return func(name string) string {
		for _, variable := range variables {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}
}

func TestRecordedTranscripts(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		for _, path := range recorded(t, agent, "transcripts/*.json*") {
			if writer, err := transcript.Identify(path, agents.All()); err != nil || writer != agent {
				t.Errorf("Identify(%s) = %v, %v", path, writer, err)
			}
			checkGolden(t, strings.TrimSuffix(path, filepath.Ext(path))+".golden", tt.Describe(tt.Events(t, agent, path)))
		}
	})
}

func TestRecordedPayloads(t *testing.T) {
	moments := []string{"other", "start", "request", "command", "compact", "turn end", "end", "subagent start"}
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		var lines []string
		for _, path := range recorded(t, agent, "payloads/*.json") {
			s, err := agent.Signal(readFile(t, path), environment())
			expect.OK(t, err)
			if s.Session == "" || !strings.HasPrefix(s.Dir, "/home/dev/proj") || !strings.HasPrefix(filepath.Base(path), s.Event) {
				t.Errorf("%s: common fields are wrong in %+v", path, s)
			}
			line := filepath.Base(path) + ": " + moments[s.Moment]
			if s.Moment != harness.Other {
				line += fmt.Sprintf(" cause=%q transcript=%t subagent=%t model=%q window=%d command=%q last=%q unfinished=%t",
					s.Cause, s.Transcript != "", s.Subagent, s.Model, s.Window, s.Command, s.LastMessage, s.Unfinished)
			}
			reply := agent.Encode(s, harness.Reply{Context: "CONTEXT", Notice: "NOTICE"})
			lines = append(lines, strings.TrimSpace(line+" "+string(reply)))
		}
		checkGolden(t, filepath.Join("testdata", agent.Name(), "payloads.golden"), lines)
	})
}
