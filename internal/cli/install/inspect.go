package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/cli/install/jsondoc"
	"ckpt/internal/harness"
	"ckpt/internal/sys/disk"
)

// Status is how ckpt stands in one client's settings.
type Status struct {
	// Name selects the client in `ckpt install --agent`.
	Name string
	Site harness.Site
	// Err says why the settings cannot be read; the other findings are then incomplete.
	Err error
	// Hooks are what ckpt's hooks run, and Missing and Unapproved name events.
	Hooks               []Invocation
	Missing, Unapproved []string
	// Outdated says that another version of ckpt wrote the script that runs the hooks.
	Outdated bool
	// Flaw, if not empty, says why the client refuses the hook file.
	Flaw    string
	Verdict harness.Verdict
	// Server is nil if ckpt's MCP server is not listed.
	Server        *Invocation
	MissingSkills []string
}

// Inspect looks at the settings of every client that is on this machine.
func Inspect(o Options) []Status {
	if o.Place.Home == "" {
		return nil
	}
	// Only a name that the user gave can be wrong.
	targets, _ := o.targets(o.present)
	statuses := make([]Status, len(targets))
	for i, target := range targets {
		s := Status{Name: target.name, Site: target.Site}
		s.Err = errors.Join(s.inspectHooks(o), s.inspectServer(o))
		for _, name := range skillNames() {
			if !disk.Exists(skillPath(s.Site.Skills.Own, name)) && usersSkill(s.Site.Skills, name) == "" {
				s.MissingSkills = append(s.MissingSkills, name)
			}
		}
		statuses[i] = s
	}
	return statuses
}

func (s *Status) inspectHooks(o Options) error {
	file := s.Site.Hooks
	if file.Script != "" {
		hook, outdated, err := installedScript(file)
		if s.Outdated = outdated; hook != nil {
			s.Hooks = []Invocation{*hook}
		}
		return err
	}
	hooks, flaw, err := o.installedHooks(file)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	s.Flaw = flaw
	// A file that cannot be parsed is reported by the code that would edit it.
	s.Verdict, _ = review(s.Site)
	s.Verdict.Off = cmp.Or(s.Verdict.Off, s.Verdict.Disabled[o.hookHandler(s.Site).Command])
	for _, want := range file.Hooks {
		i := slices.IndexFunc(hooks, func(hook listed) bool { return hook.Event == want.Event })
		if i < 0 {
			s.Missing = append(s.Missing, want.Event)
			continue
		}
		s.Hooks = append(s.Hooks, hooks[i].runs)
		s.Verdict.Off = cmp.Or(s.Verdict.Off, s.Verdict.Disabled[hooks[i].Command])
		if s.Verdict.Approval != nil && s.Verdict.Approval(hooks[i].Registered) != harness.Approved {
			s.Unapproved = append(s.Unapproved, want.Event)
		}
	}
	return nil
}

func (s *Status) inspectServer(o Options) error {
	if s.Site.ServerFile == s.Site.Hooks.Path && len(s.Hooks)+len(s.Missing) == 0 {
		return nil // The file is already known to be unreadable.
	}
	return newPlan(o).editServers(s.Site, func(_ serverList, have *Invocation) error {
		if have != nil && have.runs(serverProgram) {
			s.Server = have
		}
		return nil
	})
}

// installedHooks returns ckpt's hooks in a file, and its flaw.
func (o Options) installedHooks(file harness.HookFile) (hooks []listed, flaw string, err error) {
	data, err := readOrNil(file.Path)
	if err != nil {
		return nil, "", err
	}
	doc, err := jsondoc.Parse(data, nil)
	if err != nil {
		return nil, "", err
	}
	hooks, err = listHooks(doc, file, o.Place.Getenv)
	return slices.DeleteFunc(hooks, func(hook listed) bool { return !hook.ours }), flawOf(doc, file), err
}

func flawOf(doc *jsondoc.Doc, file harness.HookFile) string {
	switch {
	case doc.HasBOM() && !file.BOM:
		return file.Path + " starts with a byte order mark, so this client does not read it"
	case !doc.Strict() && !file.Comments:
		return file.Path + " has a comment or a trailing comma, so this client does not read it"
	}
	return ""
}
