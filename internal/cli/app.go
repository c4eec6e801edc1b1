package cli

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ckpt/config"
	"ckpt/internal/engine"
	"ckpt/internal/redact"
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

	opened   *engine.Engine
	writeErr error
}

func (a *App) paths() (config.Paths, error) { return config.Locate(a.home, a.configDir, a.Env) }

func (a *App) options() (engine.Options, error) {
	paths, err := a.paths()
	return engine.Options{
		Paths: paths, Env: slices.Concat(a.Env, a.overrides), Now: a.Now, LockTimeout: engine.CommandLockTimeout, Report: a.warn,
	}, err
}

// engine returns the engine for the current folder. Run closes it.
func (a *App) engine() (*engine.Engine, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	options, err := a.options()
	if err != nil {
		return nil, err
	}
	e, err := engine.New(options, ".")
	if err != nil {
		return nil, err
	}
	if err := e.Problems.Between(config.Invalid, config.Invalid); err != nil {
		return nil, err
	}
	a.warn(e.Problems.Between(config.Ignored, config.Ignored))
	a.opened = e
	e.MigrateSnapshots()
	return e, nil
}

// warn tells of a failure that the command goes on without.
func (a *App) warn(err error) {
	if err != nil {
		fmt.Fprintln(a.Stderr, "ckpt: warning:", redact.Printable(err.Error()))
	}
}

// action is the body of a command that works on the current folder.
type action func(e *engine.Engine, args []string) error

// run adapts an action to cobra.
func (a *App) run(body action) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		e, err := a.engine()
		if err != nil {
			return err
		}
		return body(e, args)
	}
}
