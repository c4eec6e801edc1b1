package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/textfile"
)

func rememberCommand(app *App) *cobra.Command {
	note := checkpoint.Note{Origin: checkpoint.FromUser}
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Keep a note for this repository",
		Long: "Keep a note for this repository, in all of its work trees. TEXT may start with any category and end with\n" +
			"tags; \"-\" reads it from standard input. A repeat raises the note's usage count.",
		Example: "  ckpt remember \"insight: the cache is per process [tags: cache, perf]\"\n  ckpt remember --critical \"Never edit generated files\"",
		Args:    arguments(1, -1),
	}
	flags := cmd.Flags()
	flags.BoolVar(&note.Critical, "critical", false, "pin the note into every brief")
	flags.StringVar(&note.Example, "example", "", "an example, as one `text`")
	flags.StringVar(&note.Category, "category", "", "the `name` of the category, if TEXT does not start with one")
	flags.StringSliceVar(&note.Tags, "tag", nil, "`tags`, besides those in TEXT")
	global := flags.Bool("global", false, "keep the note for all of your projects")
	app.routeFlag(cmd)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) (err error) {
		if note.Text, err = app.textOf(args); err != nil {
			return err
		}
		if note, err = memory.Remember(ws, note, *global); err != nil {
			return err
		}
		return app.answer(note, func() { app.printf("%s\n", memory.DescribeNote(note)) })
	})
	return cmd
}

// textOf joins arguments into one text, or reads standard input for "-".
func (a *App) textOf(args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	return textfile.ReadStream(a.Stdin, "stdin")
}
