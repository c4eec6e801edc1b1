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

	"ckpt/internal/engine/overview"
	"ckpt/internal/sys/wording"
	"ckpt/templates/report"
)

// page is what the report's template is given.
type page struct {
	Project, Policy string
	Style           template.CSS
	Script          template.JS
	Facts, Triggers []string
	Partial         bool
	Work            []pageWork
	Statements      []pageStatement
	Sessions        []pageSession
}

// moment is a time as people and as programs read it.
type moment struct{ Text, ISO string }

func newMoment(at time.Time, zone *time.Location) moment {
	return moment{at.In(zone).Format(dayLayout), at.UTC().Format("2006-01-02T15:04:05.000Z")}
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
	index := newIndex(r)
	for _, history := range r.Sessions {
		session := index.session(history)
		for _, entry := range session.Entries {
			p.Triggers = append(p.Triggers, entry.Trigger)
		}
		p.Sessions = append(p.Sessions, session)
	}
	slices.Sort(p.Triggers)
	p.Triggers = slices.Compact(p.Triggers)
	for _, work := range r.Work {
		p.Work = append(p.Work, index.work(work))
	}
	for _, statement := range r.Statements {
		p.Statements = append(p.Statements, index.statement(statement))
	}
	p.Facts = []string{wording.Count(len(p.Sessions), "session"), wording.Count(len(index.listed), "checkpoint"), "as of " + r.Created.Format("Jan 2, 2006 15:04 MST")}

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
