package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/outline"
)

// line is an item on its way into a brief.
type line struct {
	checkpoint.Item
	strategy string
	// tier orders lines before their scores do; lower is better.
	tier int
	// priority is its score, less what it loses to better lines of its section.
	priority float32
	// repeat marks a line whose text another line holds.
	repeat bool
	// whole is the full text on one line, and wording is what the brief has room for.
	whole, wording string
	shown          bool
	// shared is the length of the folders in a path that another line shows too.
	shared int
}

// newLines returns a line for each item that has something of its own to say.
func newLines(items []checkpoint.Item, layers Layers) []line {
	lines := make([]line, 0, len(items))
	for i := range items {
		if l := newLine(&items[i], layers); l.whole != "" {
			lines = append(lines, l)
		}
	}
	lines = withoutQuoted(withoutRepeats(lines))
	shareFolders(lines)
	return lines
}

// newLine shows a rule that is not the user's own as a decision, with its origin.
func newLine(item *checkpoint.Item, layers Layers) line {
	l := line{Item: *item, whole: oneLine(item.Text), strategy: layers.strategy(item.Layer)}
	l.Section = knownSection(l.Section)
	wasRule := l.Section == checkpoint.Rules ||
		l.Field == outline.FieldRules || l.Field == outline.FieldPinned || l.Field == outline.FieldCritical
	if wasRule && l.Origin != checkpoint.FromUser && l.whole != "" {
		l.Section = checkpoint.Decisions
		l.whole += " (from " + string(cmp.Or(l.Origin, "elsewhere")) + ")"
	}
	l.tier = tier(&l)
	return l
}

// knownSection puts what has no section, or one of another version's, under Decisions.
func knownSection(section checkpoint.Section) checkpoint.Section {
	if !slices.Contains(checkpoint.Sections(), section) {
		return checkpoint.Decisions
	}
	return section
}

// withoutRepeats keeps, of lines with one text, the first of the best tier. A goal may stand again in another section.
func withoutRepeats(lines []line) []line {
	type key struct {
		goal bool
		text string
	}
	best := make(map[key]int, len(lines))
	for i := range lines {
		l := &lines[i]
		k := key{l.Section == checkpoint.Goal, l.whole}
		switch earlier, seen := best[k]; {
		case !seen:
			best[k] = i
		case lines[earlier].tier <= l.tier:
			l.repeat = true
		default:
			lines[earlier].repeat, best[k] = true, i
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool { return l.repeat })
}

// tier puts pinned lines first, then the layers that are kept, then the rest. An unknown layer counts as the last.
func tier(l *line) int {
	if l.Pinned {
		return 0
	}
	layers := checkpoint.Layers()
	tier := 1 + slices.Index(layers, cmp.Or(l.Layer, checkpoint.Important))
	if tier == 0 {
		tier = len(layers)
	}
	if l.strategy != Keep {
		tier += len(layers)
	}
	return tier
}

func (l *line) isLatestGoal() bool {
	return l.Section == checkpoint.Goal && l.Layer == checkpoint.Critical
}

// mayBePadding reports whether the line is an inferred sentence that is merely useful.
func (l *line) mayBePadding() bool {
	return l.Layer == checkpoint.Useful && l.strategy == Trim && !l.Carried && !l.Stated && !l.Pinned && l.Section != checkpoint.Files
}

// withoutQuoted leaves out a rule or decision that is part of the latest request, which the
// brief shows whole. A firm rule stays if the request is so long that it may be cut.
func withoutQuoted(lines []line) []line {
	const fewBytes = 12 // So few may match by chance.
	var goals []string
	for _, l := range lines {
		if l.isLatestGoal() && l.strategy == Keep {
			goals = append(goals, l.whole)
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool {
		return (l.Section == checkpoint.Rules || l.Section == checkpoint.Decisions) && !l.Pinned && len(l.whole) > fewBytes &&
			slices.ContainsFunc(goals, func(goal string) bool {
				return strings.Contains(goal, l.whole) && (l.Layer != checkpoint.Critical || len(goal) <= trimmedBytes)
			})
	})
}
