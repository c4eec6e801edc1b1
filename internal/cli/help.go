package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// workflowGroup holds the commands that scripts and agents call, and people seldom do.
const workflowGroup = "workflow"

// listWorkflowFlagsLast gives the flags for routes and parallel agents a section at the end of each
// command's help. A workflow command keeps them among the others.
func listWorkflowFlagsLast(root *cobra.Command) {
	usual := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		if cmd.GroupID == workflowGroup {
			return usual(cmd)
		}
		last := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
		for _, name := range []string{"route", "routes", "agent-type", "agent-id", "to"} {
			if flag := cmd.Flags().Lookup(name); flag != nil {
				shown := *flag
				last.AddFlag(&shown)
				// Only while the usage is printed: completion and the man pages leave out a hidden flag.
				flag.Hidden = true
				defer func() { flag.Hidden = false }()
			}
		}
		if err := usual(cmd); err != nil || !last.HasFlags() {
			return err
		}
		_, err := fmt.Fprint(cmd.OutOrStderr(), "\nFor routes and parallel agents:\n", last.FlagUsages())
		return err
	})
}
