package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/tokens"
)

const (
	// crowding is what a line's score loses for each better line of its section, so that one long
	// list cannot push out every other section.
	crowding = 0.06
	// usefulShare is how much of the budget may be filled by inferred lines that are merely useful.
	// A shorter brief beats a padded one.
	usefulShare = 0.6
	// shortestClip is the fewest bytes to which a line that must be shown is cut.
	shortestClip = 60
)

// size is an amount of text in both of the units that bound a brief.
type size struct{ tokens, bytes int }

func sizeOf(text string) size { return size{tokens.Count(text), len(text)} }

// headingSize and bulletSize are those of the built-in layout.
func headingSize(section checkpoint.Section) size { return sizeOf("## " + heading(section) + "\n") }
func bulletSize(text string) size                 { return sizeOf("- " + text + "\n") }

func (s size) plus(other size) size { return size{s.tokens + other.tokens, s.bytes + other.bytes} }
func (s size) within(limit size) bool {
	return s.bytes <= limit.bytes && tokens.Ceiling(s.tokens) <= limit.tokens
}

// leastSize is at most the size of a text's bullet, and is found much faster: no token holds two words.
func leastSize(text string) size {
	const mostBytesPerToken, bulletTokens = 10, 1
	words := strings.Count(text, " ") + 1 - 2*strings.Count(text, "  ")
	return size{max(words+bulletTokens, len(text)/mostBytesPerToken), len(text)}
}

// choose returns the lines that fit, best first, and sets their wording.
// Lines are trimmed only if they do not all fit whole.
func choose(lines []line, limit size, f frame) []*line {
	ranked := rank(lines)
	if len(ranked) == len(lines) && fitsWhole(ranked, limit, sizeOf(f.head())) {
		return ranked
	}
	p := packer{used: sizeOf(f.head() + f.closing(lines) + "\n")}
	if len(ranked) > 0 && ranked[0].Pinned { // No number of pins may leave a brief without its goal.
		// So critical lines come first, in half of the tokens that are left and a quarter of the bytes.
		share := size{(p.used.tokens + limit.tokens) / 2, limit.bytes / 4}
		ranked = slices.DeleteFunc(ranked, func(l *line) bool {
			return !l.Pinned && l.Layer == checkpoint.Critical && p.add(l, share)
		})
	}
	for _, l := range ranked {
		room := limit
		if l.Pinned {
			room.tokens = unlimited
		} else if l.mayBePadding() {
			room.tokens = int(float64(room.tokens) * usefulShare)
		}
		p.add(l, room)
	}
	return p.chosen
}

// packer counts the room that the chosen lines and their headings take.
type packer struct {
	chosen []*line
	used   size
}

// add chooses the line if it fits, and reports whether it did.
func (p *packer) add(l *line, limit size) bool {
	before := p.used
	if !slices.ContainsFunc(p.chosen, func(other *line) bool { return other.Section == l.Section }) {
		before = before.plus(headingSize(l.Section))
	}
	after, fits := l.place(before, limit)
	if fits {
		p.chosen, p.used = append(p.chosen, l), after
	}
	return fits
}

// fitsWhole words every line whole, and reports whether they all fit after what is used.
func fitsWhole(ranked []*line, limit, used size) bool {
	const bytesPerToken = 6 // Few texts have more, and those are merely trimmed a little early.
	bytes := 0
	for _, l := range ranked {
		l.wording = l.whole
		bytes += len(l.whole)
	}
	if bytes > limit.bytes || bytes/bytesPerToken > limit.tokens {
		return false
	}
	var opened []checkpoint.Section
	for _, l := range ranked {
		if !slices.Contains(opened, l.Section) {
			opened, used = append(opened, l.Section), used.plus(headingSize(l.Section))
		}
		used = used.plus(bulletSize(l.whole))
	}
	return used.within(limit)
}

// place words the line to fit after what is used, and returns the new total. A goal, or a pinned
// line too long for any brief, is cut rather than lost; other lines keep their conditions or go.
func (l *line) place(used, limit size) (size, bool) {
	l.wording = l.whole
	if l.strategy == Trim && !l.Pinned {
		l.wording = l.trimmed()
	}
	mayClip := l.isLatestGoal() || l.Pinned && len(l.whole) > limit.bytes/2
	for {
		if used.plus(leastSize(l.wording)).within(limit) {
			if total := used.plus(bulletSize(l.wording)); total.within(limit) {
				return total, true
			}
		}
		if !mayClip || len(l.wording) <= shortestClip {
			return used, false
		}
		l.wording = prose.Clip(l.whole, len(l.wording)*2/3)
	}
}

// rank orders the lines that may be shown: pinned ones, the layers to keep, the layers to trim,
// and within a layer by score.
func rank(lines []line) []*line {
	ranked := make([]*line, 0, len(lines))
	for i := range lines {
		l := &lines[i]
		l.shown, l.priority = false, l.Score
		if l.Pinned || l.strategy != Drop {
			ranked = append(ranked, l)
		}
	}
	byPriority := func(a, b *line) int {
		if a.tier != b.tier {
			return a.tier - b.tier
		}
		return cmp.Compare(b.priority, a.priority)
	}
	slices.SortStableFunc(ranked, byPriority)
	sections := checkpoint.Sections()
	better := make([]float32, len(sections))
	for _, l := range ranked {
		if section := slices.Index(sections, l.Section); !l.Pinned {
			l.priority -= crowding * better[section]
			better[section]++
		}
	}
	slices.SortStableFunc(ranked, byPriority)
	return ranked
}
