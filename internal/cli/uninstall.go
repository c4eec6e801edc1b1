package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ckpt/internal/cli/install"
	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/watchlock"
)

func uninstallCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove ckpt from the agents' settings",
		Long: "Remove ckpt's hooks, MCP server, allowed tools and skills from the agents' settings, and nothing else.\n" +
			"The programs and your config.yaml stay, and without --purge so does the store.",
		Example: "  ckpt uninstall --agent gemini\n  ckpt uninstall --purge --dry-run",
		Args:    arguments(0, 0),
	}
	flags := addSetupFlags(cmd, "all")
	purge := cmd.Flags().Bool("purge", false, "also delete all checkpoints, notes and code snapshots, of every project")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask before --purge")
	cmd.RunE = func(*cobra.Command, []string) error {
		planner := install.Uninstall
		if *purge {
			planner = func(options install.Options) (*install.Plan, error) {
				plan, err := install.UninstallToPurge(options)
				if err == nil && !*yes && !flags.dryRun {
					err = app.confirmChange("Delete for good the checkpoints, notes and code snapshots of all projects, in " + options.Store)
				}
				return plan, err
			}
		}
		options, plan, err := app.editSettings(flags, planner)
		if err != nil {
			return err
		}
		found := false
		for _, site := range plan.Sites {
			if len(site.Changes)+len(site.Notes) > 0 {
				found = true
				app.printf("%s", site.Describe(flags.verb("removed", "would remove")))
			}
		}
		if !found {
			app.printf("ckpt is not in these %s settings.\n", flags.scope)
		}
		if !flags.dryRun {
			// The hook of an agent that still has ckpt starts another watcher.
			_, err = watchlock.Stop(options.Run())
		}
		switch {
		case err != nil:
			return err
		case *purge:
			return app.purge(flags.dryRun)
		case found:
			app.printf("Checkpoints and notes stay in %s. `ckpt uninstall --purge` deletes them.\n", options.Store)
		}
		return nil
	}
	return cmd
}

func (a *App) purge(dryRun bool) error {
	options, err := a.options()
	if err != nil {
		return err
	}
	if dryRun {
		a.printf("Would delete the store in %s and its code snapshots.\n", options.Paths.Store)
		return nil
	}
	ws, err := workspace.New(options, "")
	if err == nil {
		err = upkeep.Purge(ws)
	}
	if err != nil {
		return fmt.Errorf("purge: %w", err)
	}
	a.printf("Deleted the store in %s and its code snapshots.\n", options.Paths.Store)
	return nil
}
