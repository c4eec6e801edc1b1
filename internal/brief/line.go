package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/policy"
)

// line is an item on its way into a brief.
type line struct {
	*checkpoint.Item
	// section is where it is shown.
	section  checkpoint.Section
	strategy string
	// tier orders lines before their scores do; lower is better.
	tier int
	// label goes before the text, and mark after it.
	label, mark string
	// spans are its sentences, and shown says which of them the brief has.
	spans []checkpoint.Span
	shown []bool
	// inRules lists the spans of a prompt of the goal that stand under Rules instead.
	inRules []int
	// wording, if set, stands for the text of a line that has one span.
	wording string
	// tight says that room is short.
	tight bool
	// followed marks a prompt of the goal that is not the latest.
	followed bool
	// beside is the line of a file in the same folder, on whose bullet this one is named.
	beside *line
}

// The tiers.
const (
	pinnedTier = iota
	goalTier
	keptTier // Each layer that is kept has its own, from this one on.
	// trimmedTier is that of all the layers that are trimmed, whose lines compete by score.
	trimmedTier = keptTier + 4
)

// newLines returns a line for each item that has something of its own to say.
func newLines(items []checkpoint.Item, layers policy.Layers) []line {
	lines := make([]line, 0, len(items))
	for i := range items {
		if l := newLine(&items[i], layers); l.Spans != nil || l.wording != "" {
			lines = append(lines, l)
		}
	}
	lines = withoutRulesInGoal(withoutRepeats(lines))
	labelSpeakers(lines)
	return lines
}

// newLine shows a rule that is not the user's own as a decision, with its origin.
func newLine(item *checkpoint.Item, layers policy.Layers) line {
	l := line{Item: item, strategy: layers.Strategy(item.Layer), spans: item.Sentences()}
	l.section, l.shown = knownSection(item.Section), make([]bool, len(l.spans))
	if l.Spans == nil {
		l.wording = oneLine(item.Text)
	}
	wasRule := l.section == checkpoint.Rules ||
		l.Field == outline.FieldRules || l.Field == outline.FieldPinned || l.Field == outline.FieldCritical
	if wasRule && l.Origin != checkpoint.FromUser || l.section == checkpoint.Conversation && l.Origin == checkpoint.FromImport {
		l.mark = " (from " + oneLine(string(cmp.Or(l.Origin, "elsewhere"))) + ")"
		if l.section != checkpoint.Conversation {
			l.section = checkpoint.Decisions
		}
	}
	switch {
	case l.Pinned:
		l.tier = pinnedTier
	case l.strategy != policy.Keep:
		l.tier = trimmedTier
	case l.isLatestGoal():
		l.tier = goalTier
	default:
		l.tier = keptTier + max(slices.Index(checkpoint.Layers(), cmp.Or(l.Layer, checkpoint.Important)), 0)
	}
	return l
}

// knownSection puts what has no section, or one of another version's, under Decisions.
func knownSection(section checkpoint.Section) checkpoint.Section {
	if !slices.Contains(checkpoint.Sections(), section) {
		return checkpoint.Decisions
	}
	return section
}

