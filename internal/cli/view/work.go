package view

import (
	"cmp"
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
)

// Work draws a table of pieces of work, each given as its latest checkpoint. It names work trees only if one is not here.
func (t Terminal) Work(pieces []checkpoint.Meta, here string) string {
	const treeColumn = 5
	rows := [][]string{{"ID", "ACTIVE", "STATE", "AGENT", "BRANCH", "TREE", "TITLE"}}
	for _, m := range pieces {
		state, agent, tree, title := "open", m.Agent, "here", m.Title()
		if m.Work.Finished() {
			state = "finished"
		}
		if m.PulledFrom != "" {
			agent += "@" + m.PulledFrom
		}
		if m.Tree != here {
			tree = filepath.Base(m.Tree)
		}
		if m.Route != checkpoint.DefaultRoute {
			title = m.Route + ": " + title
		}
		rows = append(rows, []string{m.WorkID(), t.ago(m.Created), state, agent, cmp.Or(m.Work.Branch, "-"), tree, title})
	}
	if !slices.ContainsFunc(pieces, func(m checkpoint.Meta) bool { return m.Tree != here }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], treeColumn, treeColumn+1)
		}
	}
	return t.Table(rows)
}
