// Package formats turns checkpoints and notes into the files that other workflows read, and
// recognises those files again by their content, whoever wrote them. It does no I/O.
package formats

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
)

// Format is the name of a form.
type Format string

// The forms.
const (
	Brief     Format = "brief"
	WhatsNext Format = "whats-next"
	Route     Format = "route"
	JSON      Format = "json"
	Handoff   Format = "handoff"
	Learnings Format = "learnings"
	EdgeCases Format = "edge-cases"
	History   Format = "history"
)

// Names lists the forms.
func Names() []string {
	return []string{
		string(Brief), string(WhatsNext), string(Route), string(JSON), string(Handoff),
		string(Learnings), string(EdgeCases), string(History),
	}
}

// Named returns the form with this name.
func Named(name string) (Format, error) {
	if lower := strings.ToLower(name); slices.Contains(Names(), lower) {
		return Format(lower), nil
	}
	return "", fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(Names(), ", "))
}

// OfCheckpoint reports whether the form shows one checkpoint, and not a project's notes or sessions.
func (f Format) OfCheckpoint() bool { return f != Learnings && f != EdgeCases && f != History }

// Path returns the usual place of the form, relative to the work tree.
func (f Format) Path(of checkpoint.Meta) string {
	const memory = ".ai/memory/"
	switch f {
	case Brief:
		return "CHECKPOINT.md"
	case WhatsNext:
		return "whats-next.md"
	case Route:
		return ".autonomous/context/routes/" + fileName(of.Route) + ".md"
	case JSON:
		name := strconv.FormatInt(of.Created.UnixMilli(), 10)
		if of.AgentID != "" {
			name = fileName(of.AgentID) + "-" + name
		}
		return memory + "checkpoints/checkpoint-" + name + ".json"
	case Handoff:
		return memory + "handoff.json"
	case Learnings:
		return memory + "accumulated-learnings.md"
	case EdgeCases:
		return memory + "edge-cases.md"
	default:
		return memory + "session-history.md"
	}
}

// fileName escapes what would leave the folder or what some system refuses; no two names collide.
func fileName(name string) string {
	var out strings.Builder
	for _, r := range name {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|%`, r) {
			out.WriteString(url.QueryEscape(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
