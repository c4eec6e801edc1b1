// Package install puts ckpt into the agents' settings and takes it out again. It edits files and
// never runs a client. All edits are planned first, so a file that cannot be edited stops them all.
package install

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"ckpt/config"
	"ckpt/internal/harness"
)

// Options says what to install where.
type Options struct {
	Place harness.Place
	// Agents are the agents that the user named.
	Agents []string
	// Bin is the absolute path of the folder that holds ckpt's programs.
	Bin string
	// Paths that are not the usual ones are written into every definition, because the clients do
	// not pass on the environment dependably.
	config.Paths
	// GOOS is the system that the clients run on.
	GOOS string
}

// hasPrograms reports whether the programs that the clients run are in a folder.
func hasPrograms(dir string) bool {
	return Runnable(filepath.Join(dir, hookProgram)) && Runnable(filepath.Join(dir, serverProgram))
}

// Runnable reports whether there is a program at path, which on Windows may lack its extension.
func Runnable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// Install plans to add ckpt to the named agents, or else to all that are on this machine.
func Install(o Options) (*Plan, error) {
	if !hasPrograms(o.Bin) {
		return nil, fmt.Errorf("ckpt-hook is not in %s; keep ckpt, ckpt-hook and ckpt-watch in one folder, as install.sh does", o.Bin)
	}
	p := newPlan(o)
	return p, p.visit(o.present, func(site harness.Site) error {
		if err := p.addHooks(site); err != nil {
			return err
		}
		if err := p.addServer(site); err != nil {
			return err
		}
		if err := p.addPermits(site); err != nil {
			return err
		}
		return p.addSkills(site)
	})
}

// Uninstall plans to remove ckpt from the named agents, or else from all.
func Uninstall(o Options) (*Plan, error) {
	p := newPlan(o)
	p.removing = true
	return p, p.visit(func(harness.Setup, int) bool { return true }, func(site harness.Site) error {
		if verdict, _ := review(site); verdict.Plugin {
			p.tell("ckpt is also a plugin here, and goes on saving until you remove that with the client's plugin command")
		}
		if err := p.removeHooks(site); err != nil {
			return err
		}
		if err := p.removePermits(site); err != nil {
			return err
		}
		if err := p.removeServer(site); err != nil {
			return err
		}
		return p.removeSkills(site)
	})
}

// UninstallToPurge is Uninstall before the store is deleted. It refuses where --purge could be taken to mean less than the whole store.
func UninstallToPurge(o Options) (*Plan, error) {
	if o.Place.Project != "" {
		return nil, errors.New("--purge deletes the store of all projects, so it does not go with --scope project; `ckpt forget` removes single items")
	}
	plan, err := Uninstall(o)
	if err == nil && len(plan.Remaining) > 0 {
		err = fmt.Errorf("--purge deletes the store that %s still uses; leave out --agent to remove ckpt from all agents", strings.Join(plan.Remaining, " and "))
	}
	return plan, err
}

func (p *Plan) visit(byDefault func(harness.Setup, int) bool, edit func(harness.Site) error) error {
	targets, err := p.options.targets(byDefault)
	if err != nil {
		return err
	}
	for _, target := range targets {
		p.Sites = append(p.Sites, Outcome{Title: target.Title, Advice: target.Advice})
		if err := edit(target.Site); err != nil {
			return fmt.Errorf("%w; nothing was changed. Mend that file, or choose other agents with --agent", err)
		}
	}
	if p.removing {
		p.Remaining = p.options.installedBeside(targets)
	}
	return p.pointPluginAtStore(targets)
}
