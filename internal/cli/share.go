package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/exchange"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store/share"
	"ckpt/internal/sys/wording"
)

func pushCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "push TARGET",
		Short: "Share the work in hand and this project's notes",
		Long: "Send the checkpoint that the next session here would continue, and this project's notes, to a shared folder\n" +
			"or to a ref of their own on a git remote. Whoever can read TARGET can read them, unless the store is encrypted.\n" +
			"Global notes, transcripts and code snapshots are never sent. What was forgotten is removed there too.",
		Example: "  ckpt push origin --dry-run\n  ckpt push ~/Sync/ckpt --all",
	}
	var request exchange.Sharing
	host, _ := os.Hostname()
	cmd.Flags().StringVar(&request.Machine, "from", host, "the `name` that the items show as their origin")
	cmd.Flags().BoolVar(&request.All, "all", false, "send every session of the project")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "list what would be sent, and send nothing")
	app.routeFlag(cmd)
	return app.sharing(cmd, &request, "Pushed", exchange.Push)
}

func pullCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull TARGET",
		Short: "Take in this project's shared checkpoints and notes",
		Long: "Take in what was pushed for this project to a shared folder or a git remote. This only adds: the work is\n" +
			"offered to your next session, and its rules and pins become decisions that show their origin.\n" +
			"With --trust, between your own machines, it all counts as yours, and what was forgotten there goes here too.",
		Example: "  ckpt pull origin --trust\n  ckpt pull ~/Sync/ckpt",
	}
	var request exchange.Sharing
	cmd.Flags().BoolVar(&request.Trust, "trust", false, "take the work, rules, pins and removals as your own")
	return app.sharing(cmd, &request, "Pulled", exchange.Pull)
}

// sharing gives a command what push and pull have in common.
func (a *App) sharing(cmd *cobra.Command, request *exchange.Sharing, verb string, run func(*workspace.Workspace, exchange.Sharing) (share.Result, error)) *cobra.Command {
	cmd.Args = arguments(1, 1)
	cmd.Flags().StringVar(&request.Name, "name", "", "the project's `name` at TARGET (default: known by its git history, or its folder)")
	a.jsonFlag(cmd)
	cmd.RunE = a.run(func(ws *workspace.Workspace, args []string) error {
		request.Target = args[0]
		result, err := run(ws, *request)
		for _, reason := range result.Skipped {
			a.warn(errors.New("skipped: " + reason))
		}
		if err != nil {
			return err
		}
		if request.DryRun {
			verb = "Would push"
		}
		return a.answer(result, func() { a.printExchange(verb, result) })
	})
	return cmd
}

func (a *App) printExchange(verb string, result share.Result) {
	var rows [][]string
	for _, sent := range result.Sent {
		rows = append(rows, []string{sent.Kind, sent.ID, fmt.Sprintf("%.100s", strings.Join(strings.Fields(sent.Text), " "))})
	}
	a.printTable(rows)
	a.printf("%s %s, %s and %s.\n", verb, wording.Count(result.Checkpoints, "checkpoint"), wording.Count(result.Notes, "note"), wording.Count(result.Forgotten, "removal"))
	if result.Withheld > 0 {
		a.printf("Left out %s that came from other work. --all sends every session.\n", wording.Count(result.Withheld, "line"))
	}
	if result.Chats > 0 {
		a.printf("Passed over %s without a changed file or a check. To send one, choose it with `ckpt resume ID` first.\n", wording.Count(result.Chats, "conversation"))
	}
	if result.Refused > 0 {
		a.printf("Did not send %s that someone has removed there. To share a note again, forget it and save it anew.\n", wording.Count(result.Refused, "item"))
	}
	if result.Retyped > 0 {
		a.printf("Kept what you gave again here after it was forgotten there. `ckpt forget` removes it.\n")
	}
	if result.Ignored > 0 {
		a.printf("Did not apply %s. Use --trust only if all that is there is your own.\n", wording.Count(result.Ignored, "removal"))
	}
}
