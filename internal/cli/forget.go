package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/wording"
)

func forgetCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget ID",
		Short: "Remove a note, a checkpoint, a session or a line of the brief",
		Long: "Remove a note, a checkpoint or a session, or every sentence of the project that holds some text, from search\n" +
			"and exports too. It stays removed when transcripts are read again; what you type again later is kept.\n" +
			"`ckpt show --explain` gives the ids of lines.",
		Example:           "  ckpt forget cp-20270131-091500-3fa9c1\n  ckpt forget --line \"Use Redis for the queue\"",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeCheckpoints,
	}
	line := cmd.Flags().String("line", "", "a word, or any `text` as copied from a brief")
	dryRun := cmd.Flags().Bool("dry-run", false, "with --line, only list the sentences that would go")
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) (err error) {
		var forgotten forgetting.Forgotten
		switch {
		case (*line == "") == (len(args) == 0 || args[0] == ""):
			return usageError(cmd, errors.New("give either an id or --line"))
		case *line != "":
			forgotten, err = forgetting.Line(ws, *line, *dryRun)
		case *dryRun:
			return usageError(cmd, errors.New("--dry-run needs --line"))
		default:
			forgotten, err = forgetting.ByID(ws, args[0])
		}
		if err != nil {
			return err
		}
		return app.answer(forgotten, func() { app.printForgotten(forgotten) })
	})
	return cmd
}

func (a *App) printForgotten(f forgetting.Forgotten) {
	switch {
	case f.Texts != nil:
		a.printf("Would forget %s:\n- %s\n", wording.Count(f.Sentences, "sentence"), strings.Join(f.Texts, "\n- "))
	case f.Sentences > 0:
		a.printf("Forgot %s %s: %s held it, and a second search finds none.\n", f.Kind, f.ID, wording.Count(f.Sentences, "sentence"))
	default:
		a.printf("Forgot %s %s\n", f.Kind, f.ID)
	}
	if f.Missing > 0 {
		a.printf("Not found: %s of the text. Check the words against `ckpt show`.\n", wording.Count(f.Missing, "part"))
	}
}
