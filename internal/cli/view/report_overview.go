package view

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/sys/wording"
)

type pageWork struct {
	ID, Title string
	// Newest is its newest checkpoint on the page, if it has any there.
	Newest   string
	Finished bool
	Active   moment
	Branch   string
	Facts    []string
	Open     pageLine
}

type pageStatement struct {
	pageLine
	First moment
	// Entry is the checkpoint of its first appearance, if that is on the page. Work is the id of its work.
	Entry, Work string
	Earlier     bool
	Ended       bool
	Facts       []string
}

// index holds what the parts of a page need to know of each other.
type index struct {
	zone *time.Location
	tree string
	// listed holds the ids of the checkpoints on the page.
	listed map[string]bool
	// titles and newest are by the id of a piece of work.
	titles map[string]string
	newest map[string]checkpoint.Meta
}

func newIndex(r overview.Report) index {
	x := index{zone: r.Created.Location(), tree: r.Tree, listed: map[string]bool{}, titles: map[string]string{}, newest: map[string]checkpoint.Meta{}}
	for _, work := range r.Work {
		x.offerTitle(work.Meta)
	}
	for _, session := range r.Sessions {
		for _, entry := range session.Entries {
			x.listed[entry.ID] = true
			x.offerTitle(entry.Meta)
			if id := entry.WorkID(); entry.Created.After(x.newest[id].Created) {
				x.newest[id] = entry.Meta
			}
		}
	}
	return x
}

// offerTitle keeps the first title of a piece of work that says what it is: a command such as "/init" does not.
func (x index) offerTitle(saved checkpoint.Meta) {
	if saved.Work.Title == "" && guards(saved.Trigger) {
		return
	}
	isVague := func(title string) bool {
		return strings.HasPrefix(title, "/") && !strings.Contains(title, " ") || title == ""
	}
	if id, title := saved.WorkID(), oneLine(saved.Title()); isVague(x.titles[id]) && (!isVague(title) || x.titles[id] == "") {
		x.titles[id] = title
	}
}

func (x index) title(work string) string {
	title := x.titles[work]
	if strings.HasPrefix(title, "/") && !strings.Contains(title, " ") {
		return "Ran the command " + title
	}
	return cmp.Or(title, "Untitled work")
}

// guards reports whether a trigger saves before a command, which is then the checkpoint's summary.
func guards(trigger checkpoint.Trigger) bool {
	return trigger == checkpoint.TriggerRisky || trigger == checkpoint.TriggerRewind
}

func (x index) work(w overview.Work) pageWork {
	id := w.WorkID()
	row := pageWork{
		ID: oneLine(id), Title: x.title(id), Newest: x.newest[id].ID, Finished: w.Work.Finished(),
		Active: newMoment(w.Created, x.zone), Branch: oneLine(w.Work.Branch),
	}
	if w.Route != checkpoint.DefaultRoute {
		row.Facts = append(row.Facts, "route "+oneLine(w.Route))
	}
	if w.PulledFrom != "" {
		row.Facts = append(row.Facts, "pulled from "+oneLine(w.PulledFrom))
	} else if w.Tree != x.tree {
		row.Facts = append(row.Facts, "in the work tree "+oneLine(filepath.Base(w.Tree)))
	}
	agents := slices.Compact(slices.Sorted(slices.Values(w.Agents)))
	row.Facts = append(row.Facts, wording.Count(len(w.Agents), "session"), oneLine(strings.Join(agents, ", ")))
	if !row.Finished {
		row.Open = newPageLine(w.Open)
	}
	return row
}

func (x index) statement(s overview.Statement) pageStatement {
	row := pageStatement{
		pageLine: pageLine{Section: "decision", Text: oneLine(s.Text)}, First: newMoment(s.First.Created, x.zone),
		Earlier: s.Earlier, Ended: !s.Last.IsZero(),
	}
	if s.Section == checkpoint.Rules {
		row.Section = "rule"
	}
	if s.Origin == checkpoint.FromUser {
		row.Facts = append(row.Facts, "by you")
	} else {
		row.Facts = append(row.Facts, "from the "+oneLine(string(cmp.Or(s.Origin, checkpoint.FromAgent))))
	}
	if s.First.ID != "" {
		row.Work = oneLine(s.First.WorkID())
		row.Facts = append(row.Facts, x.title(s.First.WorkID()))
	}
	if x.listed[s.First.ID] {
		row.Entry = s.First.ID
	}
	if s.Pinned {
		row.Facts = append(row.Facts, "pinned")
	}
	if row.Ended {
		row.Facts = append(row.Facts, "held until "+newMoment(s.Last, x.zone).Text)
	}
	return row
}
