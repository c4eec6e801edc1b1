package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/exchange"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/textfile"
)

func importCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Take in a checkpoint, handoff or notes file, or all past sessions",
		Long: "Take in a file of any form that `ckpt export` writes, or one written by hand or by another tool. The form\n" +
			"is recognised by its content; FILE may be - for stdin. The next session here restores it. Its rules, pins and\n" +
			"critical context are shown under Decisions, marked with their origin, unless you trust the file.\n\n" +
			"With --history, take in the past sessions of every agent and project, so that `ckpt recall` finds them.",
		Example: "  ckpt import CHECKPOINT.md\n  ckpt import .ai/memory/handoff.json --trust --route billing\n  ckpt import --history",
	}
	var request exchange.Import
	flags := cmd.Flags()
	flags.BoolVar(&request.Trust, "trust", false, "restore the file's rules, pins and critical context as your own rules")
	flags.StringVar(&request.Session, "session", "", "the `id` of the session to add the file to")
	history := flags.Bool("history", false, "take in the agents' past sessions instead of a file")
	app.routeFlag(cmd)
	app.agentFlags(cmd)
	app.jsonFlag(cmd)
	for _, name := range []string{"trust", "session", "route", "agent-id", "agent-type"} {
		cmd.MarkFlagsMutuallyExclusive("history", name)
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *history {
			return arguments(0, 0)(cmd, args)
		}
		return arguments(1, 1)(cmd, args)
	}
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) (err error) {
		if *history {
			return app.importHistory(ws)
		}
		if request.Name, request.Text, err = app.readImport(ws, args[0]); err != nil {
			return err
		}
		request.RouteGiven = flags.Changed("route")
		result, err := exchange.ImportFile(ws, request)
		if err != nil {
			return err
		}
		return app.answer(result, func() { app.printImported(result, ws.Place.Route) })
	})
	return cmd
}

// readImport returns a file's text and its name, which is relative to the work tree if it is inside.
func (a *App) readImport(ws *workspace.Workspace, path string) (name, text string, err error) {
	if path == "-" {
		text, err = textfile.ReadStream(a.Stdin, "stdin")
		return exchange.Stdin, text, err
	}
	if text, err = textfile.Read(path); err != nil {
		return "", "", err
	}
	name = ws.InTree(path)
	return filepath.ToSlash(name), text, nil
}

func (a *App) printImported(result exchange.Imported, currentRoute string) {
	a.printf("Imported the %s form: %d of %d entries are new", result.Format, result.Added, result.Entries)
	if result.Checkpoint != "" {
		a.printf(" (%s, route %s)", result.Checkpoint, result.Route)
	}
	a.printf(".\n")
	if result.Route != "" && result.Route != currentRoute {
		a.printf("A session restores it when started with CKPT_ROUTE=%s; `ckpt show --route %[1]s` prints it.\n", result.Route)
	}
	if result.Untrusted > 0 {
		a.printf("Its rules, pins and critical context (%d) are shown under Decisions; --trust makes them Rules.\n", result.Untrusted)
	}
}
