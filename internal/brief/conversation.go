package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
)

// leadBytes bounds a lead-in that is shown whenever an item of its list is.
const leadBytes = 80

func doubtsIn(ranked []session.Ranked) map[int]float32 {
	doubts := map[int]float32{}
	for _, r := range ranked {
		if r.Sentence.Doubts {
			doubts[r.Message.Order] = r.Score
		}
	}
	return doubts
}

// conversation adds the request in hand, the rules, the answers, and excerpts of all else that was said.
func (d *distiller) conversation(ranked []session.Ranked) {
	for i := range ranked {
		r := &ranked[i]
		if score, doubted := d.doubts[r.Sentence.DoubtedBy]; doubted { // It is never shown without what takes it back.
			r.Score = min(r.Score, score-scoreStep)
		}
		if r.Sentence.Layer != "" {
			r.Score = scoreIn(r.Sentence.Layer, r.Score)
		}
	}
	least := d.cutSurplus(ranked)
	for len(ranked) > 0 {
		m := ranked[0].Message
		own := ranked[:len(m.Sentences)]
		ranked = ranked[len(own):]
		d.rules(own)
		if slices.Contains(d.request, m) {
			item := excerpt(own)
			item.Section, item.Layer, item.Reason = checkpoint.Goal, checkpoint.Critical, "the request in hand"
			d.add(item)
			continue
		}
		d.plan(m)
		d.message(slices.DeleteFunc(own, func(r session.Ranked) bool {
			return isRule(r) || r.Score < least && !r.Sentence.Lasts() && m.Kind != checkpoint.KindAnswer && r.Sentence.Layer != checkpoint.Critical
		}))
	}
}

// message adds some sentences of one message. Those that a pattern put into a layer are a line of their own.
func (d *distiller) message(ranked []session.Ranked) {
	for len(ranked) > 0 {
		first := ranked[0]
		run := slices.IndexFunc(ranked, func(r session.Ranked) bool { return r.Sentence.Layer != first.Sentence.Layer })
		if run < 0 {
			run = len(ranked)
		}
		item := excerpt(ranked[:run])
		item.Section = checkpoint.Conversation
		if first.Message.Kind == checkpoint.KindAnswer && first.Sentence.DoubtedBy == 0 {
			item.Section, item.Explicit, item.Reason = checkpoint.Decisions, true, "the user's answer to a question"
		}
		if item.Layer = first.Sentence.Layer; item.Layer != "" {
			item.Reason = session.PatternReason(item.Layer)
		}
		d.add(item)
		ranked = ranked[run:]
	}
}

func isRule(r session.Ranked) bool { return r.Sentence.Rule && r.Sentence.DoubtedBy == 0 }

// rules adds the standing instructions of one message. An item of a list comes with the words that lead into it.
func (d *distiller) rules(ranked []session.Ranked) {
	for i := 0; i < len(ranked); i++ {
		if !isRule(ranked[i]) {
			continue
		}
		m, rule := ranked[i].Message, ranked[i:i+1:i+1]
		lead := i
		if at := m.LeadOf(i); at >= 0 && m.Sentences[at].Form.Any(prose.LeadIn) {
			lead, rule = at, []session.Ranked{ranked[at], ranked[i]}
		}
		for ; i+1 < len(ranked) && isRule(ranked[i+1]) && m.LeadOf(i+1) >= lead && m.Sentences[lead].Form.Any(prose.LeadIn); i++ {
			rule = append(rule, ranked[i+1])
		}
		item := excerpt(rule)
		item.Text = item.Text[item.Spans[0].From:item.Spans[len(item.Spans)-1].To]
		item.Section, item.Layer, item.Reason = checkpoint.Rules, checkpoint.Critical, "a standing instruction of the user's"
		item.Spans, item.Explicit, item.Score = nil, true, item.Score+scoreExplicit
		d.items = slices.DeleteFunc(d.items, func(old checkpoint.Item) bool {
			return old.External && !old.Pinned && old.Section == checkpoint.Rules && strings.EqualFold(old.Text, item.Text)
		})
		d.add(item)
	}
}

