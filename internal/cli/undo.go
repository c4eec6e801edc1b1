package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/engine/rewind"
	"ckpt/internal/engine/workspace"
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
	consent := app.consentFlags(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		id, err := optionalID(args)
		if err != nil {
			return err
		}
		return change[rewind.Undoing]{
			plan:  func() (rewind.Undoing, error) { return rewind.PlanUndo(ws, id) },
			apply: func(approved *rewind.Undoing) (rewind.Undoing, error) { return rewind.Undo(ws, id, approved) },
			showPlan: func(u rewind.Undoing) string {
				if app.printf("%s", u.Describe(ws.Place.Tree, app.age)); u.Changes() == 0 {
					return ""
				}
				return "Bring this back"
			},
			result: func(u rewind.Undoing) string { return u.DescribeResult(ws.Place.Tree) },
		}.run(consent)
	})
	return cmd
}
