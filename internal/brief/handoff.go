package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// ForWriter returns a session's items as they are without a written brief, and the latest written lines,
// which may be those of the session that it continues.
func ForWriter(s *session.State, tree Tree, layers policy.Layers) (items, written []checkpoint.Item) {
	items = slices.DeleteFunc(distill(s, tree, layers).finish(), func(item checkpoint.Item) bool {
		if item.Kind == checkpoint.KindHandoff && len(s.Handoff().Lines) == 0 {
			written = append(written, item)
		}
		return item.Kind == checkpoint.KindHandoff
	})
	for _, line := range s.Handoff().Lines {
		if line.DoubtedBy == 0 {
			written = append(written, line.Item)
		}
	}
	return items, written
}

// join puts the writer's lines in the place of what they condense. What happened since is quoted as ever.
func (d *distiller) join() {
	h := d.Handoff()
	if len(h.Lines) == 0 {
		return
	}
	goesOn := d.Mark().Order > h.Order || d.Progress.Edits > h.Edits
	newRequest := slices.ContainsFunc(d.request, func(m *session.Message) bool { return m.Order > h.Order && m.NamesWork() })
	prompted := slices.ContainsFunc(d.request, func(m *session.Message) bool { return m.Order > h.Order })
	hasGoal := slices.ContainsFunc(h.Lines, func(line session.ExternalItem) bool { return line.Section == checkpoint.Goal })
	d.items = slices.DeleteFunc(d.items, func(item checkpoint.Item) bool { return item.Kind == checkpoint.KindHandoff })
	for i := range d.items {
		if item := &d.items[i]; item.Order > h.Order {
			shift(item, laterGain)
		} else {
			condensed(item, hasGoal)
		}
	}
	better := map[checkpoint.Section]int{}
	for _, line := range h.Lines {
		item := line.Item
		item.Order, item.Turn, item.Source, item.Reason = h.Order, h.Turn, inTurn("the writer", h.Turn), "written by a model"
		item.Score = writtenScore(item.Section, better[item.Section], goesOn)
		better[item.Section]++
		score, doubted := d.doubts[line.DoubtedBy]
		switch {
		case doubted:
			quoteInstead(&item, h.Order)
			item.Score = score - scoreStep
		case item.Section == checkpoint.Rules:
			item.Reason = "the user's words, chosen by a model"
			if slices.ContainsFunc(d.items, func(i checkpoint.Item) bool { return i.Section == item.Section && strings.Contains(i.Text, item.Text) }) {
				continue
			}
			if prompted && d.OnlyForNow(item.Text) { // A prompt that the model has not seen may have lifted it.
				quoteInstead(&item, h.Order)
				item.Score -= outdatedCost
			}
		case item.Section == checkpoint.Goal && !newRequest && better[item.Section] == 1:
			item.Layer = checkpoint.Critical
		case item.Section == checkpoint.Goal && newRequest: // It still tells what the new request builds on.
			quoteInstead(&item, h.Order)
			item.Score += widerAimGain
		case isOpen(item.Section) && goesOn:
			quoteInstead(&item, h.Order)
			item.Score -= outdatedCost
		}
		d.add(item)
	}
	slices.SortStableFunc(d.items, func(a, b checkpoint.Item) int { return goalPlace(&a) - goalPlace(&b) })
}

const (
	// What the writer has condensed loses condensedCost, and what it has not seen gains laterGain.
	condensedCost, laterGain = 2.5, 2
	// outdatedCost is what a written step or problem loses once the work has gone on, and widerAimGain what a goal gains.
	outdatedCost, widerAimGain = 1.2, 0.8
)

// writtenScore trusts the writer's order within a section. Once the work has gone on, only the first few
// lines of each are worth more than what was said since.
func writtenScore(section checkpoint.Section, better int, goesOn bool) float32 {
	const first, placeCost, laterPlaceCost, doneCost = 1.2, 0.17, 0.3, 1
	score := first - placeCost*float32(better)
	if section == checkpoint.Done {
		score -= doneCost + placeCost*float32(better)
	}
	if goesOn {
		score -= laterPlaceCost * float32(better)
	}
	return score
}

func isOpen(section checkpoint.Section) bool {
	return section == checkpoint.Next || section == checkpoint.Failing
}

// goalPlace puts a written goal before the prompts that came after it.
func goalPlace(item *checkpoint.Item) int {
	if item.Section == checkpoint.Goal && item.Kind == checkpoint.KindHandoff {
		return -1
	}
	return 0
}

// condensed lowers an excerpt that the writer has read. A written goal stands for the request.
func condensed(item *checkpoint.Item, hasGoal bool) {
	switch {
	case item.Section == checkpoint.Goal && item.Kind.ByUser() && hasGoal:
		quoteInstead(item, item.Order)
	case item.Spans != nil && item.Layer != checkpoint.Critical:
		shift(item, -condensedCost)
	}
}

// shift changes the scores of an item and of its sentences.
func shift(item *checkpoint.Item, by float32) {
	item.Score, item.Spans = rounded(item.Score+by), slices.Clone(item.Spans)
	for i := range item.Spans {
		item.Spans[i].Score = rounded(item.Spans[i].Score + by)
	}
}
