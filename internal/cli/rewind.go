package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine"
	"ckpt/internal/wording"
)

func rewindCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rewind ID [PATH...]",
		Short: "Bring the files back to a checkpoint",
		Long: "Bring the files, or those under the paths, back to a checkpoint. It shows what it will change and asks.\n" +
			"The present files are saved first, so a rewind can be undone, and a file that cannot be saved is left\n" +
			"alone. HEAD, the index and the stash do not change. ID may be \"latest\", for the last snapshot.",
		Example:           "  ckpt rewind latest\n  ckpt rewind 3f9a1c src/parser --yes",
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
			app.printUndo(r)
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
	fmt.Fprintf(a.Stderr, "Change %s? [y/N] ", wording.Count(len(r.Changes), "file"))
	answer, err := bufio.NewReader(a.Stdin).ReadString('\n')
	if err != nil && answer == "" {
		fmt.Fprintln(a.Stderr)
		return errors.New("no answer came, so nothing was changed; add --yes to rewind without being asked")
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		a.printf("Nothing was changed.\n")
		return errNo
	}
	if r, err = e.Rewind(r.Checkpoint.ID, paths, &r.Plan); err == nil {
		a.printUndo(r)
	}
	return err
}

func (a *App) printPlan(r engine.Rewinding) {
	a.printf("Rewind to %s\n", a.describe(r.Checkpoint))
	a.printChanges(r.Changes, "restore", "overwrite", "delete")
	a.printFiles("Left as they are:", r.Skipped)
	a.printFiles("Not in the checkpoint:", r.LeftOut)
	if r.Head != "" {
		a.printf("HEAD stays where it is. At the checkpoint it was %.12s; `git reset %.12s` moves the branch there.\n", r.Head, r.Head)
	}
	if len(r.Changes) == 0 {
		a.printf("There is nothing to change. `ckpt list` shows the other checkpoints.\n")
	}
}

func (a *App) printUndo(r engine.Rewinding) {
	if r.Undo != "" {
		a.printf("Changed %s. To undo: ckpt rewind %s\n", wording.Count(len(r.Changes), "file"), r.Undo)
	}
}
