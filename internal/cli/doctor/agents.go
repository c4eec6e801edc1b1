package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/cli/install"
	"ckpt/internal/engine/status"
	"ckpt/internal/sys/wording"
)

// client is ckpt's standing in one file of settings.
type client struct {
	install.Status
	inProject bool
}

func (c client) hasCkpt() bool { return len(c.Hooks) > 0 || c.Verdict.Plugin }

func (c client) area() string {
	if c.inProject {
		return c.Site.Title + " (project)"
	}
	return c.Site.Title
}

// reinstall is the remedy for all that `ckpt install` writes.
func (c client) reinstall() string {
	if c.inProject {
		return "Run `ckpt install --agent " + c.Name + " --scope project`."
	}
	return "Run `ckpt install --agent " + c.Name + "`."
}

func (x *exam) clients() []client {
	var all []client
	options := x.Install
	for _, options.Place.Project = range []string{"", x.tree} {
		for _, status := range install.Inspect(options) {
			if !slices.ContainsFunc(all, func(c client) bool { return c.Site.Hooks.Path == status.Site.Hooks.Path }) {
				all = append(all, client{status, options.Place.Project != ""})
			}
		}
	}
	return all
}

func (x *exam) checkAgents() {
	all := x.clients()
	if len(all) == 0 {
		x.note("agents", Warning, "none was found, so only commands save", "Install an agent, then run `ckpt install`.")
	}
	// One agent without ckpt may be the user's choice. With none, ckpt does nothing.
	absence := Failure
	if slices.ContainsFunc(all, client.hasCkpt) {
		absence = Warning
	}
	for i, c := range all {
		told := slices.ContainsFunc(all[:i], func(other client) bool { return other.Verdict.Off == c.Verdict.Off })
		covered := slices.ContainsFunc(all, func(other client) bool { return other.Site.Title == c.Site.Title && other.hasCkpt() })
		if c.Verdict.Off != "" && covered && !told {
			x.note(c.area(), Failure, "ckpt's hooks are turned off by "+c.Verdict.Off, "Remove that setting, or ask the administrator who made it.")
		}
		switch {
		case c.Err != nil && c.inProject && !c.hasCkpt():
			x.note(c.area(), Warning, c.Err.Error(), "Mend that file; the client may refuse it too.")
		case c.Err != nil:
			x.note(c.area(), Failure, c.Err.Error(), "Mend that file. "+c.reinstall())
		case c.hasCkpt():
			x.checkClient(c)
		case !covered && !c.inProject:
			x.note(c.area(), absence, "ckpt's hooks are not registered in "+c.Site.Hooks.Path, c.reinstall())
		}
	}
}

func (x *exam) checkClient(c client) {
	before, where := len(x.checks), "the plugin is enabled"
	if len(c.Hooks) > 0 {
		where = wording.Count(len(c.Hooks), "hook") + " registered in " + c.Site.Hooks.Path
		if c.Site.Hooks.Script != "" {
			where = "ckpt's plugin is " + c.Site.Hooks.Path
		}
		x.checkHooks(c)
		x.checkTools(c)
	} else if c.Verdict.PluginUnreviewed {
		x.note(c.area(), Failure, "the plugin's hooks are not approved, so they do not run", c.Site.Advice)
	}
	if len(c.Hooks) > 0 && c.Verdict.Plugin {
		x.note(c.area(), Warning, "ckpt is installed twice, in the settings and as a plugin: briefs come once, but tools are listed twice", "Remove one of them.")
	}
	if x.ws != nil {
		where += "; " + x.checkContact(c)
	}
	if !slices.ContainsFunc(x.checks[before:], func(check Check) bool { return check.Level == Failure }) {
		x.checks = slices.Insert(x.checks, before, Check{Area: c.area(), Level: OK, Detail: where})
	}
}

func (x *exam) checkHooks(c client) {
	path := c.Site.Hooks.Path
	if c.Flaw != "" {
		x.note(c.area(), Failure, c.Flaw, "Take that out of the file.")
	}
	if c.Outdated {
		x.note(c.area(), Warning, path+" is from another version of ckpt", c.reinstall())
	}
	if len(c.Missing) > 0 {
		x.note(c.area(), Failure, "hooks are missing from "+path+": "+few(c.Missing), c.reinstall())
	}
	if len(c.Unapproved) > 0 {
		x.note(c.area(), Failure, "hooks are registered but not approved, so they do not run: "+few(c.Unapproved), c.Site.Advice)
	}
	if i := slices.IndexFunc(c.Hooks, func(hook install.Invocation) bool { return !install.Runnable(hook.Command) }); i >= 0 {
		x.note(c.area(), Failure, "the hooks run "+c.Hooks[i].Command+", which is missing or not executable", c.reinstall())
		return
	}
	hook := c.Hooks[0]
	watcher := filepath.Join(filepath.Dir(hook.Command), "ckpt-watch")
	if x.config.Watch.Autostart && filepath.IsAbs(watcher) && !install.Runnable(watcher) {
		x.note(c.area(), Warning, watcher+" is missing, so nothing is saved in the middle of a turn", "Run install.sh again.")
	}
	if ours := (install.Invocation{Args: x.Install.Flags()}); hook.Store() != ours.Store() {
		x.note(c.area(), Warning, fmt.Sprintf("the hooks use %s, not the store checked here", cmp.Or(hook.Store(), "the default store")),
			"Give CKPT_HOME the value that it had when you installed, or change the hooks: "+c.reinstall())
	}
}

func (x *exam) checkTools(c client) {
	switch {
	case c.Server == nil:
		x.note(c.area(), Warning, "ckpt's MCP server is not listed in "+c.Site.ServerFile+", so the skills do not work", c.reinstall())
	case !install.Runnable(c.Server.Command):
		x.note(c.area(), Failure, "the MCP server is "+c.Server.Command+", which is missing or not executable", c.reinstall())
	}
	if len(c.MissingSkills) > 0 {
		x.note(c.area(), Warning, "skills are missing: "+few(c.MissingSkills), c.reinstall())
	}
}

// checkContact returns when the agent was last seen.
func (x *exam) checkContact(c client) string {
	contact, err := status.ActivityOf(x.ws, c.Site.Agent)
	if err != nil {
		x.storeFault(err)
		return "its sessions cannot be read"
	}
	// The sessions of a client inside another product cannot be told from those of the client itself.
	if c.Name != c.Site.Agent {
		return "not verified on the real client"
	}
	if len(contact.UnknownTypes) > 0 {
		x.note(c.area(), Warning, "its transcripts have record types that ckpt passes over: "+few(contact.UnknownTypes),
			"Upgrade ckpt. If briefs lack something, report these names.")
	}
	if settings, err := os.Stat(c.Site.Hooks.Path); err == nil && !c.inProject && contact.Unhooked.After(settings.ModTime()) {
		x.note(c.area(), Warning, "no hook ran in its latest session, active "+x.age(contact.Unhooked),
			"Start a new session, in a folder that the client trusts and where ckpt is not turned off.")
	}
	if contact.Hooked.IsZero() {
		return "no hook has run yet"
	}
	return "last seen " + x.age(contact.Hooked)
}
