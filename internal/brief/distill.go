// Package brief chooses what a resuming agent is told, and fits it into a budget. It does no I/O.
//
// Distill turns a session's state into the scored items that a checkpoint stores. Render turns
// such items into a brief of any size. A heading asserts; whatever is not known is quoted under Conversation.
package brief

import (
	"cmp"
	"slices"
	"strconv"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// distiller gathers the items of one checkpoint.
type distiller struct {
	*session.State
	tree    Tree
	matcher *session.Matcher
	request []*session.Message
	items   []checkpoint.Item
	// doubts holds, for each message that may take something back, the score of the sentence that does.
	doubts map[int]float32
}

// Distill returns what is known and what was said in a session, in reading order, with paths relative
// to tree. Layer and Score rank the items. The result is never nil.
func Distill(s *session.State, tree Tree, layers policy.Layers) []checkpoint.Item {
	d := distill(s, tree, layers)
	d.join()
	return d.finish()
}

// distill gathers all but the writer's latest lines.
func distill(s *session.State, tree Tree, layers policy.Layers) *distiller {
	const otherItems = 40
	ranking := s.Rank()
	d := &distiller{State: s, tree: tree, matcher: layers.Matcher(), request: s.Request(), doubts: doubtsIn(ranking.Sentences)}
	d.items = make([]checkpoint.Item, 0, len(s.Messages)+len(s.ExternalItems())+min(len(s.Files), mostFiles)+otherItems)
	changed := d.changedFiles(ranking.Files)
	d.external()
	d.progress(changed)
	d.failures()
	d.tasks()
	d.commits()
	d.branch()
	d.passingCheck()
	d.files(changed)
	d.conversation(ranking.Sentences)
	if s.Progress.Work > 0 {
		d.dropRepeats()
	}
	return d
}

// add gives an item its layer, unless it has one or a pattern of the user's overrides it.
func (d *distiller) add(item checkpoint.Item) {
	if !item.Pinned && item.Spans == nil {
		if layer := d.matcher.Layer(item.Text); layer != "" {
			item.Layer, item.Reason, item.Score = layer, session.PatternReason(layer), scoreIn(layer, item.Score)
		}
	}
	if item.Score = rounded(item.Score); item.Layer == "" {
		item.Layer = checkpoint.Useful
		if item.Score >= scoreImportant || item.Explicit && !item.External {
			item.Layer = checkpoint.Important
		}
	}
	if item.Layer != checkpoint.Ephemeral {
		d.items = append(d.items, item)
	}
}

// finish groups the items by section, and puts the conversation in order.
func (d *distiller) finish() []checkpoint.Item {
	items := make([]checkpoint.Item, 0, len(d.items))
	for _, section := range checkpoint.Sections() {
		first := len(items)
		for i := range d.items {
			if d.items[i].Section == section {
				items = append(items, d.items[i])
			}
		}
		if section == checkpoint.Conversation {
			slices.SortStableFunc(items[first:], func(a, b checkpoint.Item) int { return cmp.Compare(a.Order, b.Order) })
		}
	}
	return items
}

// dropRepeats removes the inherited excerpts that were said again later, so that a chain of sessions does not pile them up.
func (d *distiller) dropRepeats() {
	if len(d.ExternalItems()) == 0 {
		return
	}
	latest := map[string]int{}
	for i := range d.items {
		if order, seen := latest[d.items[i].Text]; d.items[i].Order != 0 && (!seen || d.items[i].Order > order) {
			latest[d.items[i].Text] = d.items[i].Order
		}
	}
	d.items = slices.DeleteFunc(d.items, func(item checkpoint.Item) bool {
		return item.Section == checkpoint.Conversation && item.Order < 0 && item.Order < latest[item.Text]
	})
}

func inTurn(what string, turn int) string { return what + " in turn " + strconv.Itoa(turn) }
