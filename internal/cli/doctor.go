package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/cli/doctor"
)

func doctorCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that ckpt really works, and say what to do where it does not",
		Long: "Check the settings, the store, its key and quota, each agent's hooks, the watcher and the logs.\n" +
			"The exit status is 1 if a check fails, and 0 if there are only warnings.",
		Example: "  ckpt doctor\n  ckpt doctor --repair",
		Args:    arguments(0, 0),
	}
	app.jsonFlag(cmd)
	repair := cmd.Flags().Bool("repair", false, "rebuild the store's index where it is corrupt, and set damaged files aside")
	cmd.RunE = func(*cobra.Command, []string) error {
		options := doctor.Options{Dir: ".", Repair: *repair}
		var err error
		if options.Engine, err = app.options(); err != nil {
			return err
		}
		// With only CKPT_HOME set there are no agents to look at, but there is a store.
		options.Install, _ = app.installOptions()
		report := doctor.Examine(options)
		return app.verdict(report.OK, report, func() { app.printf("%s", report.Describe()) })
	}
	return cmd
}
