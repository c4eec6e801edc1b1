package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/cli/install"
	"ckpt/internal/sys/watchlock"
)

func installCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add ckpt's hooks, MCP server and skills to the agents' settings",
		Long: "Add ckpt's hooks, MCP server and skills to the agents' settings, and keep all else in them as it is.\n" +
			"The tools that recall, list, load and save are allowed to run without asking.\n" +
			"Run it again after an upgrade, or after moving the programs or the store.",
		Example: "  ckpt install\n  ckpt install --agent codex --scope project --dry-run",
		Args:    arguments(0, 0),
	}
	flags := addSetupFlags(cmd, "each whose config folder or program exists")
	cmd.Flags().Bool("writer", false, "have a model write the briefs, which spends your quota (default: ask once in a terminal)")
	cmd.RunE = func(*cobra.Command, []string) error {
		options, plan, err := app.editSettings(flags, install.Install)
		if err != nil {
			return err
		}
		if len(plan.Sites) == 0 {
			app.printf("No agent was found. Run this again once one is installed, or name it: ckpt install --agent claude\n")
		}
		for _, site := range plan.Sites {
			app.printf("%s%s", site.Describe(flags.verb("wrote", "would write")), site.DescribeUse())
		}
		if err := app.chooseWriter(cmd, options.Paths, flags.dryRun, len(plan.Sites) > 0); err != nil || flags.dryRun {
			return err
		}
		// A watcher that is running may be of the version before.
		running, err := watchlock.Stop(options.Run())
		if err == nil && running {
			app.printf("Restarted the watcher.\n")
			err = watchlock.Start(options.Run(), "ckpt-watch", options.Flags(), app.Env)
		}
		if err == nil && len(plan.Sites) > 0 {
			app.printf("ckpt works in sessions started from now on. `ckpt doctor` checks that it does.\n")
		}
		return err
	}
	return cmd
}
