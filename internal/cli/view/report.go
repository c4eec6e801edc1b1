package view

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/redact"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/sys/wording"
	"ckpt/templates/report"
)

// listedChanges bounds the added lines, and the removed ones, that one checkpoint lists.
const listedChanges = 25

// page is what the report's template is given.
type page struct {
	Project, Policy string
	Style           template.CSS
	Script          template.JS
	Facts, Triggers []string
	Partial         bool
	Sessions        []pageSession
}

type pageSession struct {
	Name, Title string
	Facts       []string
	Plot        *plot
	Entries     []pageEntry
}

type pageEntry struct {
	ID, Time, Moment, Trigger, Size, Headline, Problem string
	Facts                                              []string
	Brief                                              []briefPart
	// Compactions happened between this checkpoint and the one before.
	Compactions []string
	// Added and Removed are nil for a checkpoint with none before it.
	Added, Removed *changeList
}

// briefPart is a heading of a brief with what stands beneath it.
type briefPart struct {
	Heading         string
	Bullets, Others []string
}

type changeList struct {
	Lines       []overview.Line
	Total, More int
}

// Report returns a page that needs nothing else, and whose policy lets it load and send nothing.
// Times are shown in the zone of the report's own.
func Report(r overview.Report) ([]byte, error) {
	// A browser hashes the text after it has normalised the line ends, which a checkout may have changed.
	style, script := strings.ReplaceAll(report.Style, "\r", ""), strings.ReplaceAll(report.Script, "\r", "")
	p := page{
		Project: oneLine(filepath.Base(r.Tree)), Partial: r.Partial, Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'", digest(style), digest(script)),
	}
	checkpoints := 0
	for _, chapter := range r.Chapters {
		session := newPageSession(chapter, r.Created.Location())
		for _, entry := range session.Entries {
			p.Triggers = append(p.Triggers, entry.Trigger)
		}
		p.Sessions, checkpoints = append(p.Sessions, session), checkpoints+len(session.Entries)
	}
	slices.Sort(p.Triggers)
	p.Triggers = slices.Compact(p.Triggers)
	p.Facts = []string{wording.Count(len(p.Sessions), "session"), wording.Count(checkpoints, "checkpoint"), "as of " + r.Created.Format("Jan 2, 2006 15:04 MST")}

	layout, err := template.New("report").Funcs(template.FuncMap{
		"join": func(parts []string) string { return strings.Join(parts, separator) },
	}).Parse(report.Page)
	var out bytes.Buffer
	if err == nil {
		err = layout.Execute(&out, p)
	}
	if err != nil {
		return nil, fmt.Errorf("draw the report: %w", err)
	}
	return out.Bytes(), nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func newPageSession(c overview.Chapter, zone *time.Location) pageSession {
	axis := newAxis(c.Timeline, zone)
	s := pageSession{Name: name(c.Session), Title: name(c.Session), Facts: facts(c.Timeline, axis), Plot: newPlot(c, axis, zone)}
	for _, entry := range c.Entries {
		s.Entries = append(s.Entries, newPageEntry(entry, zone))
	}
	// Entries are newest first, so each compaction goes to the last of those that follow it.
	later := len(c.Entries) - 1
	for _, compaction := range c.Compactions {
		for later >= 0 && c.Entries[later].Created.Before(compaction.At) {
			later--
		}
		if later >= 0 && (later < len(c.Entries)-1 || len(c.Entries) == len(c.Checkpoints)) {
			s.Entries[later].Compactions = slices.Insert(s.Entries[later].Compactions, 0, compacted(compaction))
		}
	}
	// A session is known by what it began with.
	if i := slices.IndexFunc(c.Checkpoints, func(saved checkpoint.Meta) bool { return saved.Summary != "" && !guards(saved.Trigger) }); i >= 0 {
		s.Title = oneLine(c.Checkpoints[i].Summary)
	}
	return s
}

// guards reports whether a trigger saves before a command, which is then the checkpoint's summary.
func guards(trigger checkpoint.Trigger) bool {
	return trigger == checkpoint.TriggerRisky || trigger == checkpoint.TriggerRewind
}

func newPageEntry(entry overview.Entry, zone *time.Location) pageEntry {
	e := pageEntry{
		ID: entry.ID, Time: entry.Created.In(zone).Format(dayLayout), Moment: entry.Created.Format(time.RFC3339),
		Trigger: oneLine(string(entry.Trigger)), Size: size(entry.Tokens), Headline: oneLine(entry.Summary),
		Problem: oneLine(entry.Problem), Brief: splitBrief(entry.Brief),
	}
	if code := entry.Code; code != nil && code.Branch+code.Head != "" {
		e.Facts = append(e.Facts, oneLine(fmt.Sprintf("%s %.7s", code.Branch, code.Head)))
	}
	if entry.PulledFrom != "" {
		e.Facts = append(e.Facts, "pulled from "+oneLine(entry.PulledFrom))
	}
	changes := entry.Changes
	if changes == nil {
		return e
	}
	e.Added, e.Removed = newChangeList(changes.Added), newChangeList(changes.Removed)
	if changes.Tokens > 0 {
		e.Facts = append(e.Facts, "context grew by "+amount(changes.Tokens))
	} else if changes.Tokens < 0 {
		e.Facts = append(e.Facts, "context shrank by "+amount(-changes.Tokens))
	}
	// Most summaries are the goal, which would be the same all the way down the list.
	if len(e.Added.Lines) > 0 && changes.SameSummary && !entry.Trigger.Explicit() && !guards(entry.Trigger) {
		e.Headline = e.Added.Lines[0].Text
	}
	return e
}

func newChangeList(lines []overview.Line) *changeList {
	list := &changeList{Total: len(lines), More: max(len(lines)-listedChanges, 0)}
	for _, line := range lines[:len(lines)-list.More] {
		list.Lines = append(list.Lines, overview.Line{Section: checkpoint.Section(oneLine(string(line.Section))), Text: oneLine(line.Text)})
	}
	return list
}

// splitBrief finds the headings and bullets of a brief, whatever its template. Its title repeats the entry's.
func splitBrief(text string) []briefPart {
	var parts []briefPart
	for line := range markdown.Lines(redact.Printable(text)) {
		switch bullet := line.Kind == markdown.Bullet; {
		case line.Text == "", line.Level == 1 && len(parts) == 0:
			continue
		case line.Kind == markdown.Heading:
			parts = append(parts, briefPart{Heading: line.Text})
			continue
		case len(parts) == 0, bullet && len(parts[len(parts)-1].Others) > 0:
			parts = append(parts, briefPart{})
		}
		if part := &parts[len(parts)-1]; line.Kind == markdown.Bullet {
			part.Bullets = append(part.Bullets, line.Text)
		} else {
			part.Others = append(part.Others, line.Text)
		}
	}
	return parts
}
