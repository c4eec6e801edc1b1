package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/engine/status"
	"ckpt/internal/engine/workspace"
)

func timelineCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "timeline [SESSION]",
		Short: "Chart a session's context over time, by default the latest",
		Long: "Chart the size of a session's context over time, with its checkpoints and compactions marked.\n" +
			sessionHelp,
		Example:           "  ckpt timeline\n  ckpt timeline 5f1c09ab --json",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeSessions,
	}
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		name, err := optionalSession(args)
		if err != nil {
			return err
		}
		timeline, err := status.Timeline(ws, name)
		if err != nil {
			return err
		}
		return app.answer(timeline, func() { app.write(app.terminal().Timeline(timeline)) })
	})
	return cmd
}
