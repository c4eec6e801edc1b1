package install

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/harness"
	"ckpt/internal/harness/claude"
	"ckpt/internal/harness/codex"
)

var update = flag.Bool("update", false, "rewrite hooks/hooks.json from the hooks that ckpt install writes")

func TestThePluginHasTheHooksThatInstallWrites(t *testing.T) {
	// The shell expands the variable. Codex would paste ${...} into the line unquoted.
	const command = `sh "$CLAUDE_PLUGIN_ROOT/hooks/launch.sh" hook` + posixGuard
	const path = "../../../hooks/hooks.json"
	file := claude.SiteIn("").Hooks
	for _, hook := range codex.SiteIn("", "").Hooks.Hooks {
		covers := func(own harness.Hook) bool {
			return own.Event == hook.Event && own.Timeout == hook.Timeout && slices.Contains(strings.Split(own.Matcher, "|"), hook.Matcher)
		}
		if !slices.ContainsFunc(file.Hooks, covers) {
			t.Errorf("the plugin lacks Codex's %+v", hook)
		}
	}
	events := map[string][]group{}
	for _, hook := range file.Hooks {
		events[hook.Event] = []group{definition(file, hook, handler{Type: "command", Command: command}, true).(group)}
	}
	want, _ := json.MarshalIndent(map[string]map[string][]group{file.Key: events}, "", "  ")
	if want = append(want, '\n'); *update {
		_ = os.WriteFile(path, want, 0o600)
	}
	have, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), string(have)); diff != "" {
		t.Errorf("%v\n%s\nrun: go test ./internal/cli/install -run Plugin -update", err, diff)
	}
}
