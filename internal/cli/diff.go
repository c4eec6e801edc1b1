package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/rewind"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree/snapshot"
)

func diffCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [ID] [PATH...]",
		Short: "Show how the files have changed since a checkpoint",
		Long: "Show how the files, tracked or not, have changed since a checkpoint. Without an ID, this is the latest\n" +
			"checkpoint of the work tree and route that has a snapshot.",
		Example:           "  ckpt diff\n  ckpt diff 3f9a1c --name-status\n  ckpt diff -- src/parser",
		ValidArgsFunction: app.completeCheckpoints,
	}
	names := cmd.Flags().Bool("name-status", false, "list the files without their changes")
	app.routeFlag(cmd)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		if cmd.ArgsLenAtDash() == 0 {
			args = append([]string{"latest"}, args...)
		}
		id, err := optionalID(args)
		if err != nil {
			return err
		}
		d, err := rewind.Diff(ws, id, args[min(len(args), 1):], !*names)
		if errors.Is(err, store.ErrNotFound) && disk.Exists(id) {
			return fmt.Errorf("%w, and a path without an id goes after --, as in `ckpt diff -- PATH`", err)
		}
		if err != nil {
			return err
		}
		return app.answer(d, func() { app.printDiff(d) })
	})
	return cmd
}

func (a *App) printDiff(d rewind.Difference) {
	if d.Missed != "" {
		a.warn(fmt.Errorf("%s has no code snapshot (%s), so these are the changes since its commit", d.Checkpoint.ID, d.Missed))
	}
	if len(d.Changes) == 0 {
		a.printf("No changes since %s\n", a.describe(d.Checkpoint))
	} else {
		a.printf("%s changed since %s\n", wording.Count(len(d.Changes), "file"), a.describe(d.Checkpoint))
	}
	a.printf("%s", snapshot.DescribeChanges(d.Changes, "added", "modified", "deleted"))
	a.printFiles("Not compared:", d.LeftOut)
	if d.Patch != "" {
		a.printf("\n%s", d.Patch)
	}
}

func (a *App) describe(meta checkpoint.Meta) string {
	return strings.TrimSuffix(fmt.Sprintf("%s (%s, %s): %s", meta.ID, meta.Trigger, a.age(meta.Created), meta.Summary), ": ")
}

func (a *App) printFiles(heading string, files []checkpoint.LeftOut) {
	a.printf("%s", snapshot.DescribeFiles(heading, files))
}