// withoutRepeats keeps, of claims with one text, the first of the best tier. A goal may stand again in another section.
func withoutRepeats(lines []line) []line {
	type key struct {
		goal bool
		text string
	}
	best := map[key]int{}
	for i := range lines {
		if l := &lines[i]; l.Spans == nil && l.section != checkpoint.Conversation {
			k := key{l.section == checkpoint.Goal, l.wording + l.mark}
			switch earlier, seen := best[k]; {
			case !seen:
				best[k] = i
			case lines[earlier].tier <= l.tier:
				l.spans = nil
			default:
				lines[earlier].spans, best[k] = nil, i
			}
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool { return l.spans == nil })
}

// withoutRulesInGoal leaves to Rules the sentences of a request that are rules. They go before older rules.
func withoutRulesInGoal(lines []line) []line {
	const requestGain = 2
	for i := range lines {
		goal := &lines[i]
		if !goal.isPrompt() {
			continue
		}
		for at, span := range goal.spans {
			if rule := ruleHolding(lines, goal.Text[span.From:span.To], goal.Order); rule != nil {
				goal.inRules = append(goal.inRules, at)
				rule.spans = []checkpoint.Span{{To: len(rule.Text), Score: rule.Score + requestGain}}
			}
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool { return len(l.inRules) == len(l.spans) })
}

// ruleHolding returns the line under Rules that is this sentence, or was made from its message and holds it.
func ruleHolding(lines []line, sentence string, order int) *line {
	for i := range lines {
		l := &lines[i]
		if l.section == checkpoint.Rules && l.Spans == nil && (l.Text == sentence || l.Order == order && strings.Contains(l.Text, sentence)) {
			return l
		}
	}
	return nil
}

// labelSpeakers says who speaks in each line of the conversation, and which prompt of the goal is the latest.
func labelSpeakers(lines []line) {
	continued := slices.ContainsFunc(lines, func(l line) bool { return l.Order > 0 })
	var prompts []*line
	for i := range lines {
		switch l := &lines[i]; {
		case l.section == checkpoint.Conversation:
			if l.label = l.Kind.Speaker(); continued && l.Order < 0 {
				l.label += "(earlier session) "
			}
		case continued && l.tellsOfEarlierSession():
			l.label = "(earlier session) "
		case l.isPrompt():
			prompts = append(prompts, l)
		}
	}
	for i := range lines { // A written goal tells how things stood before the prompts that are beside it.
		if l := &lines[i]; len(prompts) > 0 && l.section == checkpoint.Goal && l.Kind == checkpoint.KindHandoff {
			prompts = slices.Insert(prompts, 0, l)
		}
	}
	for i, l := range prompts {
		if l.followed = i < len(prompts)-1; l.followed {
			l.label = "Earlier: "
		} else if i > 0 {
			l.label = "Now: "
		}
		if l.Kind == checkpoint.KindRelayed {
			l.label += "(relayed) "
		}
	}
}

// tellsOfEarlierSession reports whether the line is inherited, and would pass for what this session did or saw.
func (l *line) tellsOfEarlierSession() bool {
	happened := l.section == checkpoint.Done || l.section == checkpoint.Failing || l.section == checkpoint.Files
	return happened && l.Inherited
}

func (l *line) isLatestGoal() bool {
	return l.section == checkpoint.Goal && l.Layer == checkpoint.Critical
}

// isPrompt reports whether the line is a goal that has a place in the conversation.
func (l *line) isPrompt() bool {
	return l.section == checkpoint.Goal && l.Order != 0 && l.Kind.ByUser()
}

// sharesBullet reports whether two lines make one excerpt: they are replies of one turn, or parts of one handoff.
func (l *line) sharesBullet(other *line) bool {
	return (l.Kind == checkpoint.KindReply || l.Kind == checkpoint.KindHandoff) &&
		l.Kind == other.Kind && l.Turn == other.Turn && l.Inherited == other.Inherited && l.Origin != checkpoint.FromImport
}

// isWhole reports whether the brief has all of the line, here or under Rules.
func (l *line) isWhole() bool {
	for at, shown := range l.shown {
		if !shown && !slices.Contains(l.inRules, at) {
			return false
		}
	}
	return true
}

func (l *line) isShown() bool { return slices.Contains(l.shown, true) }

// text returns what the brief shows of the line, without its label.
func (l *line) text() string {
	switch {
	case l.wording != "":
		return l.wording + l.mark
	case l.label != "":
		return flat(l.tightened(l.Quote(l.shown))) + l.mark
	}
	return oneLine(l.Quote(l.shown)) + l.mark
}

// tightened leaves the user's words exactly as they are.
func (l *line) tightened(text string) string {
	if l.tight && !l.Kind.ByUser() {
		return bare(text)
	}
	return text
}

// pointer returns the line of the conversation that stands for a prompt which Goal has.
func (l *line) pointer() string {
	const shortBytes = 24
	switch {
	case len(l.Text) <= shortBytes:
		return l.Kind.Speaker() + flat(l.Quote(nil))
	case l.followed:
		return l.Kind.Speaker() + "(see Goal, earlier)"
	}
	return l.Kind.Speaker() + "(see Goal)"
}
