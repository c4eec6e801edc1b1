package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/cli/install"
	"ckpt/internal/harness"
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

// installOptions describes this installation, for the user's own settings.
func (a *App) installOptions() (install.Options, error) {
	home := a.Env.Get("HOME")
	if runtime.GOOS == "windows" {
		home = cmp.Or(a.Env.Get("USERPROFILE"), home)
	}
	if !filepath.IsAbs(home) {
		return install.Options{}, errors.New("the user's home folder is not known; set HOME")
	}
	paths, pathsErr := a.paths()
	bin, err := programFolder()
	options := install.Options{Place: harness.Place{Home: home, Getenv: a.Env.Get}, Bin: bin, Paths: paths, GOOS: runtime.GOOS}
	return options, errors.Join(pathsErr, err)
}

// programFolder prefers the folder that ckpt was called in to the one that a link leads to:
// a package manager's links outlast an upgrade, and its versioned folders do not.
func programFolder() (string, error) {
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		if dir, err := filepath.Abs(filepath.Dir(called)); err == nil && install.HasPrograms(dir) {
			return dir, nil
		}
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Dir(self), err
}

func (a *App) printOutcome(site install.Outcome, dryRun bool, did, would string) {
	a.printf("%s\n", site.Title)
	if dryRun {
		did = would
	}
	for _, change := range site.Changes {
		a.printf("  %s %-10s  %s\n", did, change.Part, change.Path)
	}
	if len(site.Changes)+len(site.Notes) == 0 {
		a.printf("  up to date\n")
	}
	for _, note := range site.Notes {
		a.printf("  %s.\n", note)
	}
}
