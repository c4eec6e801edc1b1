package cli

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ckpt/config"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/printable"
)

// App is the world that a command runs in.
type App struct {
	Env            config.Environ
	Now            func() time.Time
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	home, configDir string
	asJSON          bool
	// overrides are the settings given as flags, in the form of environment variables.
	overrides config.Environ

	opened   *workspace.Workspace
	writeErr error
}

func (a *App) paths() (config.Paths, error) { return config.Locate(a.home, a.configDir, a.Env) }

func (a *App) options() (workspace.Options, error) {
	paths, err := a.paths()
	return workspace.Options{
		Paths: paths, Env: slices.Concat(a.Env, a.overrides), Now: a.Now, LockTimeout: workspace.CommandLockTimeout, Report: a.warn,
	}, err
}

// workspace returns the workspace for the current folder. Run closes it.
func (a *App) workspace() (*workspace.Workspace, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	options, err := a.options()
	if err != nil {
		return nil, err
	}
	ws, err := workspace.New(options, ".")
	if err != nil {
		return nil, err
	}
	if err := ws.Problems.Between(config.Invalid, config.Invalid); err != nil {
		return nil, err
	}
	a.warn(ws.Problems.Between(config.Ignored, config.Ignored))
	a.opened = ws
	snapshots.Migrate(ws)
	return ws, nil
}

// warn tells of a failure that the command goes on without.
func (a *App) warn(err error) {
	if err != nil {
		fmt.Fprintln(a.Stderr, "ckpt: warning:", printable.Text(err.Error()))
	}
}

// action is the body of a command that works on the current folder.
type action func(ws *workspace.Workspace, args []string) error

// run adapts an action to cobra.
func (a *App) run(body action) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		ws, err := a.workspace()
		if err != nil {
			return err
		}
		return body(ws, args)
	}
}
