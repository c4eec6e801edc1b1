package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/workspace"
)

func saveCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "save [MESSAGE]",
		Short: "Save a checkpoint now",
		Long: "Save a checkpoint now, with what you add to it. It goes to the session named, else the agent's session\n" +
			"that runs this command, else the route's.",
		Example: "  ckpt save \"parser done\" --decision \"Keep the old API\" --next \"Port the tests\"\n" +
			"  ckpt save --route billing --tokens 48000 --thoughts THOUGHTS.md",
	}
	return app.saving(cmd, checkpoint.TriggerSave)
}

func initCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [GOAL]",
		Short:   "Start a route with its first checkpoint",
		Long:    "Start a route with its first checkpoint. On a route that has some, it starts the token count again and\ncarries the state on, unless --fresh is given; so a script can run it every time.",
		Example: "  ckpt init \"Move billing to the new API\" --route billing --agent-type executor",
	}
	return app.saving(cmd, checkpoint.TriggerInit)
}

func (a *App) saving(cmd *cobra.Command, trigger checkpoint.Trigger) *cobra.Command {
	request := engine.Save{Trigger: trigger, Origin: checkpoint.FromUser}
	flags := cmd.Flags()
	flags.StringVarP(&request.Message, "message", "m", "", "what has been done, as one `text`")
	flags.StringVar(&request.Goal, "goal", "", "what the work is for, as one `text`")
	flags.StringArrayVarP(&request.Decisions, "decision", "d", nil, "a decision, with its reason (`text`; repeat for more)")
	flags.StringArrayVarP(&request.NextSteps, "next", "n", nil, "a next step (`text`; repeat for more)")
	flags.StringArrayVar(&request.Done, "done", nil, "a finished step (`text`; repeat for more)")
	flags.StringArrayVar(&request.Blockers, "blocker", nil, "something that is failing or in the way (`text`; repeat for more)")
	flags.StringVar(&request.Thoughts, "thoughts", "", "a Markdown `file` of notes to take in")
	countFlag(cmd, "tokens", "the `size` of the caller's context", func(count int) error {
		request.Tokens = &count
		return nil
	})
	if trigger == checkpoint.TriggerInit {
		flags.BoolVar(&request.Fresh, "fresh", false, "start again with nothing carried over; older checkpoints stay")
	} else {
		flags.StringVar(&request.Session, "session", "", "the `id` of the session to save")
	}
	a.routeFlag(cmd)
	a.agentFlags(cmd)
	a.jsonFlag(cmd)
	cmd.Args = arguments(0, -1)
	cmd.RunE = a.run(func(ws *workspace.Workspace, args []string) error {
		request.Message = strings.TrimSpace(request.Message + " " + strings.Join(args, " "))
		request.Unattached = request.Tokens != nil || trigger == checkpoint.TriggerInit
		saved, err := engine.SaveNow(ws, request)
		if err != nil {
			return err
		}
		return a.answer(saved.Meta, func() {
			a.printf("Saved %s (route %s, %d tokens)\n", saved.ID, saved.Route, saved.Tokens)
			if saved.Code != nil {
				a.printFiles("Not in its code snapshot:", saved.Code.LeftOut)
			}
		})
	})
	return cmd
}
