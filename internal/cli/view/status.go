package view

import (
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/sys/wording"
)

const (
	// The percentages of the way to compaction at which the gauge changes colour.
	fullShare, urgentShare = 70, 90
	// The gauge's width in the status, and in a status bar.
	gaugeCells, barCells = 20, 8

	statusIndent = "  Context  "
)

// Status draws the live sessions, the latest checkpoint and the watcher.
func (t Terminal) Status(s overview.Status) string {
	var out strings.Builder
	if s.Disabled {
		out.WriteString(t.flow("", phrase{{yellow, "ckpt is turned off here"}}, say("see `disable` in `ckpt config`")) + "\n")
	}
	for _, live := range s.Sessions {
		out.WriteString(t.session(live, s) + "\n")
	}
	if len(s.Sessions) == 0 {
		none := "No live session"
		if s.Tree != "" {
			none += " in " + oneLine(s.Tree)
		}
		out.WriteString(t.line(phrase{{bold, none}}) + "\n")
	}
	shown := s.Latest != nil && slices.ContainsFunc(s.Sessions, func(live overview.Live) bool { return live.ID == s.Latest.Session })
	if !shown && (s.Latest != nil || len(s.Sessions) == 0) {
		out.WriteString(t.saved("Latest   ", s.Latest))
	}
	return out.String() + t.flow("Watcher  ", watcher(s.Watcher)...) + t.writer(s.Writer)
}

func (t Terminal) session(live overview.Live, s overview.Status) string {
	title := append([]phrase{{{bold, name(live.Session)}}}, sayEach(traits(live.Session))...)
	if live.Model != "" {
		title = append(title, say(oneLine(live.Model)))
	}
	out := t.flow("", append(title, say("active "+t.ago(live.Active)))...)
	if saved := live.Latest; saved != nil && saved.Work.Title != "" {
		facts := []phrase{say(oneLine(saved.Work.Title))}
		if saved.Work.Branch != "" {
			facts = append(facts, say("on "+oneLine(saved.Work.Branch)))
		}
		out += t.flow("  Work     ", facts...)
	}
	if s.Tree != live.Tree {
		out += t.flow("  Folder   ", say(oneLine(live.Tree)))
	}
	cells := gaugeCells
	if t.Width > 0 {
		cells = max(min(cells, t.Width-len(statusIndent+" 100%")), 0)
	}
	context := []phrase{say("size not reported yet")}
	switch {
	case live.Tokens > 0 && live.CompactsAt > 0:
		context = []phrase{gauge(live, cells), say(amount(live.Tokens) + " tokens"), say("compacts at " + amount(live.CompactsAt))}
	case live.Tokens > 0:
		context = []phrase{say(amount(live.Tokens) + " tokens")}
	}
	if live.Compactions > 0 {
		context = append(context, say(wording.Count(live.Compactions, "compaction")))
	}
	return out + t.flow(statusIndent, context...) +
		t.saved("  Saved    ", live.Latest) +
		t.flow("  Next     ", t.next(live, s.Watcher)...) +
		t.flow("  Added    ", say(wording.Count(live.Added, "token")+" by ckpt"))
}

// gauge shows how far a context is on its way to compaction. It is full only once it is there.
func gauge(live overview.Live, cells int) phrase {
	share := float64(live.Tokens) / float64(live.CompactsAt)
	percent := int(100 * share)
	filled := min(max(int(share*float64(cells)), 1), cells)
	colour := green
	if percent >= urgentShare {
		colour = red
	} else if percent >= fullShare {
		colour = yellow
	}
	return phrase{{colour, strings.Repeat("█", filled)}, {faint, strings.Repeat("░", cells-filled)}, {plain, fmt.Sprintf(" %d%%", percent)}}
}

func (t Terminal) saved(label string, saved *checkpoint.Meta) string {
	if saved == nil {
		return t.flow(label, say("no checkpoint yet"))
	}
	out := t.flow(label, say(oneLine(saved.ID)), say(t.ago(saved.Created)), say(oneLine(string(saved.Trigger))))
	if summary := oneLine(saved.Summary); summary != "" {
		out += t.flow(strings.Repeat(" ", len(label)), phrase{{faint, summary}})
	}
	return out
}

func (t Terminal) next(live overview.Live, w overview.Watcher) []phrase {
	next, watched := live.Next, w.Running && !w.Stalled
	if next.Due != "" {
		due := []phrase{{{yellow, fmt.Sprintf("due now (%s)", next.Due)}}}
		if !watched {
			due = append(due, say("saved at the next hook"))
		}
		return due
	}
	var phrases []phrase
	if live.Unsaved {
		phrases = append(phrases, say("when the turn ends"))
	}
	if !next.At.IsZero() && watched {
		phrases = append(phrases, say(fmt.Sprintf("in %s (%s)", duration(next.At.Sub(t.Now)), checkpoint.TriggerTime)))
	}
	if next.Tokens > 0 {
		phrases = append(phrases, say(fmt.Sprintf("at %s tokens (%s)", amount(next.Tokens), next.Trigger)))
	}
	if !live.Unsaved {
		phrases = append(phrases, say("nothing is unsaved"))
	}
	return phrases
}

func watcher(w overview.Watcher) []phrase {
	pid := say(fmt.Sprintf("pid %d", w.PID))
	switch {
	case w.Stalled:
		return []phrase{{{red, "not answering"}}, pid, say("run `ckpt doctor`")}
	case w.Running:
		return []phrase{{{green, "running"}}, pid}
	case w.Autostart:
		return []phrase{say("not running"), say("the next hook starts it")}
	}
	return []phrase{say("not running"), say("watch.autostart is off"), say("hooks still save")}
}
