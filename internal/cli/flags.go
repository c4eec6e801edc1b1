package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"ckpt/config"
)

func (a *App) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "print JSON")
}

// routeFlag adds --route, which overrides the route setting.
func (a *App) routeFlag(cmd *cobra.Command) {
	a.settingFlag(cmd, "route", "CKPT_ROUTE", "the piece of work, by `name` (default: $CKPT_ROUTE, the configured one, or \"default\")")
	complete(cmd, "route", a.completeRoutes)
}

// agentFlags adds --agent-type and --agent-id, which tell parallel agents on one route apart.
func (a *App) agentFlags(cmd *cobra.Command) {
	a.settingFlag(cmd, "agent-type", "CKPT_AGENT_TYPE", "the `role` of a parallel agent, such as executor")
	a.settingFlag(cmd, "agent-id", "CKPT_AGENT_ID", "the `name` of a parallel agent, which keeps its own checkpoints")
}

func (a *App) settingFlag(cmd *cobra.Command, name, variable, usage string) {
	cmd.Flags().Func(name, usage, func(value string) error {
		a.overrides = append(a.overrides, variable+"="+value)
		return config.CheckName(value)
	})
}

// countFlag adds a flag that takes a number such as 50000 or 50k, and passes it to set.
func countFlag(cmd *cobra.Command, name, usage string, set func(int) error) {
	cmd.Flags().Func(name, usage, func(value string) error {
		count, err := config.ParseCount(value)
		if err != nil {
			return err
		}
		return set(count)
	})
}

// budgetFlag adds --budget. Its value is 0 unless it is given.
func budgetFlag(cmd *cobra.Command) *int {
	budget := new(int)
	countFlag(cmd, "budget", "the most `tokens` that the brief may take (default: restore.budget)", func(count int) error {
		*budget = count
		return config.CheckBudget(count)
	})
	return budget
}

// limitFlag adds --limit.
func limitFlag(cmd *cobra.Command, limit *int, usual int) {
	*limit = usual
	countFlag(cmd, "limit", "the most `entries` to print, or 0 for all (default "+strconv.Itoa(usual)+")", func(count int) error {
		*limit = count
		return nil
	})
}

// folderFlag adds a flag that all commands take. An empty value, which a script's unset variable
// gives, must not stand for the user's real store.
func folderFlag(root *cobra.Command, folder *string, name, usage string) {
	root.PersistentFlags().Func(name, usage, func(value string) error {
		if *folder = value; value == "" {
			return errors.New("name a folder, or leave the flag out")
		}
		return nil
	})
}
