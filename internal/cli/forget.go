package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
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
	var options forgetting.Options
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "with --line, only list the sentences that would go")
	cmd.Flags().BoolVar(&options.Snapshots, "snapshots", false, "with --line, also take your files that hold the text out of code snapshots")
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		switch {
		case (*line == "") == (len(args) == 0 || args[0] == ""):
			return usageError(cmd, errors.New("give either an id or --line"))
		case *line == "" && options.DryRun:
			return usageError(cmd, errors.New("--dry-run needs --line"))
		case *line == "" && options.Snapshots:
			return usageError(cmd, errors.New("--snapshots needs --line"))
		}
		var forgotten forgetting.Forgotten
		db, err := ws.Store()
		if err == nil && *line != "" {
			forgotten, err = forgetting.Line(ws, db, *line, options)
		} else if err == nil {
			forgotten, err = forgetting.ByID(ws, db, args[0])
		}
		if err != nil {
			return err
		}
		return app.answer(forgotten, func() { app.printForgotten(forgotten, options) })
	})
	return cmd
}

func (a *App) printForgotten(f forgetting.Forgotten, options forgetting.Options) {
	switch {
	case f.Kind != store.KindLine:
		a.printf("Forgot %s %s\n", f.Kind, f.ID)
	case f.Sentences == 0:
	case options.DryRun:
		a.printf("Would forget %s:\n- %s\n", wording.Count(f.Sentences, "sentence"), strings.Join(f.Texts, "\n- "))
	default:
		a.printf("Forgot %s %s: %s held it, and a second search finds none.\n", f.Kind, f.ID, wording.Count(f.Sentences, "sentence"))
	}
	if f.Missing > 0 && f.Sentences > 0 {
		a.printf("Not found: %s of the text. Check the words against `ckpt show`.\n", wording.Count(f.Missing, "part"))
	}
	const shown = 10
	count, names := wording.Count(len(f.Files), "file"), strings.Join(f.Files[:min(len(f.Files), shown)], ", ")
	switch {
	case len(f.Files) == 0:
	case options.Snapshots && !options.DryRun:
		a.printf("Took %s out of the code snapshots: %s\nYour work tree is unchanged. Edit a file that still holds the text, or the next snapshot stores it again.\n", count, names)
	default:
		a.printf("The text is still in %s of yours in the code snapshots: %s\nTo take those out too, run this again with --snapshots. A rewind then cannot bring them back.\n", count, names)
	}
}
