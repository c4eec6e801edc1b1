package view

import (
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
)

// wideList is the width from which all the columns of a list leave room for a summary.
const wideList = 110

// Checkpoints draws a table of checkpoints. To show the summaries, a narrow terminal gets only the end of
// each id, which commands take as well, no sizes, and routes only if one is not the default.
func (t Terminal) Checkpoints(metas []checkpoint.Meta) string {
	narrow := t.Width > 0 && t.Width < wideList
	routed := slices.ContainsFunc(metas, func(meta checkpoint.Meta) bool { return meta.Route != checkpoint.DefaultRoute })
	var rows [][]string
	add := func(id, saved, agent, route, trigger, tokens, summary string) {
		end := id[strings.LastIndex(id, "-")+1:]
		switch {
		case !narrow:
			rows = append(rows, []string{id, saved, agent, route, trigger, tokens, summary})
		case routed:
			rows = append(rows, []string{end, saved, agent, route, trigger, summary})
		default:
			rows = append(rows, []string{end, saved, agent, trigger, summary})
		}
	}
	add("ID", "SAVED", "AGENT", "ROUTE", "TRIGGER", "TOKENS", "SUMMARY")
	for _, meta := range metas {
		agent := meta.Agent
		if meta.AgentID != "" {
			agent += "/" + meta.AgentID
		}
		if meta.PulledFrom != "" {
			agent += "@" + meta.PulledFrom
		}
		add(meta.ID, t.ago(meta.Created), agent, meta.Route, string(meta.Trigger), strconv.Itoa(meta.Tokens), meta.Summary)
	}
	return t.Table(rows)
}
