package brief

import (
	"cmp"
	"slices"

	"ckpt/internal/brief/tokens"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session/prose"
)

const (
	// A prompt of the goal is shown whole if it takes at most wholeShare of the budget. Of a longer one,
	// the best sentences get partShare, and the rest compete with all else. An earlier prompt has half of each.
	wholeShare, partShare = 0.4, 0.1
	// After a compaction, the agent has a summary of its own words, which lose summedUpCost.
	summedUpCost = 0.2
	// crowding is what a written line loses for each better one of its section, so that one long list cannot push out all else.
	crowding = 0.2
	// shortestClip is the fewest bytes to which a line that must be shown is cut.
	shortestClip = 24
	// mostMisses ends the search for something that fits the last few tokens, which would be a poor line.
	mostMisses = 8
)

// size is an amount of text in both of the units that bound a brief.
type size struct{ tokens, bytes int }

func sizeOf(text string) size { return size{tokens.Count(text), len(text)} }

func (s size) plus(other size) size { return size{s.tokens + other.tokens, s.bytes + other.bytes} }
func (s size) times(n int) size     { return size{s.tokens * n, s.bytes * n} }
func (s size) within(limit size) bool {
	return s.bytes <= limit.bytes && tokens.Ceiling(s.tokens) <= limit.tokens
}

// piece is one sentence of a line, which is what is chosen.
type piece struct {
	*line
	span, tier int
	// place is its place in the checkpoint, which orders equals.
	place int
	score float32
}

// rank orders the pieces that may be shown: pinned ones, the goal, the layers to keep, then all others by score.
func rank(lines []line, limit size, summarised bool) []piece {
	count := 0
	for i := range lines {
		count += len(lines[i].spans)
	}
	ranked := make([]piece, 0, count)
	for i := range lines {
		l := &lines[i]
		if !l.Pinned && l.strategy == policy.Drop {
			continue
		}
		first := len(ranked)
		for at, span := range l.spans {
			if slices.Contains(l.inRules, at) {
				continue
			}
			p := piece{line: l, span: at, tier: l.tier, place: len(ranked), score: span.Score}
			if summarised && l.section == checkpoint.Conversation && !l.Kind.ByUser() {
				if p.score -= summedUpCost; span.Summarised && l.tier == trimmedTier {
					continue
				}
			}
			ranked = append(ranked, p)
		}
		if l.isPrompt() && l.tier == goalTier {
			shareGoal(ranked[first:], limit)
		}
	}
	slices.SortFunc(ranked, bestFirst)
	better := map[checkpoint.Section]float32{}
	for i := range ranked {
		if p := &ranked[i]; p.Explicit && !p.Pinned {
			p.score -= min(crowding*better[p.section], scoreExplicit)
			better[p.section]++
		}
	}
	slices.SortFunc(ranked, bestFirst)
	return ranked
}

func bestFirst(a, b piece) int {
	if a.tier != b.tier {
		return a.tier - b.tier
	}
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return a.place - b.place
}

// shareGoal keeps a long prompt from taking the whole brief.
func shareGoal(pieces []piece, limit size) {
	const bytesPerToken = 4
	l := pieces[0].line
	room := float32(min(limit.tokens, limit.bytes/bytesPerToken) * bytesPerToken)
	if l.followed {
		room /= 2
	}
	if float32(len(l.Text)) <= wholeShare*room {
		return
	}
	slices.SortFunc(pieces, bestFirst)
	room *= partShare
	for i := range pieces {
		if room <= 0 {
			pieces[i].tier = trimmedTier
		}
		span := l.spans[pieces[i].span]
		room -= float32(span.To - span.From)
	}
}

// packer counts the room that the chosen pieces take in the built-in layout.
type packer struct {
	chosen []piece
	used   size
	// opened holds the sections that have a line, and files the lines that show a whole path.
	opened []checkpoint.Section
	files  []*line
	// pointers is the size of the lines that the goal adds to the conversation.
	pointers size
}

