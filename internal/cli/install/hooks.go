package install

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"ckpt/internal/cli/install/jsondoc"
	"ckpt/internal/harness"
)

type handler struct {
	Type    string `json:"type"`
	Matcher string `json:"matcher,omitempty"` // Only in a flat list.
	Command string `json:"command"`
	// Args, if there are any, make Command a program and not a line for a shell.
	Args    []string `json:"args,omitempty"`
	Timeout int      `json:"timeout"`
}

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// listed is a handler in a hook file, whoever put it there.
type listed struct {
	harness.Registered
	// path leads to its group if it is alone there, and else to the handler.
	path  []string
	alone bool
	ours  bool
	// runs is what a hook of ours runs.
	runs Invocation
}

// listHooks returns the handlers in file order within each event. It passes over entries of a shape
// that it does not know, which are another tool's business.
func listHooks(doc *jsondoc.Doc, file harness.HookFile, getenv harness.Getenv) ([]listed, error) {
	var events map[string]json.RawMessage
	if err := doc.Get(&events, file.Key); err != nil {
		return nil, err
	}
	var all []listed
	for _, event := range slices.Sorted(maps.Keys(events)) {
		var entries []json.RawMessage
		_ = json.Unmarshal(events[event], &entries)
		for g, entry := range entries {
			found := decodeGroup(entry, file.Flat)
			for h, one := range found.Hooks {
				hook := listed{
					Registered: harness.Registered{Event: event, Matcher: found.Matcher, Command: one.Command, Timeout: one.Timeout, Group: g, Handler: h},
					path:       []string{file.Key, event, strconv.Itoa(g)},
					alone:      len(found.Hooks) == 1,
				}
				if !hook.alone {
					hook.path = append(hook.path, "hooks", strconv.Itoa(h))
				}
				hook.runs, hook.ours = parseHook(one, getenv)
				all = append(all, hook)
			}
		}
	}
	return all, nil
}

func decodeGroup(entry json.RawMessage, flat bool) group {
	var found group
	var into any = &found
	if flat {
		found.Hooks = make([]handler, 1)
		into = &found.Hooks[0]
	}
	_ = json.Unmarshal(entry, into)
	return found
}

// definition is what stands in an event's list for a hook, or in a group that others share.
func definition(file harness.HookFile, hook harness.Hook, one handler, alone bool) any {
	one.Timeout = int(hook.Timeout / file.TimeoutUnit)
	if file.Flat {
		one.Matcher = hook.Matcher
	}
	if file.Flat || !alone {
		return one
	}
	return group{Matcher: hook.Matcher, Hooks: []handler{one}}
}

// addHooks updates ckpt's hooks where they stand and appends the missing ones, so that no hook of
// anyone's changes position, which would cost it Codex's approval.
func (p *Plan) addHooks(site harness.Site) error {
	file, command := site.Hooks, p.options.hookHandler(site)
	if file.Script != "" {
		return p.putScript(file, []byte(script(file, p.options.invoke(hookProgram, site))))
	}
	return p.editJSON(file.Path, "hooks", func(doc *jsondoc.Doc) error {
		all, err := listHooks(doc, file, p.options.Place.Getenv)
		if err != nil {
			return err
		}
		if flaw := flawOf(doc, file); flaw != "" {
			p.tell(flaw + "; take that out, or no hook in it runs")
		}
		for _, hook := range file.Hooks {
			if i := slices.IndexFunc(all, func(l listed) bool { return l.ours && l.Event == hook.Event }); i >= 0 {
				all[i].ours = false
				err = doc.Set(definition(file, hook, command, all[i].alone), all[i].path...)
			} else {
				err = doc.Append(definition(file, hook, command, true), file.Key, hook.Event)
			}
			if err != nil {
				return err
			}
		}
		// What is still marked is a duplicate, or on an event that ckpt no longer needs.
		return dropOurs(doc, all, site)
	})
}

func (p *Plan) removeHooks(site harness.Site) error {
	if site.Hooks.Script != "" {
		return p.putScript(site.Hooks, nil)
	}
	return p.editJSON(site.Hooks.Path, "hooks", func(doc *jsondoc.Doc) error {
		all, err := listHooks(doc, site.Hooks, p.options.Place.Getenv)
		if err != nil {
			return err
		}
		return dropOurs(doc, all, site)
	})
}

func dropOurs(doc *jsondoc.Doc, all []listed, site harness.Site) error {
	verdict, _ := review(site)
	reviewedLater := map[string]bool{}
	for _, hook := range slices.Backward(all) {
		var err error
		switch {
		case !hook.ours:
			if verdict.Approval != nil && verdict.Approval(hook.Registered) != harness.Unreviewed {
				reviewedLater[hook.Event] = true
			}
		case reviewedLater[hook.Event] && hook.alone:
			// An empty group holds the place, so that the hooks after it keep their approval.
			err = doc.Set(group{Hooks: []handler{}}, hook.path...)
		default:
			err = doc.Remove(hook.path...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func review(site harness.Site) (harness.Verdict, error) {
	if site.Review == nil {
		return harness.Verdict{}, nil
	}
	return site.Review()
}
