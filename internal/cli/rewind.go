package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine"
	"ckpt/internal/wording"
	"ckpt/internal/worktree"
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
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	dryRun := cmd.Flags().Bool("dry-run", false, "only show what would change")
	app.routeFlag(cmd)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(e *engine.Engine, args []string) error {
		id, err := optionalID(args)
		if err != nil {
			return err
		}
		var r engine.Rewinding
		switch {
		case *dryRun:
			r, err = e.PlanRewind(id, args[1:])
		case *yes:
			r, err = e.Rewind(id, args[1:], nil)
		case app.asJSON:
			return usageError(cmd, errors.New("--json cannot ask; add --yes or --dry-run"))
		default:
			return app.rewindIfConfirmed(e, id, args[1:])
		}
		if err != nil {
			return err
		}
		return app.answer(r, func() {
			app.printPlan(r)
			app.printf("%s", r.DescribeResult(r.Checkpoint.Tree))
		})
	})
	return cmd
}

func (a *App) rewindIfConfirmed(e *engine.Engine, id string, paths []string) error {
	r, err := e.PlanRewind(id, paths)
	if err != nil {
		return err
	}
	if a.printPlan(r); len(r.Changes) == 0 {
		return nil
	}
	if err := a.confirmChange("Change " + wording.Count(len(r.Changes), "file")); err != nil {
		return err
	}
	if r, err = e.Rewind(r.Checkpoint.ID, paths, &r.Plan); err == nil {
		a.printf("%s", r.DescribeResult(r.Checkpoint.Tree))
	}
	return err
}

func (a *App) confirmChange(question string) error {
	fmt.Fprintf(a.Stderr, "%s? [y/N] ", question)
	answer, err := bufio.NewReader(a.Stdin).ReadString('\n')
	if err != nil && answer == "" {
		fmt.Fprintln(a.Stderr)
		return errors.New("no answer came, so nothing was changed; add --yes to go on without being asked")
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		a.printf("Nothing was changed.\n")
		return errNo
	}
	return nil
}

func (a *App) printPlan(r engine.Rewinding) {
	a.printf("Rewind to %s\n", a.describe(r.Checkpoint))
	a.printf("%s%s", r.Describe(), worktree.DescribeFiles("Not in the checkpoint:", r.LeftOut))
	if len(r.Changes) == 0 {
		a.printf("There is nothing to change. `ckpt undo` brings back what a destructive command took, and `ckpt list` shows the other checkpoints.\n")
	}
}
