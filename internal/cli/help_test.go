package cli_test

import (
	"strings"
	"testing"

	"ckpt/internal/cli"
)

func TestHelpLeadsWithDailyUse(t *testing.T) {
	t.Parallel()
	for command, inOrder := range map[string][]string{
		"":     {"Every day:", "  undo ", "Set-up:", "For scripts and agents:", "  init "},
		"show": {"\nFlags:", "--json", "For routes and parallel agents:", "--agent-id", "--route"},
		"save": {"\nFlags:", "--agent-id", "--json", "Global Flags:"},
	} {
		cmd, _, err := cli.Root(&cli.App{}).Find(strings.Fields(command))
		if err != nil {
			t.Fatal(err)
		}
		usage := cmd.UsageString()
		rest := usage
		for _, want := range inOrder {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("ckpt %s: %q is missing or out of order in:\n%s", command, want, usage)
			}
		}
		if flag := cmd.Flag("route"); flag != nil && (flag.Hidden || strings.Count(usage, "  --route ") != 1) {
			t.Errorf("ckpt %s: --route is left hidden, or is not listed once in:\n%s", command, usage)
		}
	}
}
