package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/resume"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/sys/printable"
	"ckpt/internal/sys/wording"
)

const usualWorkLength = 20

// listedWork is a piece of work in JSON. All after Finished tells of its latest checkpoint.
type listedWork struct {
	ID         string           `json:"id"`
	Title      string           `json:"title"`
	Branch     string           `json:"branch"`
	Route      string           `json:"route"`
	Stage      checkpoint.Stage `json:"stage,omitempty"`
	Finished   bool             `json:"finished"`
	Active     time.Time        `json:"active"`
	Checkpoint string           `json:"checkpoint"`
	Session    string           `json:"session"`
	Agent      string           `json:"agent"`
	Tree       string           `json:"tree"`
	PulledFrom string           `json:"pulled_from,omitempty"`
	// Chosen says that the next session here continues it.
	Chosen bool `json:"chosen,omitempty"`
}

func listed(m checkpoint.Meta, chosen *checkpoint.Meta) listedWork {
	return listedWork{
		ID: m.WorkID(), Title: m.Title(), Branch: m.Work.Branch, Route: m.Route, Stage: m.Work.Stage, Finished: m.Work.Finished(),
		Active: m.Created, Checkpoint: m.ID, Session: m.Session, Agent: m.Agent, Tree: m.Tree, PulledFrom: m.PulledFrom,
		Chosen: chosen != nil && chosen.WorkID() == m.WorkID(),
	}
}

func resumeCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume [ID | WORDS...]",
		Short: "List the open work, or choose what the next session continues",
		Long: "List the repository's open work, or choose the piece that the next session in this work tree continues, in any\n" +
			"agent. Name it by the id of the work, a checkpoint or a session, by its route or branch, or by words of its title.\n" +
			"What follows -- goes to the client that --agent starts.",
		Example:           "  ckpt resume\n  ckpt resume rate limit\n  ckpt resume --agent codex",
		ValidArgsFunction: app.completeWork,
	}
	app.jsonFlag(cmd)
	var limit int
	limitFlag(cmd, &limit, usualWorkLength)
	all := cmd.Flags().Bool("all", false, "also list committed work, and that of headless runs")
	cancel := cmd.Flags().Bool("cancel", false, "take back the choice")
	agent := cmd.Flags().String("agent", "", "also start the client with this `name`; with no ID, on the work in hand")
	for _, name := range []string{"json", "all", "limit", "cancel"} {
		cmd.MarkFlagsMutuallyExclusive("agent", name)
	}
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		var clientArgs []string
		if dash := cmd.ArgsLenAtDash(); dash >= 0 && cmd.Flags().Changed("agent") {
			args, clientArgs = args[:dash], args[dash:]
		}
		name := strings.TrimSpace(strings.Join(args, " "))
		switch {
		case len(args) > 0 && (name == "" || *cancel):
			return usageError(cmd, errors.New("give an id or some words to choose work, and none with --cancel"))
		case *cancel:
			if err := work.Cancel(ws); err != nil {
				return err
			}
			return app.answer(nil, func() { app.printf("The next session here gets the work of its branch.\n") })
		}
		app.warn(resume.CatchUp(ws))
		switch {
		case cmd.Flags().Changed("agent"):
			return app.resumeIn(ws, name, *agent, clientArgs)
		case name != "":
			return app.chooseWork(ws, name)
		}
		return app.listWork(ws, *all, limit)
	})
	return cmd
}

func (a *App) listWork(ws *workspace.Workspace, all bool, limit int) error {
	// One more shows whether the limit leaves any out.
	pieces, err := work.List(ws, all, limit+min(limit, 1))
	chosen, chosenErr := work.Chosen(ws)
	if err = errors.Join(err, chosenErr); err != nil {
		return err
	}
	partial := limit > 0 && len(pieces) > limit
	if partial {
		pieces = pieces[:limit]
	}
	entries := []listedWork{}
	for _, m := range pieces {
		entries = append(entries, listed(m, chosen))
	}
	return a.answer(entries, func() {
		switch {
		case len(pieces) > 0:
			a.write(a.terminal().Work(pieces, ws.Place.Tree))
		case all:
			a.printf("No work in %s yet. An agent's session starts some.\n", ws.Place.Project)
		default:
			a.printf("No open work in %s. `ckpt resume --all` also lists what is committed.\n", ws.Place.Project)
		}
		if partial {
			a.printf("These are the latest %d; --limit 0 lists all.\n", limit)
		}
		if chosen != nil {
			a.printf("The next session here continues %s. `ckpt resume --cancel` takes that back.\n", work.Quote(*chosen))
		}
	})
}

// chooseWork takes the work in hand if no name is given.
func (a *App) chooseWork(ws *workspace.Workspace, name string) error {
	var latest checkpoint.Meta
	var err error
	if name == "" {
		latest, err = resume.InHand(ws)
	} else {
		latest, err = work.Find(ws, name)
	}
	if err == nil {
		err = work.Choose(ws, latest)
	}
	if err != nil {
		return err
	}
	return a.answer(listed(latest, &latest), func() {
		a.printf("The next session here continues %s (%s, %s).\n", work.Quote(latest), latest.WorkID(), a.age(latest.Created))
		if branch := latest.Work.Branch; branch != "" && branch != work.Branch(ws) {
			a.printf("Its changes are on branch %s, in %s. ckpt does not check that out for you.\n", branch, latest.Tree)
		}
	})
}

// clientExitError is the status of a client that ckpt started, and which has said all that there is to say.
type clientExitError int

func (e clientExitError) Error() string { return "exit status " + strconv.Itoa(int(e)) }

// resumeIn chooses the work only once it has found the client, and waits for that to end.
func (a *App) resumeIn(ws *workspace.Workspace, name, agent string, args []string) error {
	program, err := clientProgram(agent)
	if err == nil {
		err = a.chooseWork(ws, name)
	}
	if err == nil {
		err = ws.Close()
	}
	if err != nil {
		return err
	}
	client := exec.Command(program, args...)
	client.Env, client.Stdin, client.Stdout, client.Stderr = a.Env, a.Stdin, a.Stdout, a.Stderr
	// The client gets Ctrl+C too, and decides what it means. Ignoring the signal would be inherited.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	err = client.Run()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.ExitCode() > 0 {
		return clientExitError(exit.ExitCode())
	} else if err != nil {
		return fmt.Errorf("run %s: %w", program, err)
	}
	return nil
}

func clientProgram(agent string) (string, error) {
	var names []string
	for _, setup := range agents.Setups() {
		if len(setup.Programs) == 0 {
			continue
		}
		if names = append(names, setup.Name); setup.Name == agent {
			path, err := exec.LookPath(setup.Programs[0])
			if err != nil {
				return "", fmt.Errorf("%s is not on PATH; install it, or leave out --agent and start it yourself", setup.Programs[0])
			}
			return path, nil
		}
	}
	return "", fmt.Errorf("ckpt cannot start the agent %.80q; choose %s", agent, wording.Either(names))
}

func (a *App) completeWork(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if ws, err := a.workspace(); err == nil && len(args) == 0 {
		pieces, _ := work.List(ws, false, usualWorkLength)
		for _, m := range pieces {
			ids = append(ids, printable.Text(cobra.CompletionWithDesc(m.WorkID(), m.Title())))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
