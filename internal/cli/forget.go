package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ckpt/internal/engine"
	"ckpt/internal/store"
)

func forgetCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget ID",
		Short: "Remove a note, a checkpoint, a session or a line of the brief",
		Long: "Remove a note, a checkpoint, a session or one line of the brief, from search too. It stays removed when\n" +
			"transcripts are read again. `ckpt show --explain` gives the ids of lines.",
		Example:           "  ckpt forget cp-20270131-091500-3fa9c1\n  ckpt forget --line \"Use Redis for the queue\"",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeCheckpoints,
	}
	line := cmd.Flags().String("line", "", "the `text`, or a part of it, of a line of the brief")
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(e *engine.Engine, args []string) (err error) {
		var forgotten store.Forgotten
		switch {
		case (*line == "") == (len(args) == 0 || args[0] == ""):
			return usageError(cmd, errors.New("give either an id or --line"))
		case *line != "":
			forgotten, err = e.ForgetLine(*line)
		default:
			forgotten, err = e.Forget(args[0])
		}
		if err != nil {
			return err
		}
		return app.answer(forgotten, func() { app.printf("Forgot %s %s\n", forgotten.Kind, forgotten.ID) })
	})
	return cmd
}
