package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session"
	"ckpt/internal/session/scope"
	"ckpt/internal/store"
	"ckpt/internal/sys/wording"
)

// Heard is what one message of the user's means for the notes.
type Heard struct {
	At time.Time
	// wide holds the rules that reach past the task, and plain the other rules, which may revive ones that had ended.
	wide  []scope.Rule
	plain []string
	lifts []scope.Lift
	// before holds the wide rules of the user's previous message, and withdrawn those of the turns that were rewound.
	before, withdrawn []scope.Rule
}

// Hear reads the last of a session's messages, and reports whether it has anything to do with rules.
func Hear(messages []session.Message, at time.Time) (Heard, bool) {
	m := &messages[len(messages)-1]
	h := Heard{At: at, wide: m.WideRules()}
	for _, sentence := range m.Sentences {
		if sentence.Rule {
			h.plain = append(h.plain, sentence.Text)
		}
	}
	for _, lift := range m.Lifts {
		h.lifts = append(h.lifts, lift)
	}
	for i := len(messages) - 2; i >= 0 && len(h.lifts) > 0; i-- {
		if messages[i].Kind.ByUser() {
			h.before = messages[i].WideRules()
			break
		}
	}
	return h, h.IsNews() || len(h.plain) > 0
}

// Wide returns all the wide rules in a session's messages.
func Wide(messages []session.Message) (rules []scope.Rule) {
	for i := range messages {
		rules = append(rules, messages[i].WideRules()...)
	}
	return rules
}

// Rewound compares a session's wide rules before a rewind of its conversation with those after it.
func Rewound(before, after []scope.Rule, at time.Time) (Heard, bool) {
	h := Heard{At: at, withdrawn: slices.DeleteFunc(before, func(rule scope.Rule) bool { return slices.Contains(after, rule) })}
	return h, h.IsNews()
}

// IsNews reports whether it may change a rule that other sessions get.
func (h Heard) IsNews() bool { return len(h.wide)+len(h.lifts)+len(h.withdrawn) > 0 }

// Keep changes the notes by what was heard in a session. Doing so twice changes nothing more.
func Keep(ws *workspace.Workspace, row store.Session, heard []Heard) error {
	var notes Notes
	stale := true
	for _, h := range heard {
		if stale {
			var err error
			if notes, err = Of(ws, row.Project); err != nil {
				return err
			}
		}
		changes := h.changes(notes, row)
		for _, change := range changes {
			change.ForceAt, change.Category, change.Route, change.Session = h.At, category, row.Route, row.ID
			if err := ws.Opened().ChangeRule(change); err != nil {
				return err
			}
		}
		stale = len(changes) > 0
	}
	return nil
}

func (h Heard) changes(notes Notes, row store.Session) (changes []checkpoint.Note) {
	among := func(rules []scope.Rule, note checkpoint.Note) bool {
		return slices.ContainsFunc(rules, func(rule scope.Rule) bool { return sameWords(rule.Text, note.Text) })
	}
	var standing, ending []scope.Rule
	for _, note := range notes.inForce() {
		if note.Origin != checkpoint.FromUser || among(h.wide, note) {
			continue
		}
		rule := scope.Rule{Text: note.Text, Scope: scopeOf(note), AtHand: among(h.before, note)}
		standing = append(standing, rule)
		replaces := func(next scope.Rule) bool { return next.Scope == rule.Scope && scope.Contradicts(next.Text, rule.Text) }
		if slices.ContainsFunc(h.wide, replaces) || among(h.withdrawn, note) && note.Session == row.ID && !note.Critical && note.Created.Equal(note.ForceAt) {
			ending = append(ending, rule)
		}
	}
	for _, lift := range h.lifts {
		for _, i := range lift.Ends(standing) {
			ending = append(ending, standing[i])
		}
	}
	for _, note := range notes {
		switch again := func(text string) bool { return sameWords(text, note.Text) }; {
		case note.Binds() && among(ending, note):
			changes = append(changes, checkpoint.Note{Project: note.Project, Text: note.Text, Force: checkpoint.Lifted})
		case note.Ended() && !among(h.wide, note) && slices.ContainsFunc(h.plain, again):
			changes = append(changes, checkpoint.Note{Project: note.Project, Text: note.Text})
		}
	}
	for _, rule := range h.wide {
		change := checkpoint.Note{Text: rule.Text, Force: checkpoint.Stands}
		if rule.Scope == scope.Repository {
			change.Project = row.Project
		}
		changes = append(changes, notes.spelled(change))
	}
	return changes
}

// spelled gives a change the text of the note that has the same words, if there is one.
func (notes Notes) spelled(change checkpoint.Note) checkpoint.Note {
	for _, note := range notes {
		if note.Project == change.Project && sameWords(note.Text, change.Text) {
			change.Text = note.Text
		}
	}
	return change
}

// News tells the user of the rules that were changed at some moments, so that a misreading does not go unseen.
func News(ws *workspace.Workspace, project string, moments []time.Time) (string, error) {
	const most, length = 3, 80
	notes, err := Of(ws, project)
	var parts []string
	for _, note := range notes {
		what := map[scope.Scope]string{scope.Repository: "kept for this repository", scope.User: "kept for all your projects"}[scopeOf(note)]
		if note.Ended() {
			what = "lifted"
		}
		if note.Force != "" && slices.ContainsFunc(moments, note.ForceAt.Equal) {
			parts = append(parts, fmt.Sprintf("rule %s: “%s”", what, wording.OneLine(note.Text, length)))
		}
	}
	if len(parts) == 0 {
		return "", err
	} else if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("and %d more", len(parts)-most))
	}
	return "ckpt: " + strings.Join(parts, "; ") + ". See `ckpt rules`.", err
}
