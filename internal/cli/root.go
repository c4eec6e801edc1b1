// Package cli is the command line, for people and scripts. Each command decodes its arguments, calls the
// engine and encodes the result.
package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/upkeep"
	"ckpt/internal/sys/printable"
)

// Version is set when a release is built.
var Version = "dev"

// Root returns the ckpt command with all of its subcommands.
func Root(app *App) *cobra.Command {
	root := &cobra.Command{
		Use:   "ckpt",
		Short: "Checkpoints and memory for coding agents",
		Long: "ckpt follows a coding agent's session, saves checkpoints, and gives the next\n" +
			"context a short brief after a compaction, /clear or a crash.",
		Example:       "  ckpt install\n  ckpt show\n  ckpt remember --critical \"Never edit generated files\"\n  ckpt recall \"rate limit\"",
		Version:       Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	folderFlag(root, &app.home, "home", "the store's `folder` (default: $CKPT_HOME, or the user's data folder)")
	folderFlag(root, &app.configDir, "config", "the `folder` of config.yaml and templates (default: the store's if that is given, or the user's config folder)")
	root.SetFlagErrorFunc(usageError)
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	group("daily", "Every day:",
		statusCommand(app),
		resumeCommand(app),
		showCommand(app),
		recallCommand(app),
		rememberCommand(app),
		rulesCommand(app),
		forgetCommand(app),
		undoCommand(app),
	)
	group("history", "Looking back:",
		listCommand(app),
		diffCommand(app),
		rewindCommand(app),
		timelineCommand(app),
		reportCommand(app),
		briefCommand(app),
	)
	group("setup", "Set-up:",
		installCommand(app),
		doctorCommand(app),
		configCommand(app),
		statuslineCommand(app),
		uninstallCommand(app),
	)
	group("store", "Sharing and storage:",
		pushCommand(app),
		pullCommand(app),
		exportCommand(app),
		importCommand(app),
		pruneCommand(app),
		encryptCommand(app),
		decryptCommand(app),
	)
	group(workflowGroup, "For scripts and agents:",
		saveCommand(app),
		initCommand(app),
		checkCommand(app),
		auditCommand(app),
		taskCommand(app),
		mcpCommand(app),
	)
	listWorkflowFlagsLast(root)
	return root
}

// Run runs one command line and returns its exit status.
func Run(args []string, app *App) int {
	root := Root(app)
	root.SetArgs(args)
	root.SetIn(app.Stdin)
	root.SetOut(app.Stdout)
	root.SetErr(app.Stderr)
	refuseUnknownShells(root)
	cmd, err := root.ExecuteC()
	// Cobra's error for a command that it did not find names no next step.
	if err != nil && cmd == root && !root.Flags().Parsed() {
		err = usageError(root, errors.New(strings.TrimSpace(err.Error())))
	}
	if app.writeErr != nil {
		err = app.writeErr
	}
	if app.opened != nil {
		upkeep.AfterSaves(app.opened)
		app.warn(app.opened.Close())
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNo):
		return exitNo
	}
	if exit, ran := errors.AsType[clientExitError](err); ran {
		return int(exit)
	}
	fmt.Fprintln(app.Stderr, "ckpt:", printable.Text(err.Error()+app.advice(err)))
	return exitError
}
