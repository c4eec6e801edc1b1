package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/sys/disk"
)

// Names lists the agents that ckpt can be installed in.
func Names() []string {
	var names []string
	for _, setup := range agents.Setups() {
		names = append(names, setup.Name)
	}
	return names
}

// target is a site and the name that selects it.
type target struct {
	harness.Site
	name string
}

func (o Options) targets(byDefault func(harness.Setup, int) bool) ([]target, error) {
	for _, name := range o.Agents {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("unknown agent %q; choose from %s", name, strings.Join(Names(), ", "))
		}
	}
	var targets []target
	for _, setup := range agents.Setups() {
		sites, named := setup.Sites(o.Place), slices.Contains(o.Agents, setup.Name)
		if named && len(sites) == 0 {
			return nil, fmt.Errorf("%s has no settings for a project; use --scope user", setup.Name)
		}
		for i, site := range sites {
			if named || len(o.Agents) == 0 && byDefault(setup, i) {
				targets = append(targets, target{site, setup.Name})
			}
		}
	}
	return targets, nil
}

// present reports whether one of a product's clients is on this machine.
func (o Options) present(setup harness.Setup, site int) bool {
	user := harness.Place{Home: o.Place.Home, Getenv: o.Place.Getenv}
	if slices.ContainsFunc(slices.Concat(setup.Sites(o.Place)[site].Signs, setup.Sites(user)[site].Signs), disk.Exists) {
		return true
	}
	for _, dir := range filepath.SplitList(o.Place.Getenv("PATH")) {
		for _, name := range setup.Programs {
			if Runnable(filepath.Join(dir, name)) {
				return true
			}
		}
	}
	return false
}

// installedBeside names the other agents than the given ones that have ckpt's hooks.
func (o Options) installedBeside(these []target) []string {
	var names []string
	for _, setup := range agents.Setups() {
		for _, site := range setup.Sites(o.Place) {
			status := Status{Site: site}
			_ = status.inspectHooks(o) // Settings that cannot be read run nothing.
			if len(status.Hooks) > 0 && !slices.ContainsFunc(these, func(t target) bool { return t.name == setup.Name }) {
				names = append(names, setup.Name)
			}
		}
	}
	return slices.Compact(names)
}
