//go:build clients

package clients

import (
	"testing"

	"ckpt/internal/testbed"
)

type newClientFunc func(*testing.T, *testbed.Home) *client

// forEachClient runs a test in parallel for the named clients, or for the three main ones, each in a new home.
func forEachClient(t *testing.T, test func(*testing.T, *client), names ...string) {
	t.Parallel()
	if len(names) == 0 {
		names = []string{"claude", "codex", "gemini"}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, clientNamed(t, newHome(t), name))
		})
	}
}

func clientNamed(t *testing.T, h *testbed.Home, name string) *client {
	t.Helper()
	return map[string]newClientFunc{
		"claude": newClaude, "codex": newCodex, "gemini": newGemini, "opencode": newOpenCode, "copilot": newCopilot,
	}[name](t, h)
}

// TestClientsForgetWithoutCkpt is the control for the tests of restoring.
func TestClientsForgetWithoutCkpt(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.open()
		term.work()
		testbed.Has(t, term.say("Thanks.").first().String(), rule, nextStep)
		term.compact()
		testbed.Lacks(t, term.say(goOn).first().String(), briefTitle, nextStep)
		term.clear(goOn)
		testbed.Lacks(t, term.say(goOn).first().String(), briefTitle, rule, nextStep)
	})
}
