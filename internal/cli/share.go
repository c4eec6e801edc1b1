package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"ckpt/internal/engine"
	"ckpt/internal/share"
	"ckpt/internal/wording"
)

func pushCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "push TARGET",
		Short: "Share this project's checkpoints and notes",
		Long: "Send this project's checkpoints and notes to a shared folder, or to a ref of their own on a git remote.\n" +
			"Whoever can read TARGET can read them, unless the store is encrypted. Global notes, transcripts and\n" +
			"code snapshots are never sent. What was forgotten is removed there too.",
		Example: "  ckpt push origin\n  ckpt push ~/Sync/ckpt",
	}
	var request engine.Sharing
	host, _ := os.Hostname()
	cmd.Flags().StringVar(&request.Machine, "from", host, "the `name` that the items show as their origin")
	return app.sharing(cmd, &request, "Pushed", (*engine.Engine).Push)
}

func pullCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull TARGET",
		Short: "Take in this project's shared checkpoints and notes",
		Long: "Take in what was pushed for this project to a shared folder or a git remote, and forget what was\n" +
			"forgotten there. Pulled rules and pins become decisions that show their origin, unless you trust them.",
		Example: "  ckpt pull origin --trust\n  ckpt pull ~/Sync/ckpt",
	}
	var request engine.Sharing
	cmd.Flags().BoolVar(&request.Trust, "trust", false, "take pulled rules and pins as your own")
	return app.sharing(cmd, &request, "Pulled", (*engine.Engine).Pull)
}

// sharing gives a command what push and pull have in common.
func (a *App) sharing(cmd *cobra.Command, request *engine.Sharing, verb string, run func(*engine.Engine, engine.Sharing) (share.Result, error)) *cobra.Command {
	cmd.Args = arguments(1, 1)
	cmd.Flags().StringVar(&request.Name, "name", "", "the project's `name` at TARGET (default: known by its git history, or its folder)")
	a.jsonFlag(cmd)
	cmd.RunE = a.run(func(e *engine.Engine, args []string) error {
		request.Target = args[0]
		result, err := run(e, *request)
		for _, reason := range result.Skipped {
			a.warn(errors.New("skipped: " + reason))
		}
		if err != nil {
			return err
		}
		return a.answer(result, func() {
			a.printf("%s %s, %s and %s.\n", verb, wording.Count(result.Checkpoints, "checkpoint"), wording.Count(result.Notes, "note"), wording.Count(result.Forgotten, "removal"))
		})
	})
	return cmd
}
