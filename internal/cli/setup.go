package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/cli/install"
	"ckpt/internal/worktree"
)

// setupFlags are the flags that install and uninstall share.
type setupFlags struct {
	agents []string
	scope  string
	dryRun bool
}

func addSetupFlags(cmd *cobra.Command, byDefault string) *setupFlags {
	f := &setupFlags{}
	cmd.Flags().StringSliceVar(&f.agents, "agent", nil, "only the agent with this `name`: "+strings.Join(install.Names(), ", ")+" (default: "+byDefault+")")
	cmd.Flags().StringVar(&f.scope, "scope", "user", "`whose` settings: user, or project for this work tree's")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would change, and change nothing")
	complete(cmd, "agent", cobra.FixedCompletions(install.Names(), cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "scope", cobra.FixedCompletions([]string{"user", "project"}, cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *setupFlags) verb(did, would string) string {
	if f.dryRun {
		return would
	}
	return did
}

func (a *App) editSettings(flags *setupFlags, planner func(install.Options) (*install.Plan, error)) (install.Options, *install.Plan, error) {
	options, err := a.installOptions()
	if err != nil {
		return options, nil, err
	}
	// A script's unset variable must not widen an uninstall to every agent.
	if flags.agents != nil && len(flags.agents) == 0 {
		return options, nil, errors.New("--agent is empty; name an agent, or leave the flag out")
	}
	options.Agents = flags.agents
	switch flags.scope {
	case "user":
	case "project":
		options.Place.Project = worktree.Locate(".").Tree
	default:
		return options, nil, fmt.Errorf("unknown scope %q; choose user or project", flags.scope)
	}
	plan, err := planner(options)
	if err == nil && !flags.dryRun {
		err = plan.Apply()
	}
	return options, plan, err
}

func (a *App) installOptions() (install.Options, error) {
	paths, pathsErr := a.paths()
	options, err := install.Here(paths, a.Env.Get)
	return options, errors.Join(pathsErr, err)
}
