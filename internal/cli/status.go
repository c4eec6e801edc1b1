package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/engine/status"
	"ckpt/internal/engine/workspace"
)

func statusCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the live sessions, how full they are, and what is saved",
		Long: "Show this repository's live sessions: the work of each, how near it is to compaction, its last checkpoint, what\n" +
			"triggers the next, and the tokens that ckpt has added to it.",
		Example:           "  ckpt status\n  ckpt status --all --json",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	app.jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, "show the sessions of every project")
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		status, err := status.Current(ws, *all)
		if err != nil {
			return err
		}
		return app.answer(status, func() { app.write(app.terminal().Status(status)) })
	})
	return cmd
}
