package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ckpt/internal/engine"
)

func undoCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Bring back what the last destructive command took",
		Long: "Bring back what an agent's last destructive command took, in the work tree where it ran, and leave later\n" +
			"edits alone. It shows what it will change and what it cannot restore, and asks. Run it again for the\n" +
			"command before. With an ID, it takes the command that followed that checkpoint.",
		Example:           "  ckpt undo\n  ckpt undo --yes",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeCheckpoints,
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	dryRun := cmd.Flags().Bool("dry-run", false, "only show what would change")
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(e *engine.Engine, args []string) error {
		id, err := optionalID(args)
		if err != nil {
			return err
		}
		var u engine.Undoing
		switch {
		case *dryRun:
			u, err = e.PlanUndo(id)
		case *yes:
			u, err = e.Undo(id, nil)
		case app.asJSON:
			return usageError(cmd, errors.New("--json cannot ask; add --yes or --dry-run"))
		default:
			return app.undoIfConfirmed(e, id)
		}
		if err != nil {
			return err
		}
		return app.answer(u, func() { app.printf("%s%s", u.Describe(e.Place.Tree, app.age), u.DescribeResult(e.Place.Tree)) })
	})
	return cmd
}

func (a *App) undoIfConfirmed(e *engine.Engine, id string) error {
	u, err := e.PlanUndo(id)
	if err != nil {
		return err
	}
	if a.printf("%s", u.Describe(e.Place.Tree, a.age)); u.Changes() == 0 {
		return nil
	}
	if err := a.confirmChange("Bring this back"); err != nil {
		return err
	}
	if u, err = e.Undo(id, &u); err == nil {
		a.printf("%s", u.DescribeResult(e.Place.Tree))
	}
	return err
}