// plan adds the title of an approved plan, unless another plan or other work has followed, or the request has it.
func (d *distiller) plan(m *session.Message) {
	title := &m.Sentences[0]
	if m.Kind != checkpoint.KindPlan || !title.Form.Any(prose.Heading) || title.Index > 0 {
		return
	}
	d.items = slices.DeleteFunc(d.items, func(i checkpoint.Item) bool { return i.Kind == m.Kind && i.Section == checkpoint.Decisions })
	inRequest := func(prompt *session.Message) bool {
		return len(prompt.Sentences) > 0 && strings.Contains(prompt.Sentences[0].Text, title.Text)
	}
	if !d.MovedOn(m.Turn) && !slices.ContainsFunc(d.request, inRequest) {
		d.add(checkpoint.Item{
			Section: checkpoint.Decisions, Kind: m.Kind, Text: "The user approved: " + title.Text, Origin: checkpoint.FromAgent,
			Score: scoreLikely, Source: inTurn(string(m.Kind), m.Turn), Reason: "a plan that the user approved",
		})
	}
}

// excerpt joins some sentences of one message, and marks the gaps.
func excerpt(ranked []session.Ranked) checkpoint.Item {
	m := ranked[0].Message
	item := checkpoint.Item{
		Kind: m.Kind, Origin: originOf(m.Kind), Order: m.Order, Turn: m.Turn, Source: inTurn(string(m.Kind), m.Turn), Reason: "quoted",
		Score: ranked[0].Score, Spans: make([]checkpoint.Span, len(ranked)),
	}
	size := 0
	for _, r := range ranked {
		size += len(r.Sentence.Text) + len(checkpoint.Gap+"  ")
	}
	var text strings.Builder
	text.Grow(size)
	for i, r := range ranked {
		s := r.Sentence
		switch {
		case i == 0 && s.Index == 0:
		case i == 0:
			text.WriteString(checkpoint.Gap + " ")
		case s.Index > ranked[i-1].Sentence.Index+1 || s.Form.Any(prose.AfterGap):
			text.WriteString(" " + checkpoint.Gap + " ")
		default:
			text.WriteString(prose.Joint(ranked[i-1].Sentence.Sentence, s.Sentence))
		}
		item.Spans[i] = checkpoint.Span{
			From: text.Len(), To: text.Len() + len(s.Text), Score: rounded(r.Score), Lead: leadOf(ranked[:i+1]), Pasted: s.Pasted, Summarised: r.Summarised,
		}
		text.WriteString(s.Text)
		item.Score = max(item.Score, r.Score)
	}
	if ranked[len(ranked)-1].Sentence.Index < m.Length-1 {
		text.WriteString(" " + checkpoint.Gap)
	}
	item.Text = text.String()
	return item
}

// leadOf says how far back the lead-in of the last sentence is, if that is there and is short.
func leadOf(ranked []session.Ranked) int {
	last := ranked[len(ranked)-1].Sentence
	for back := 1; back <= last.Lead && back < len(ranked); back++ {
		if lead := ranked[len(ranked)-1-back].Sentence; lead.Index == last.Index-last.Lead && len(lead.Text) <= leadBytes && lead.Form.Any(prose.LeadIn) {
			return back
		}
	}
	return 0
}

func originOf(kind checkpoint.Kind) checkpoint.Origin {
	switch {
	case kind == checkpoint.KindRelayed:
		return checkpoint.FromTool
	case kind.ByUser():
		return checkpoint.FromUser
	}
	return checkpoint.FromAgent
}

// cutSurplus returns the least score that still has room in a checkpoint, and drops the inherited excerpts under it.
func (d *distiller) cutSurplus(ranked []session.Ranked) (least float32) {
	type piece struct {
		score float32
		bytes int
	}
	isInherited := func(item *checkpoint.Item) bool { return item.Section == checkpoint.Conversation && !item.Explicit }
	pieces := make([]piece, 0, len(ranked)+len(d.items))
	for _, r := range ranked {
		pieces = append(pieces, piece{r.Score, len(r.Sentence.Text)})
	}
	for i := range d.items {
		if item := &d.items[i]; isInherited(item) {
			pieces = append(pieces, piece{item.Score, len(item.Text)})
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(b.score, a.score) })
	for room := session.PoolBytes; len(pieces) > 0 && room > 0; pieces = pieces[1:] {
		least, room = pieces[0].score, room-pieces[0].bytes
	}
	d.items = slices.DeleteFunc(d.items, func(item checkpoint.Item) bool { return isInherited(&item) && item.Score < least })
	return least
}
