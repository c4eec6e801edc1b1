package rules

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/scope"
)

// endsWithTask reports whether a rule's own words, or those that lead into its list, limit it to a task.
func endsWithTask(lead, rule string) bool { return scope.NamesTask(lead) || scope.NamesTask(rule) }

// taskRules holds the wordsOf such rules, as they stand in the Rules and as sentences of a prompt.
type taskRules struct{ listed, quoted map[string]bool }

func (r *taskRules) add(item *checkpoint.Item) {
	if item.Section != checkpoint.Rules || item.Pinned || !scope.NamesTask(item.Text) {
		return
	}
	if r.listed == nil {
		r.listed, r.quoted = map[string]bool{}, map[string]bool{}
	}
	lead, list := listIn(item.Text)
	r.quoted[wordsOf(item.Text)] = true
	if endsWithTask(lead, "") {
		r.listed[wordsOf(item.Text)], r.quoted[wordsOf(lead)] = true, true
	}
	for _, rule := range list {
		if endsWithTask(lead, rule) {
			r.listed[wordsOf(lead+" "+rule)], r.quoted[wordsOf(rule)] = true, true
		}
	}
}

// PastTheTask returns a checkpoint's items without the rules that are limited to its task.
func PastTheTask(items []checkpoint.Item) []checkpoint.Item {
	var ended taskRules
	for i := range items {
		ended.add(&items[i])
	}
	if ended.listed == nil {
		return items
	}
	return prune(items, ended.listed, ended.quoted)
}

// PastEarlierTasks is PastTheTask for what a state has inherited, and for what it was told before a turn.
// The result shares all else with s.
func PastEarlierTasks(s *session.State, turn int) *session.State {
	earlier := func(held *session.ExternalItem) bool { return held.Inherited || held.Turn < turn }
	var ended taskRules
	for held := range s.AllExternal() {
		if earlier(held) {
			ended.add(&held.Item)
		}
	}
	if ended.listed != nil {
		s = s.WithExternal(func(held *session.ExternalItem) bool {
			if !earlier(held) {
				return true
			}
			left := prune([]checkpoint.Item{held.Item}, ended.listed, ended.quoted)
			if len(left) > 0 {
				held.Item = left[0]
			}
			return len(left) > 0
		})
	}
	if turn > 0 {
		s = s.WithoutRules(turn, endsWithTask)
	}
	return s
}
