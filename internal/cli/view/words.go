// Package view draws status, tables, timelines and reports. It does no I/O, and the hook never links it.
package view

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/sys/printable"
	"ckpt/internal/sys/wording"
)

const (
	separator   = " · "
	clockLayout = "15:04"
	dayLayout   = "Jan 2 15:04"
)

// oneLine makes stored text safe to show on one line.
func oneLine(text string) string { return markdown.OneLine(printable.Text(text)) }

// amount writes a number of tokens with about three digits.
func amount(tokens int) string {
	scaled := func(unit float64, decimals int) string {
		text := strconv.FormatFloat(float64(tokens)/unit, 'f', decimals, 64)
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	switch {
	case tokens < 1000:
		return strconv.Itoa(tokens)
	case tokens < 10_000:
		return scaled(1e3, 1) + "k"
	case tokens < 999_500:
		return strconv.Itoa((tokens+500)/1000) + "k"
	}
	return scaled(1e6, 2) + "M"
}

// size is an amount that may be unknown.
func size(tokens int) string {
	if tokens <= 0 {
		return "–"
	}
	return amount(tokens)
}

func duration(span time.Duration) string {
	switch minutes := int(span.Round(time.Minute).Minutes()); {
	case span < time.Minute:
		return fmt.Sprintf("%d s", int(span.Seconds()))
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes < 48*60:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", minutes/60, minutes%60), " 0 min")
	default:
		return wording.Count(minutes/(24*60), "day")
	}
}

// name is the agent and the start of the session's id, which is enough to name it in a command.
func name(s overview.Session) string {
	const uuidLength = 36
	id := oneLine(s.ID)
	if len(id) == uuidLength {
		id, _, _ = strings.Cut(id, "-")
	}
	return oneLine(s.Agent) + " " + id
}

// traits lists what sets a session apart from the usual one.
func traits(s overview.Session) []string {
	var traits []string
	if s.Route != checkpoint.DefaultRoute {
		traits = append(traits, "route "+oneLine(s.Route))
	}
	if s.AgentID != "" {
		traits = append(traits, "agent "+oneLine(s.AgentID))
	}
	if s.Headless {
		traits = append(traits, "headless")
	}
	return traits
}

// facts sums a timeline up.
func facts(t *overview.Timeline, axis axis) []string {
	facts := append(traits(t.Session), axis.first().Format(dayLayout))
	if span := axis.last().Sub(axis.first()); span >= time.Second {
		facts = append(facts, duration(span))
	}
	facts = append(facts, wording.Count(len(t.Checkpoints), "checkpoint"))
	if len(t.Compactions) > 0 {
		facts = append(facts, wording.Count(len(t.Compactions), "compaction"))
	}
	if peak := t.Peak(); peak > 0 {
		facts = append(facts, "peak "+amount(peak))
	}
	if t.CompactsAt > 0 {
		facts = append(facts, "compacts at "+amount(t.CompactsAt))
	}
	if t.Source == overview.FromCheckpoints && len(t.Points) > 0 {
		facts = append(facts, "sizes from checkpoints only")
	}
	return facts
}

func compacted(c overview.Compaction) string {
	text := "Compacted"
	if c.Before > 0 {
		text += " from " + amount(c.Before)
	}
	if c.After > 0 {
		text += " to " + amount(c.After)
	}
	return text
}
