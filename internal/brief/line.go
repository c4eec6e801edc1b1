package brief

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

const (
	trimmedLinkBytes = 100
	sharedPathBytes  = 24
	trimmedBytes     = 320
)

// line is an item on its way into a brief.
type line struct {
	checkpoint.Item
	strategy string
	// tier orders lines before their scores do; lower is better.
	tier     int
	priority float32
	// repeat marks a line whose text another line holds.
	repeat bool
	// whole is the full text on one line, and wording is what the brief has room for.
	whole, wording string
	shown          bool
	// shared is the length of the folders in a path that another line shows too.
	shared int
}

func newLines(items []checkpoint.Item, layers Layers) []line {
	lines := make([]line, 0, len(items))
	type key struct {
		goal bool
		text string
	}
	first := make(map[key]int, len(items))
	for _, item := range items {
		l := line{Item: item, whole: oneLine(item.Text), strategy: layers.strategy(item.Layer)}
		if l.whole == "" {
			continue
		}
		if !slices.Contains(checkpoint.Sections(), l.Section) {
			l.Section = checkpoint.Decisions
		}
		wasRule := l.Section == checkpoint.Rules || l.Field == "rules" || l.Field == "pinned" || l.Field == "critical_context"
		if wasRule && l.Origin != checkpoint.FromUser {
			l.Section = checkpoint.Decisions
			l.whole += " (from " + string(cmp.Or(l.Origin, "elsewhere")) + ")"
		}
		l.tier = tier(l)
		k := key{l.Section == checkpoint.Goal, l.whole}
		if earlier, seen := first[k]; seen && lines[earlier].tier <= l.tier {
			l.repeat = true
		} else {
			if seen {
				lines[earlier].repeat = true
			}
			first[k] = len(lines)
		}
		lines = append(lines, l)
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.repeat })
	lines = withoutQuoted(lines)
	shareFolders(lines)
	return lines
}

func tier(l line) int {
	if l.Pinned {
		return 0
	}
	layers := []checkpoint.Layer{checkpoint.Critical, checkpoint.Important, checkpoint.Useful, checkpoint.Ephemeral}
	tier := 1 + slices.Index(layers, cmp.Or(l.Layer, checkpoint.Important))
	if tier == 0 {
		tier = len(layers)
	}
	if l.strategy != Keep {
		tier += len(layers)
	}
	return tier
}

func (l *line) mayBePadding() bool {
	return l.Layer == checkpoint.Useful && l.strategy == Trim && !l.Carried && !l.Stated && !l.Pinned && l.Section != checkpoint.Files
}

// trimmed shortens a long text at the end of a sentence, and a path by the folders that it shares.
func (l *line) trimmed() string {
	if l.Section != checkpoint.Files {
		return prose.Shorten(shortenLinks(l.whole), trimmedBytes)
	}
	if l.shared > 0 {
		return "…" + l.whole[l.shared:]
	}
	return l.whole
}

// shareFolders lets a file's line leave out a long run of folders that the best line with them shows.
func shareFolders(lines []line) {
	var files []*line
	for i := range lines {
		if lines[i].Section == checkpoint.Files {
			files = append(files, &lines[i])
		}
	}
	slices.SortStableFunc(files, func(a, b *line) int { return cmp.Or(a.tier-b.tier, cmp.Compare(b.Score, a.Score)) })
	var whole []string
	for _, l := range files {
		for _, other := range whole {
			if shared := sharedFolders(l.whole, other); shared >= sharedPathBytes {
				l.shared = max(l.shared, shared)
			}
		}
		if l.shared == 0 {
			whole = append(whole, l.whole)
		}
	}
}

// sharedFolders returns the length of the folders that two paths start with, but for the first one's last folder.
func sharedFolders(name, other string) int {
	name = name[:max(strings.LastIndexByte(name, '/'), 0)]
	same := 0
	for same < min(len(name), len(other)) && name[same] == other[same] {
		same++
	}
	return max(strings.LastIndexByte(name[:same], '/'), 0)
}

// oneLine puts text on one line and takes off any mark that would make it a heading, a bullet,
// a quotation or a fence, so that no text can forge a part of the brief.
func oneLine(text string) string {
	breaks := func(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) }
	if strings.ContainsFunc(pastPrintableASCII(text), breaks) {
		text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || breaks(r) }), " ")
	}
	for {
		text = strings.Trim(text, " ")
		mark, rest, _ := strings.Cut(text, " ")
		switch {
		case strings.HasPrefix(mark, "```"), strings.HasPrefix(mark, "~~~"):
			text = strings.TrimLeft(text, "`~")
		case mark != "" && strings.Trim(mark, "#>-*+=") == "":
			text = rest
		default:
			return text
		}
	}
}

func pastPrintableASCII(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return text[i:]
		}
	}
	return ""
}

// withoutQuoted leaves out a rule or decision that is part of the latest request, which the
// brief shows whole. A firm rule stays if the request is so long that it may be cut.
func withoutQuoted(lines []line) []line {
	const fewBytes = 12 // So few may match by chance.
	var goals []string
	for _, l := range lines {
		if l.Section == checkpoint.Goal && l.Layer == checkpoint.Critical && l.strategy == Keep {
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

// shortenLinks leaves the host and the last part of each very long address.
func shortenLinks(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		if parts := strings.Split(word, "/"); len(word) > trimmedLinkBytes && len(parts) > 5 && parts[1] == "" {
			words[i] = strings.Join(parts[:3], "/") + "/…/" + parts[len(parts)-1]
		}
	}
	return strings.Join(words, " ")
}
