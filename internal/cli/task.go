package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/tasks"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/tracker"
)

// taskOptions are the flags that all task commands have.
type taskOptions struct {
	file, phase string
}

func taskCommand(app *App) *cobra.Command {
	o := &taskOptions{}
	cmd := taskListCommand(app, o)
	cmd.Use, cmd.Short = "task", "List, add and update the tasks in TASK_TRACKER.md"
	cmd.Long = "List, add and update the tasks in the project's tracker: rows of tables, items of lists, or headings.\n" +
		"An edit changes one task and leaves the rest of the file as it was. Alone, the command lists the tasks."
	cmd.Example = "  ckpt task\n  ckpt task add \"Verify the export\" --phase 3\n  ckpt task update 3.2.1 done"
	flags := cmd.PersistentFlags()
	flags.StringVar(&o.file, "file", "", "the tracker's `path` (default: the files.trackers setting)")
	flags.StringVar(&o.phase, "phase", "", "the phase's `heading`, or a word of it")
	flags.BoolVar(&app.asJSON, "json", false, "print JSON")
	complete(cmd, "phase", app.completeTasks(o, func(row tasks.Row) string { return row.Phase }))
	cmd.AddCommand(taskListCommand(app, o), taskAddCommand(app, o), taskUpdateCommand(app, o))
	return cmd
}

func taskListCommand(app *App, o *taskOptions) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List the tasks",
		Example:           "  ckpt task list --status blocked --json",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var wanted checkpoint.TaskStatus
	statusFlag(cmd, "only the tasks with this `status`", func(text string) (err error) {
		wanted, err = tracker.StatusNamed(text)
		return err
	})
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		rows, err := tasks.Rows(ws, o.file, o.phase)
		if err != nil {
			return err
		}
		rows = slices.DeleteFunc(rows, func(row tasks.Row) bool { return wanted != "" && row.Status != wanted })
		return app.answer(listOf(rows), func() { app.printTasks(rows, wanted != "" || o.phase != "") })
	})
	return cmd
}

func (a *App) printTasks(rows []tasks.Row, filtered bool) {
	switch {
	case len(rows) == 0 && filtered:
		a.printf("No task matches. `ckpt task` lists them all.\n")
		return
	case len(rows) == 0:
		a.printf("No tasks. `ckpt task add TITLE` adds one.\n")
		return
	}
	table := [][]string{{"ID", "STATUS", "TASK", "PHASE", "OWNER", "NOTES"}}
	for _, row := range rows {
		table = append(table, []string{row.ID, string(row.Status), row.Title, row.Phase, row.Owner, row.Notes})
	}
	a.printTable(table)
}

func taskAddCommand(app *App, o *taskOptions) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "add TITLE",
		Short:             "Add a task to a phase, by default the last",
		Long:              "Add a task to the table or list of a phase, by default the last. A phase or a tracker that is not there is created.",
		Example:           "  ckpt task add \"Verify the export\" --phase 3 --owner Manual",
		Args:              arguments(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	fields := cellFlags(cmd, tracker.ID, tracker.Owner, tracker.Output, tracker.Notes)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		if fields[tracker.Title] = strings.TrimSpace(strings.Join(args, " ")); fields[tracker.Title] == "" {
			return usageError(cmd, errors.New("the title is empty"))
		}
		return app.editTask(ws, o, "Added", tasks.Edit{Fields: fields})
	})
	return cmd
}

func taskUpdateCommand(app *App, o *taskOptions) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "update ID [STATUS]",
		Short:   "Change a task's status or other cells",
		Long:    "Change the cells of the task with this id or title. The status is written in the manner of the file.",
		Example: "  ckpt task update 3.2.1 done\n  ckpt task update 3.2.2 --status blocked --notes \"Waits for the API key\"",
		Args:    arguments(1, 2),
	}
	ids := app.completeTasks(o, func(row tasks.Row) string { return cobra.CompletionWithDesc(row.ID, row.Title) })
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return ids(cmd, args, typed)
		}
		return tracker.Statuses(), cobra.ShellCompDirectiveNoFileComp
	}
	fields := cellFlags(cmd, tracker.Title, tracker.Owner, tracker.Output, tracker.Notes)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		switch _, given := fields[tracker.Status]; {
		case len(args) == 2 && given:
			return usageError(cmd, errors.New("the status is given twice"))
		case len(args) == 2:
			fields[tracker.Status] = args[1]
		case len(fields) == 0:
			return usageError(cmd, errors.New("nothing to change; give a status or another cell"))
		}
		if strings.TrimSpace(args[0]) == "" {
			return usageError(cmd, errors.New("the id is empty"))
		}
		return app.editTask(ws, o, "Updated", tasks.Edit{Task: args[0], Fields: fields})
	})
	return cmd
}

// cellFlags adds --status and a flag for each column. The result holds the ones that were given.
func cellFlags(cmd *cobra.Command, columns ...tracker.Column) tracker.Fields {
	fields := tracker.Fields{}
	set := func(column tracker.Column) func(string) error {
		return func(text string) error {
			fields[column] = text
			return nil
		}
	}
	statusFlag(cmd, "the task's `status`", set(tracker.Status))
	for _, column := range columns {
		cmd.Flags().Func(string(column), fmt.Sprintf("the `text` of the %s cell", column), set(column))
	}
	return fields
}

func statusFlag(cmd *cobra.Command, usage string, set func(string) error) {
	cmd.Flags().Func("status", usage+": "+strings.Join(tracker.Statuses(), ", "), set)
	complete(cmd, "status", cobra.FixedCompletions(tracker.Statuses(), cobra.ShellCompDirectiveNoFileComp))
}

func (a *App) editTask(ws *workspace.Workspace, o *taskOptions, verb string, edit tasks.Edit) error {
	edit.File, edit.Phase = o.file, o.phase
	row, err := tasks.Apply(ws, edit)
	if err != nil {
		return err
	}
	return a.answer(row, func() {
		a.printf("%s %s (%s) at %s:%d\n", verb, strings.TrimSpace(row.ID+" "+row.Title), row.Status, row.File, row.Line)
	})
}

func (a *App) completeTasks(o *taskOptions, offer func(tasks.Row) string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var offers []cobra.Completion
		if ws, err := a.workspace(); err == nil {
			rows, _ := tasks.Rows(ws, o.file, "")
			for _, row := range rows {
				offers = append(offers, offer(row))
			}
		}
		return slices.Compact(offers), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}
