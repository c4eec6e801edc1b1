package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/status"
	"ckpt/internal/engine/workspace"
)

func checkCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check --tokens N",
		Short: "Say whether a checkpoint is due",
		Long: "Say whether the context has grown by triggers.token_interval since the route's last checkpoint or has\n" +
			"passed triggers.context_size, or the file given with --thoughts has a decision or next step that it lacks.\n" +
			"The exit status is 0 if one is due, 1 if not, and 2 on an error.",
		Example: "  ckpt check --route billing --tokens 52000 && ckpt save --route billing --tokens 52000",
		Args:    arguments(0, 0),
	}
	tokens := 0
	countFlag(cmd, "tokens", "the `size` of the caller's context", func(count int) error {
		tokens = count
		return nil
	})
	thoughts := cmd.Flags().String("thoughts", "", "a Markdown `file` of notes to compare with the last checkpoint")
	app.routeFlag(cmd)
	app.agentFlags(cmd)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		if !cmd.Flags().Changed("tokens") && *thoughts == "" {
			return usageError(cmd, errors.New("give the size of the context with --tokens"))
		}
		due, err := status.CheckDue(ws, tokens, *thoughts)
		if err != nil {
			return err
		}
		return app.verdict(due.Due, due, func() {
			switch {
			case due.Trigger == checkpoint.TriggerThoughts:
				app.printf("Checkpoint due: %s has a new decision or next step (route %s)\n", *thoughts, due.Route)
			case due.Due:
				app.printf("Checkpoint due: %d tokens now, %d at the last one (route %s)\n", due.Tokens, due.Saved, due.Route)
			default:
				app.printf("Not due: %d tokens now, %d at the last checkpoint, interval %d (route %s)\n", due.Tokens, due.Saved, due.Interval, due.Route)
			}
		})
	})
	return cmd
}