// choose returns the pieces that fit, best first, and sets the wording of their lines.
func choose(lines []line, limit size, f frame, summarised bool) []piece {
	p := packer{used: sizeOf(f.head() + f.closing(lines) + "\n")}
	for i := range lines {
		l := &lines[i]
		if l.tight = limit.tokens < smallBudget && l.strategy == policy.Trim; l.isPrompt() {
			p.pointers = p.pointers.plus(sizeOf("- " + l.pointer() + "\n"))
		}
	}
	ranked := rank(lines, limit, summarised)
	if len(ranked) > 0 && ranked[0].Pinned { // No number of pins may leave a brief without its goal.
		// So critical lines come first, in half of the tokens that are left and a quarter of the bytes.
		share := size{(p.used.tokens + limit.tokens) / 2, limit.bytes / 4}
		ranked = slices.DeleteFunc(ranked, func(next piece) bool {
			return !next.Pinned && next.Layer == checkpoint.Critical && next.tier < trimmedTier && p.add(next, share)
		})
	}
	misses := 0
	for _, next := range ranked {
		room := limit
		if next.Pinned {
			room.tokens = unlimited
		}
		added := p.add(next, room)
		if !added && next.tier == goalTier && !next.isShown() && len(next.spans) > 1 { // Not one sentence fits, so the goal is cut.
			next.spans, next.shown, next.inRules, next.span = []checkpoint.Span{{To: len(next.Text)}}, []bool{false}, nil, 0
			added = p.add(next, room)
		}
		if !added && next.tier == trimmedTier {
			if misses++; misses == mostMisses {
				break
			}
		}
	}
	return p.chosen
}

// add chooses a piece, with the one that leads into it, if they fit. It reports whether they did.
func (p *packer) add(next piece, limit size) bool {
	if next.span >= len(next.spans) || next.shown[next.span] {
		return true
	}
	used, opens := p.used, !slices.Contains(p.opened, next.section)
	if opens {
		if used = used.plus(sizeOf("## " + heading(next.section) + "\n")); next.section == checkpoint.Conversation {
			used = used.plus(p.pointers)
		}
	}
	pieces := []piece{next}
	if lead := next.span - next.spans[next.span].Lead; lead != next.span && !next.shown[lead] {
		pieces = []piece{{line: next.line, span: lead}, next}
	}
	for _, piece := range pieces {
		used = used.plus(p.sizeOf(piece, used, limit))
		piece.shown[piece.span] = true
	}
	if !used.within(limit) {
		for _, piece := range pieces {
			piece.shown[piece.span] = false
		}
		return false
	}
	if p.chosen, p.used = append(p.chosen, pieces...), used; opens {
		p.opened = append(p.opened, next.section)
	}
	if next.section == checkpoint.Files && next.beside == nil {
		p.files = append(p.files, next.line)
	}
	return true
}

// joins reports whether a line will share the bullet of one that is chosen.
func (p *packer) joins(l *line) bool {
	return l.section == checkpoint.Conversation && slices.ContainsFunc(p.chosen, func(other piece) bool { return l.sharesBullet(other.line) })
}

// sizeOf returns what a piece adds to the brief.
func (p *packer) sizeOf(next piece, used, limit size) size {
	if len(next.spans) == 1 {
		return p.word(next.line, used, limit)
	}
	span, gap, paste := next.spans[next.span], size{1, len(" " + checkpoint.Gap)}, size{4, len("[pasted: ]")}
	added := sizeOf(" " + next.tightened(next.Text[span.From:span.To]))
	if !next.isShown() {
		added = added.plus(gap)
		if !p.joins(next.line) {
			added = added.plus(sizeOf("- " + next.label + next.mark))
		}
	}
	// A gap opens on each side that has no neighbour, and one closes if the piece has any.
	gaps := -1
	for _, beside := range []int{next.span - 1, next.span + 1} {
		if beside >= 0 && beside < len(next.spans) && !next.shown[beside] {
			gaps++
		}
	}
	if span.Pasted && gaps > 0 {
		added = added.plus(paste)
	}
	return added.plus(gap.times(max(gaps, 0)))
}

// word sets the wording of a line of one sentence, and returns its size. A goal, or a pinned line too
// long for any brief, is cut to fit rather than lost; other lines keep their conditions or go.
func (p *packer) word(l *line, used, limit size) size {
	whole := oneLine(l.Quote(nil))
	if l.Spans != nil {
		whole = l.tightened(whole)
	}
	if l.wording, l.beside = whole, nil; l.strategy == policy.Trim && !l.Pinned {
		p.trim(l, limit)
	}
	if l.beside != nil {
		return sizeOf(", " + l.wording)
	}
	if p.joins(l) {
		return sizeOf(" " + checkpoint.Gap + " " + l.wording)
	}
	mayClip := l.isLatestGoal() || l.Pinned && len(whole) > limit.bytes/2
	for {
		bullet := sizeOf("- " + l.label + l.wording + l.mark + "\n")
		if !mayClip || len(l.wording) <= shortestClip || used.plus(bullet).within(limit) {
			return bullet
		}
		l.wording = prose.Clip(whole, len(l.wording)*2/3)
	}
}
