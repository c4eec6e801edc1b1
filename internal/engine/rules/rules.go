// Package rules keeps the rules that outlast a task, and puts them into briefs.
//
// Such a rule is a note with a Force: the project's for a repository, and a global one for the user. Notes are already
// redacted, encrypted, searched, forgotten and shared. A rule that has ended stays as a note too, because
// earlier checkpoints still hold its words and must be shown without them.
package rules

import (
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/scope"
	"ckpt/internal/store"
)

// category is that of a note which was made of a rule.
const category = "rule"

// Notes are the pins, the rules and the ended rules of a project and of the user, the newest first.
type Notes []checkpoint.Note

// Of reads a project's.
func Of(ws *workspace.Workspace, project string) (Notes, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	return db.Notes(store.NoteFilter{Project: project, Binding: true})
}

// inForce leaves out what has ended, and a repository's rule that is the user's too.
func (notes Notes) inForce() Notes {
	wider := func(note checkpoint.Note) bool {
		return note.Project != "" && slices.ContainsFunc(notes, func(other checkpoint.Note) bool {
			return other.Project == "" && other.Binds() && (other.Critical || !note.Critical) && sameWords(other.Text, note.Text) &&
				(other.Origin == checkpoint.FromUser || note.Origin != checkpoint.FromUser)
		})
	}
	return slices.DeleteFunc(slices.Clone(notes), func(note checkpoint.Note) bool { return !note.Binds() || wider(note) })
}

func scopeOf(note checkpoint.Note) scope.Scope {
	if note.Project == "" {
		return scope.User
	}
	return scope.Repository
}

// Items returns the notes in force as lines of a brief. Only the user's own are rules. Those that are not
// pinned stay within the budget: the newest get half of it, and the others compete with the work in hand.
func (notes Notes) Items(budget int) (items []checkpoint.Item) {
	room := budget / 2
	for _, note := range notes.inForce() {
		item := checkpoint.Item{
			Section: checkpoint.Rules, Text: note.Text, Origin: note.Origin, Layer: checkpoint.Critical,
			Source: "note " + note.ID, Reason: "pinned", Explicit: true, Pinned: note.Critical,
		}
		if !note.Critical {
			item.Reason, item.Score = "a "+string(scopeOf(note))+" rule", brief.RuleScore
			if room -= brief.Tokens("- " + note.Text + "\n"); room < 0 {
				item.Layer, item.Score = checkpoint.Important, 0
			}
		}
		if note.Origin != checkpoint.FromUser {
			if item.Section = checkpoint.Decisions; note.From != "" {
				item.Text = "(from " + note.From + ") " + item.Text
			}
		}
		items = append(items, item)
	}
	return items
}

// Prune returns a checkpoint's items without the rules that the notes give too, or that have ended.
func (notes Notes) Prune(items []checkpoint.Item) []checkpoint.Item {
	if len(notes) == 0 {
		return items
	}
	known, ended := map[string]bool{}, map[string]bool{}
	for _, note := range notes {
		known[wordsOf(note.Text)] = known[wordsOf(note.Text)] || note.Ended() || note.Origin == checkpoint.FromUser
		if note.Ended() {
			ended[wordsOf(note.Text)] = true
		}
	}
	return prune(items, known, ended)
}

// prune takes some rules out of the Rules, and some out of quoted prompts. Both are given by wordsOf.
func prune(items []checkpoint.Item, known, ended map[string]bool) []checkpoint.Item {
	kept := make([]checkpoint.Item, 0, len(items))
	for _, item := range items {
		stays := true
		switch {
		case item.Pinned:
		case item.Section == checkpoint.Rules:
			item.Text = withoutRules(item.Text, known)
			stays = item.Text != ""
		case len(ended) > 0 && item.Kind.ByUser():
			item, stays = withoutSentences(item, ended)
		}
		if stays {
			kept = append(kept, item)
		}
	}
	return kept
}

// withoutRules takes some rules out of a line that is one rule, or a list of them after a lead-in.
func withoutRules(line string, gone map[string]bool) string {
	if gone[wordsOf(line)] {
		return ""
	} else if placed, others := scope.Split(line); gone[wordsOf(placed)] {
		return others
	}
	lead, all := listIn(line)
	left := slices.DeleteFunc(slices.Clone(all), func(part string) bool {
		return gone[wordsOf(lead+" "+part)] || gone[wordsOf(part)] && scope.IsTitle(lead)
	})
	switch len(left) {
	case len(all):
		return line
	case 0:
		return ""
	}
	return lead + ": " + strings.Join(left, "; ")
}

// listIn parts a line into its lead-in and the rules of its list. A line that is no list is all lead-in.
func listIn(line string) (lead string, rules []string) {
	lead, list, _ := strings.Cut(line, ": ")
	for _, sentence := range prose.Split(list) {
		rules = append(rules, strings.Split(sentence.Text, "; ")...)
	}
	return lead, rules
}

// withoutSentences takes ended rules out of a quoted prompt, where they would read as still asked for.
func withoutSentences(item checkpoint.Item, gone map[string]bool) (checkpoint.Item, bool) {
	var lines forget.Set
	for _, span := range item.Sentences() {
		if sentence := item.Text[span.From:span.To]; gone[wordsOf(sentence)] {
			lines.Add(forget.LineOf(sentence, false), lines.Last)
		}
	}
	return lines.Item(item)
}

// wordsOf is a text without its letter case and punctuation.
func wordsOf(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !prose.InRun(r) }), " ")
}

func sameWords(a, b string) bool { return wordsOf(a) == wordsOf(b) }
