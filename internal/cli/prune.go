package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
)

func pruneCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Bring the store within its quota",
		Long: "Remove old checkpoints, with their snapshots and search text, until the store is within quota.max_size,\n" +
			"quota.max_age and quota.per_session. Space is taken from the largest project. Notes, pins, explicit saves,\n" +
			"each route's latest checkpoint and the last 14 days' points of undo always stay. This also runs by itself.",
		Example: "  ckpt prune --dry-run\n  CKPT_QUOTA_MAX_AGE=30d ckpt prune",
		Args:    arguments(0, 0),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would go and why, and remove nothing")
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		plan, err := upkeep.Prune(ws, *dryRun)
		if err != nil {
			return err
		}
		return app.answer(plan, func() { app.write(app.terminal().Pruning(plan, ws.Config.Quota, *dryRun)) })
	})
	return cmd
}
