package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/engine/rewind"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree/snapshot"
)

func rewindCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rewind ID [PATH...]",
		Short: "Bring the files back to a checkpoint",
		Long: "Bring the files, or those under the paths, back to a checkpoint. It shows what it will change and asks.\n" +
			"The present files are saved first, so a rewind can be undone, and a file that cannot be saved is left\n" +
			"alone. HEAD, the index and the stash do not change. ID may be \"latest\", for the last snapshot.\n" +
			"To bring back only what a destructive command took, use `ckpt undo`.",
		Example:           "  ckpt rewind 3f9a1c\n  ckpt rewind 3f9a1c src/parser --yes",
		Args:              arguments(1, -1),
		ValidArgsFunction: app.completeCheckpoints,
	}
	consent := app.consentFlags(cmd)
	app.routeFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		id, err := optionalID(args)
		if err != nil {
			return err
		}
		return change[rewind.Result]{
			plan: func() (rewind.Result, error) { return rewind.Plan(ws, id, args[1:]) },
			apply: func(approved *rewind.Result) (rewind.Result, error) {
				if approved == nil {
					return rewind.To(ws, id, args[1:], nil)
				}
				return rewind.To(ws, approved.Checkpoint.ID, args[1:], &approved.Plan)
			},
			showPlan: app.printPlan,
			result:   func(r rewind.Result) string { return r.DescribeResult(r.Checkpoint.Tree) },
		}.run(consent)
	})
	return cmd
}

func (a *App) printPlan(r rewind.Result) (question string) {
	a.printf("Rewind to %s\n", a.describe(r.Checkpoint))
	a.printf("%s%s", r.Describe(), snapshot.DescribeFiles("Not in the checkpoint:", r.LeftOut))
	if len(r.Changes) == 0 {
		a.printf("There is nothing to change. `ckpt undo` brings back what a destructive command took, and `ckpt list` shows the other checkpoints.\n")
		return ""
	}
	return "Change " + wording.Count(len(r.Changes), "file")
}
