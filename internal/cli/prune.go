package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ckpt/config"
	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/sys/wording"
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
		return app.answer(plan, func() { app.printPruning(plan, ws.Config.Quota, *dryRun) })
	})
	return cmd
}

func (a *App) printPruning(plan policy.Pruning, quota config.Quota, dryRun bool) {
	why := map[policy.Limit]string{
		policy.AgeLimit:     fmt.Sprintf("older than %g days (quota.max_age)", quota.MaxAge.Hours()/24),
		policy.SessionLimit: fmt.Sprintf("its session has more than %d (quota.per_session)", quota.PerSession),
		policy.SizeLimit:    fmt.Sprintf("the store is over %s (quota.max_size)", wording.Bytes(int64(quota.MaxSize))),
	}
	var rows [][]string
	for _, pruned := range plan.Checkpoints {
		rows = append(rows, []string{"checkpoint", pruned.ID, a.age(pruned.Created), why[pruned.Limit]})
	}
	for _, pruned := range plan.Sessions {
		what := "search text"
		if pruned.Whole {
			what = "session"
		}
		rows = append(rows, []string{what, pruned.ID, a.age(pruned.Active), why[pruned.Limit]})
	}
	verb := "Removed"
	if dryRun {
		verb = "Would remove"
		a.printTable(rows)
	}
	if len(rows) == 0 {
		a.printf("Nothing to prune.\n")
	} else {
		a.printf("%s %s and the text of %s, about %s.\n", verb, wording.Count(len(plan.Checkpoints), "checkpoint"), wording.Count(len(plan.Sessions), "session"), wording.Bytes(plan.Freed))
	}
	if plan.Over > 0 {
		a.printf("What is protected is still %s over quota.max_size. Raise the limit, or remove some with `ckpt forget`.\n", wording.Bytes(plan.Over))
	}
}
