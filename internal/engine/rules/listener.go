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

// maxNews bounds the changes that wait to be told, in a client that can show none.
const maxNews = 8

// Listener gathers what the user says of rules while a session's transcript is folded. The zero value is ready to use.
type Listener struct {
	// WillTell says that the user is about to be given the News.
	WillTell bool

	heard []heard
	news  []time.Time
	// said counts the session's messages before the event in hand, and wide holds its wide rules before a rewind.
	said int
	wide []scope.Rule
}

// heard is what one event means for the notes.
type heard struct {
	at time.Time
	// wide holds the rules that reach past the task, and plain the other rules, which may revive ones that had ended.
	wide  []scope.Rule
	plain []string
	lifts []scope.Lift
	// before holds the wide rules of the user's previous message, and withdrawn those of the turns that were rewound.
	before, withdrawn []scope.Rule
}

// isNews reports whether it may change a rule that other sessions get.
func (h heard) isNews() bool { return len(h.wide)+len(h.lifts)+len(h.withdrawn) > 0 }

// Before looks at a state that is about to fold an event.
func (l *Listener) Before(s *session.State, event session.Event) {
	if l.said = s.Mark().Order; event.Kind == session.Rewind {
		l.wide = wideIn(s)
	}
}

// After looks at the state once it has folded that event, which happened at a time.
func (l *Listener) After(s *session.State, event session.Event, at time.Time) {
	var h heard
	if event.Kind == session.Rewind {
		left := wideIn(s)
		h.withdrawn = slices.DeleteFunc(l.wide, func(rule scope.Rule) bool { return slices.Contains(left, rule) })
	} else if last := len(s.Messages) - 1; event.ByUser() && last >= 0 && s.Messages[last].Order > l.said {
		h = hear(&s.Messages[last], s.Messages[:last])
	}
	if h.at = at; h.isNews() || len(h.plain) > 0 {
		l.heard = append(l.heard, h)
	}
}

func hear(m *session.Message, earlier []session.Message) heard {
	h := heard{wide: m.WideRules()}
	for _, sentence := range m.Sentences {
		if sentence.Rule {
			h.plain = append(h.plain, sentence.Text)
		}
	}
	for _, lift := range m.Lifts {
		h.lifts = append(h.lifts, lift)
	}
	for i := len(earlier) - 1; i >= 0 && len(h.lifts) > 0; i-- {
		if earlier[i].Kind.ByUser() {
			h.before = earlier[i].WideRules()
			break
		}
	}
	return h
}

func wideIn(s *session.State) (rules []scope.Rule) {
	for i := range s.Messages {
		rules = append(rules, s.Messages[i].WideRules()...)
	}
	return rules
}

// Keep changes the notes by what was heard in a session. Doing so twice changes nothing more.
// untold is the session's record of the times of the changes that the user has not been told of.
func (l *Listener) Keep(ws *workspace.Workspace, row store.Session, untold *[]time.Time) (err error) {
	var notes Notes
	stale := true
	for i, h := range l.heard {
		if now := ws.Now(); h.at.After(now) { // It would outrank what is really said later.
			h.at = now.Add(time.Duration(i))
		}
		if h.isNews() {
			*untold = append((*untold)[max(len(*untold)-maxNews+1, 0):], h.at)
		}
		if stale {
			if notes, err = Of(ws, row.Project); err != nil {
				return err
			}
		}
		changes := h.changes(notes, row)
		for _, change := range changes {
			change.ForceAt, change.Category, change.Route, change.Session = h.at, category, row.Route, row.ID
			if err := ws.Opened().ChangeRule(change); err != nil {
				return err
			}
		}
		stale = len(changes) > 0
	}
	if l.WillTell {
		l.news, *untold = *untold, nil
	}
	return nil
}

func (h heard) changes(notes Notes, row store.Session) (changes []checkpoint.Note) {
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

// News tells the user of the rules that have been kept or lifted, so that a misreading does not go unseen.
func (l *Listener) News(ws *workspace.Workspace, project string) string {
	const most, length = 3, 80
	if len(l.news) == 0 {
		return ""
	}
	notes, err := Of(ws, project)
	ws.Warn(err)
	var parts []string
	for _, note := range notes {
		what := map[scope.Scope]string{scope.Repository: "kept for this repository", scope.User: "kept for all your projects"}[scopeOf(note)]
		if note.Ended() {
			what = "lifted"
		}
		if note.Force != "" && slices.ContainsFunc(l.news, note.ForceAt.Equal) {
			parts = append(parts, fmt.Sprintf("rule %s: “%s”", what, wording.OneLine(note.Text, length)))
		}
	}
	if len(parts) == 0 {
		return ""
	} else if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("and %d more", len(parts)-most))
	}
	return "ckpt: " + strings.Join(parts, "; ") + ". See `ckpt rules`."
}
