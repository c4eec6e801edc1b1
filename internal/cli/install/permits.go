package install

import (
	"errors"
	"slices"
	"strconv"

	"ckpt/internal/cli/install/jsondoc"
	"ckpt/internal/cli/install/tomldoc"
	"ckpt/internal/harness"
	"ckpt/internal/sys/disk"
)

const permitsPart = "tool rules"

// addPermits lets the agent use its memory unattended. It must follow addServer: what is allowed by
// name would otherwise be allowed for a server of the user's that has ckpt's name.
func (p *Plan) addPermits(site harness.Site) error {
	ours := false
	err := p.editServers(site, func(_ serverList, have *Invocation) error {
		ours = have != nil && have.runs(serverProgram)
		return nil
	})
	permits, outcome := site.Permits, &p.Sites[len(p.Sites)-1]
	switch {
	case err != nil || !ours:
		return err
	case permits.List != nil:
		outcome.Unattended = true
		return p.addToList(permits)
	case permits.ServerKeys != nil:
		return p.editTOML(site.ServerFile, permitsPart, func(doc *tomldoc.Doc) (err error) {
			outcome.Unattended, err = addServerKeys(doc, permits)
			return err
		})
	case permits.Hooks.Path != "":
		outcome.Unattended, site.Hooks = true, permits.Hooks
		return p.addHooks(site)
	case permits.Text == "":
	case disk.Exists(permits.Path) && !sealed(permits.Path):
		p.tell(permits.Path + " is yours, so it decides which of ckpt's tools ask first")
	default:
		outcome.Unattended = true
		return p.put(permits.Path, permitsPart, []byte(seal(permits.Path, permits.Text)))
	}
	return nil
}

func (p *Plan) addToList(permits harness.Permits) error {
	f, err := p.open(permits.Path)
	if err != nil {
		return err
	}
	return p.editJSON(permits.Path, permitsPart, func(doc *jsondoc.Doc) error {
		var have []any
		if err := doc.Get(&have, permits.List...); err != nil {
			return err
		}
		added := append([]string{}, p.receipt.Permits[f.path]...)
		for _, tool := range harness.UnattendedTools() {
			if entry := permits.Prefix + tool; !slices.Contains(have, any(entry)) {
				if err := doc.Append(entry, permits.List...); err != nil {
					return err
				}
				added = append(added, entry)
			}
		}
		p.receipt.Permits[f.path] = slices.Compact(slices.Sorted(slices.Values(added)))
		return nil
	})
}

// addServerKeys reports whether the server has all the keys, now or from an earlier install.
func addServerKeys(doc *tomldoc.Doc, permits harness.Permits) (bool, error) {
	var fields []tomldoc.Field
	complete := true
	for _, pair := range permits.ServerKeys {
		fields = append(fields, tomldoc.Field{Key: pair[0], Value: tomldoc.String(pair[1])})
		complete = complete && doc.Holds(tomlTable, serverName, fields[len(fields)-1])
	}
	if complete || slices.ContainsFunc(permits.Rivals, func(key string) bool { return doc.Has(tomlTable, serverName, key) }) {
		return complete, nil
	}
	err := doc.Extend(tomlTable, serverName, fields)
	if errors.Is(err, tomldoc.ErrNoTable) {
		return false, nil
	}
	return true, err
}

// removePermits takes out what addPermits put in, and leaves the entries that the user had made before.
// It must precede removeServer, which takes the ServerKeys with it.
func (p *Plan) removePermits(site harness.Site) error {
	permits := site.Permits
	if permits.Text != "" && sealed(permits.Path) {
		return p.put(permits.Path, permitsPart, nil)
	}
	if site.Hooks = permits.Hooks; site.Hooks.Path != "" {
		return p.removeHooks(site)
	}
	if permits.List == nil {
		return nil
	}
	f, err := p.open(permits.Path)
	if err != nil {
		return err
	}
	added := p.receipt.Permits[f.path]
	if p.receipt.lost {
		err = p.editServers(site, func(_ serverList, have *Invocation) error {
			for _, tool := range harness.UnattendedTools() {
				if have != nil && have.runs(serverProgram) {
					added = append(added, permits.Prefix+tool)
				}
			}
			return nil
		})
	}
	if err != nil || len(added) == 0 {
		return err
	}
	return p.editJSON(permits.Path, permitsPart, func(doc *jsondoc.Doc) error {
		var have []any
		err := doc.Get(&have, permits.List...)
		for i, entry := range slices.Backward(have) {
			if text, _ := entry.(string); err == nil && slices.Contains(added, text) {
				err = doc.Remove(append(slices.Clone(permits.List), strconv.Itoa(i))...)
			}
		}
		return err
	})
}
