package claude_test

import (
	"fmt"
	"math"
	"os"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/harness/claude"
)

// noVariables keeps the machine's own managed settings out.
func noVariables(name string) string {
	return map[string]string{"CLAUDE_CODE_MANAGED_SETTINGS_PATH": "testdata"}[name]
}

func TestGaugeReadsARecordedPayload(t *testing.T) {
	payload, err := os.ReadFile("testdata/statusLine.json")
	if err != nil {
		t.Fatal(err)
	}
	want := harness.Gauge{Session: "ca0b7b86-060e-486c-8cdf-dcd840f58bc2", Dir: "/home/dev/proj", Tokens: 360_050, CompactsAt: 367_000}
	if got := (claude.Agent{}).Gauge(payload, noVariables); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestGaugeFindsTheWindowThatTheClientCompactsIn(t *testing.T) {
	for _, c := range []struct {
		model                  string
		reported, window, want int
		fromPercent, tolerance int
	}{
		{"claude-opus-5-6", 1_000_000, 400_000, 367_000, 1, 0},
		{"claude-opus-4-6", 200_000, 200_000, 167_000, 1, 0},
		{"claude-haiku-4-5", 200_000, 200_000, 200_000, 1, 0},
		{"claude-opus-5-6", 1_000_000, 100_000, 67_000, 10, 0},
		{"claude-opus-5-6", 1_000_000, 1_000_000, 967_000, 3, 0},
		{"claude-opus-5-6", 1_000_000, 250_000, 217_000, 15, 10},
	} {
		for tokens := c.window * c.fromPercent / 100; tokens < c.want; tokens += 997 {
			payload := fmt.Sprintf(`{"model":{"id":%q},"context_window":{"context_window_size":%d,"used_percentage":%.0f,"current_usage":{"input_tokens":%d}}}`,
				c.model, c.reported, math.Round(100*float64(tokens)/float64(c.window)), tokens)
			got := claude.Agent{}.Gauge([]byte(payload), noVariables).CompactsAt
			if 100*max(got-c.want, c.want-got) > c.tolerance*c.want {
				t.Errorf("%s: got %d, want %d", payload, got, c.want)
				break
			}
		}
	}
}
