package view

import (
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/sys/printable"
)

type pageSession struct {
	ID, Agent, Title string
	Started          moment
	Facts            []string
	Plot             *plot
	Entries          []pageEntry
}

type pageEntry struct {
	ID, Work, Trigger, Size, Headline, Problem string
	// Code is the branch and commit.
	Code  string
	Saved moment
	Facts []string
	Brief []briefPart
	// Compactions happened between this checkpoint and the one before.
	Compactions []string
	// First says that no checkpoint of its session comes before it.
	First bool
	// Inherited holds the lines that are new to this session's brief but came from an earlier session. Added lacks them.
	Added, Inherited, Removed []pageLine
}

// pageLine is a line of a brief. Its Speaker is apart so that the page's search passes over it.
type pageLine struct {
	Section, Speaker, Text string
	Inherited              bool
}

// briefPart is a heading of a brief with what stands beneath it.
type briefPart struct {
	Heading string
	Bullets []pageLine
	Others  []string
}

func newPageLine(b brief.Bullet) pageLine {
	line := pageLine{Section: oneLine(string(b.Section)), Text: oneLine(b.Text), Inherited: b.Inherited}
	if b.Section == checkpoint.Conversation {
		_, said := checkpoint.CutSpeaker(line.Text)
		line.Speaker, line.Text = strings.TrimSuffix(line.Text, said), said
	}
	return line
}

func (x index) session(history overview.SessionHistory) pageSession {
	axis := newAxis(history.Timeline, x.zone)
	s := pageSession{
		ID: oneLine(history.ID), Agent: oneLine(history.Agent), Started: newMoment(axis.first(), x.zone),
		Facts: facts(history.Timeline, axis), Plot: newPlot(history, axis, x.zone),
	}
	var titles []string
	for _, entry := range history.Entries {
		s.Entries = append(s.Entries, x.entry(entry))
		if title := x.title(entry.WorkID()); !slices.Contains(titles, title) {
			titles = slices.Insert(titles, 0, title)
		}
	}
	s.Title = strings.Join(titles, " → ")
	// Entries are newest first, so each compaction goes to the last of those that follow it.
	later := len(history.Entries) - 1
	for _, compaction := range history.Compactions {
		for later >= 0 && history.Entries[later].Created.Before(compaction.At) {
			later--
		}
		if later >= 0 && (later < len(history.Entries)-1 || len(history.Entries) == len(history.Checkpoints)) {
			s.Entries[later].Compactions = slices.Insert(s.Entries[later].Compactions, 0, compacted(compaction))
		}
	}
	return s
}

func (x index) entry(entry overview.Entry) pageEntry {
	changes := entry.Changes
	e := pageEntry{
		ID: entry.ID, Work: oneLine(entry.WorkID()), Saved: newMoment(entry.Created, x.zone), Trigger: oneLine(string(entry.Trigger)),
		Size: size(entry.Tokens), Headline: oneLine(entry.Summary), Problem: oneLine(entry.Problem),
		Brief: splitBrief(entry.Brief, entry.Lines), First: changes.First,
	}
	if code := entry.Code; code != nil {
		e.Code = oneLine(fmt.Sprintf("%s %.7s", code.Branch, code.Head))
	}
	if entry.PulledFrom != "" {
		e.Facts = append(e.Facts, "pulled from "+oneLine(entry.PulledFrom))
	}
	if changes.Tokens > 0 {
		e.Facts = append(e.Facts, "context grew by "+amount(changes.Tokens))
	} else if changes.Tokens < 0 {
		e.Facts = append(e.Facts, "context shrank by "+amount(-changes.Tokens))
	}
	for _, line := range changes.Added {
		if line.Inherited {
			e.Inherited = append(e.Inherited, newPageLine(line))
		} else {
			e.Added = append(e.Added, newPageLine(line))
		}
	}
	for _, line := range changes.Removed {
		e.Removed = append(e.Removed, newPageLine(line))
	}
	// Most summaries are the goal, which would be the same all the way down the list.
	if len(e.Added) > 0 && changes.SameSummary && !entry.Trigger.Explicit() && !guards(entry.Trigger) {
		e.Headline = e.Added[0].Text
	}
	return e
}

// splitBrief finds the headings and bullets of a brief, whatever its template. Its title repeats the entry's.
func splitBrief(text string, bullets []brief.Bullet) []briefPart {
	known := make(map[string]brief.Bullet, len(bullets))
	for _, b := range bullets {
		known[oneLine(b.Text)] = b
	}
	var parts []briefPart
	text = printable.Text(text)
	for line := range markdown.Lines(text) {
		whole := oneLine(text[line.Start:line.End])
		switch {
		case whole == "", line.Level == 1 && len(parts) == 0:
			continue
		case line.Kind == markdown.Heading:
			parts = append(parts, briefPart{Heading: line.Text})
			continue
		case len(parts) == 0, line.Kind == markdown.Bullet && len(parts[len(parts)-1].Others) > 0:
			parts = append(parts, briefPart{})
		}
		part := &parts[len(parts)-1]
		if line.Kind != markdown.Bullet {
			part.Others = append(part.Others, whole)
			continue
		}
		_, whole = markdown.CutMarks(whole)
		b := known[whole]
		b.Text = whole
		part.Bullets = append(part.Bullets, newPageLine(b))
	}
	return parts
}
