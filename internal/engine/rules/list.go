package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session/scope"
)

// Rule is a rule or a pin that is in force.
type Rule struct {
	// ID is that of a note or, for a task's rule, of a line.
	ID     string            `json:"id"`
	Text   string            `json:"text"`
	Scope  scope.Scope       `json:"scope"`
	Origin checkpoint.Origin `json:"origin"`
	Pinned bool              `json:"pinned"`
	// Session is where the user said it, or for a task's rule the latest session that has it.
	Session string `json:"session,omitempty"`
	// From names the file or machine that it came from.
	From  string    `json:"from,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

// Book holds what is in force at one place: the notes, and the rules of the task in hand.
type Book struct {
	ws    *workspace.Workspace
	notes Notes
	// Rules has the widest first, and is never nil.
	Rules []Rule
}

// Open reads the rules in force in a workspace, where the task in hand has these items from a session.
func Open(ws *workspace.Workspace, session string, task []checkpoint.Item) (*Book, error) {
	notes, err := Of(ws, ws.Place.Project)
	if err != nil {
		return nil, err
	}
	b := &Book{ws: ws, notes: notes, Rules: []Rule{}}
	for _, wanted := range []scope.Scope{scope.User, scope.Repository} {
		for _, note := range slices.Backward(notes.inForce()) {
			if scopeOf(note) == wanted {
				b.Rules = append(b.Rules, Rule{note.ID, note.Text, wanted, note.Origin, note.Critical, note.Session, note.From, note.Created})
			}
		}
	}
	for _, item := range notes.Prune(task) {
		if item.Section == checkpoint.Rules || item.Pinned {
			b.Rules = append(b.Rules, Rule{ID: item.ID(), Text: item.Text, Scope: scope.Task, Origin: item.Origin, Pinned: item.Pinned, Session: session})
		}
	}
	return b, nil
}

// Find returns the one rule that has this id, or else these words.
func (b *Book) Find(name string) (Rule, error) {
	var found []Rule
	for _, rule := range b.Rules {
		if rule.ID == name || sameWords(rule.Text, name) {
			return rule, nil
		}
		if wordsOf(name) != "" && strings.Contains(wordsOf(rule.Text), wordsOf(name)) {
			found = append(found, rule)
		}
	}
	switch len(found) {
	case 0:
		return Rule{}, fmt.Errorf("no rule in force here has the id or the words %.80q; `ckpt rules` lists them", name)
	case 1:
		return found[0], nil
	}
	return Rule{}, fmt.Errorf("%d rules have the words %.80q, among them %s and %s; give an id", len(found), name, found[0].ID, found[1].ID)
}

// Pin puts a rule into every brief, past the budget if need be. A task's rule becomes the repository's.
func (b *Book) Pin(rule Rule) error {
	if rule.Scope == scope.Task {
		rule.Scope = scope.Repository
	}
	return b.change(rule, checkpoint.Stands, true)
}

// Widen gives a rule a wider scope: the one named, or else the next. It returns that scope.
func (b *Book) Widen(rule Rule, to scope.Scope) (scope.Scope, error) {
	order := []scope.Scope{scope.Task, scope.Repository, scope.User}
	from := slices.Index(order, rule.Scope)
	if to == "" {
		to = order[min(from+1, len(order)-1)]
	}
	switch at := slices.Index(order, to); {
	case at < 0:
		return to, fmt.Errorf("unknown scope %.40q; choose repository or user", to)
	case at <= from:
		return to, fmt.Errorf("the rule already has the scope %s; to narrow it, drop it and say it again", rule.Scope)
	}
	rule.Scope = to
	return to, b.change(rule, checkpoint.Stands, rule.Pinned)
}

// Drop ends a rule or a pin. Its words can still be found by a search.
func (b *Book) Drop(rule Rule) error {
	if rule.Scope == scope.Task && rule.Pinned {
		return errors.New("that is pinned in a saved checkpoint; `ckpt forget --line TEXT` removes it")
	} else if rule.Scope == scope.Task {
		return b.change(rule, checkpoint.Dropped, false)
	}
	var err error
	for _, note := range b.notes {
		if note.Binds() && sameWords(note.Text, rule.Text) {
			err = errors.Join(err, b.change(Rule{Text: note.Text, Scope: scopeOf(note)}, checkpoint.Lifted, false))
		}
	}
	return err
}

func (b *Book) change(rule Rule, force checkpoint.Force, pin bool) error {
	change := checkpoint.Note{
		Text: b.ws.Clean(rule.Text), Category: category, Route: b.ws.Place.Route, Session: rule.Session, Force: force, ForceAt: b.ws.Now(), Critical: pin,
	}
	if rule.Scope != scope.User {
		change.Project = b.ws.Place.Project
		b.ws.MarkRepository()
	}
	for _, note := range b.notes { // A command comes after all that is stored, whatever a transcript's clock said.
		if sameWords(note.Text, rule.Text) && !change.ForceAt.After(note.ForceAt) {
			change.ForceAt = note.ForceAt.Add(time.Nanosecond)
		}
	}
	return b.ws.Opened().ChangeRule(b.notes.spelled(change))
}
