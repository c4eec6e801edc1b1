package policy

import (
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/rank"
)

// Background says how a session came by the work that it holds as inherited items.
type Background struct {
	// Turn is the number of the session's turns that came before.
	Turn int `json:"turn,omitempty"`
	// Expected says that the session more likely continues the work than not, as after /clear in mid-task.
	Expected bool `json:"expected,omitempty"`
	// Loaded says that the agent fetched the work in the first turn, whose prompt thus asked for it.
	Loaded bool `json:"loaded,omitempty"`
	// Over says that the work had ended. Its files are then anyone's, so only the words of a request tie a session to it.
	Over bool `json:"over,omitempty"`
	// Rivals are the TermsOfTitles of the branch's other open work.
	Rivals []uint16 `json:"rivals,omitempty"`
}

// The limits were chosen on the tuning pairs of tools/pairs.
const (
	// Only the first judgedTurns show what a session is for, and only judgedRequests of them.
	judgedTurns, judgedRequests = 6, 3
	// A prompt with up to fewTerms that names no work, such as "go on", means whatever is in hand.
	fewTerms = 4
	// The likeness that a session needs, and what each request after its first needs more.
	likeEnough, likeEnoughIfExpected, laterCost = 0.35, 0.15, 0.3
)

// Continues reports whether a session's requests and edits continue its background, and whether
// nothing that it does later can change that. Until it asks for something of its own, it does.
func Continues(s *session.State, b Background) (continues, final bool) {
	var work *subject
	requests := 0
	for i := range s.Messages {
		m := &s.Messages[i]
		if !m.IsPrompt() || m.Queued || m.Turn <= b.Turn || m.Turn > b.Turn+judgedTurns {
			continue
		}
		a, files, over := askingOf(m), editedIn(s, b.Turn, m.Turn), m.Turn < s.Turn.Number
		if requests == 0 && b.askedFor(a) {
			return true, over
		}
		if len(a.own) == 0 || !m.NamesWork() && !a.goOn && len(a.all) <= fewTerms || b.Loaded && m.Turn == b.Turn+1 {
			if requests == 0 && len(files) > 0 {
				return true, true
			}
			continue
		}
		if len(files) == 0 && onlyAboutRules(m) {
			continue
		}
		if requests == judgedRequests {
			return false, true
		}
		if work == nil {
			work = subjectOf(inheritedBy(s))
		}
		if b.fits(work, a, files, requests) || requests == 0 && !b.Over && work.isNamedIn(m) {
			return true, over
		}
		requests++
	}
	return requests == 0, s.Turn.Number > b.Turn+judgedTurns
}

// AsksToGoOn reports whether a session asks for earlier work before it has asked for any of its own.
func AsksToGoOn(s *session.State, b Background) bool {
	for i := range s.Messages {
		if m := &s.Messages[i]; m.IsPrompt() && m.Turn > b.Turn {
			if a := askingOf(m); a.goOn || m.NamesWork() && len(a.own) > 0 {
				return a.goOn
			}
		}
	}
	return false
}

// askedFor reports whether a prompt asks to go on, and names hardly anything, and no other open work.
func (b Background) askedFor(a asking) bool {
	return (a.goOn && len(a.own) <= 1 || a.onlyThat && len(a.own) <= 2) && !slices.ContainsFunc(b.Rivals, func(term uint16) bool { return a.own[term] })
}

// fits reports whether a request, which so many others came before, and the edits so far are like enough to the work.
func (b Background) fits(work *subject, a asking, files []string, before int) bool {
	asked, expected := a.all, b.Expected
	if before == 0 && a.goOn {
		asked, expected = a.own, true
	}
	needed := likeEnough
	if expected {
		needed = likeEnoughIfExpected
	}
	if before > 0 {
		needed += laterCost
	}
	vague := b.Expected && before == 0 && len(a.all) < fewTerms && len(files) == 0
	if b.Over {
		files = slices.DeleteFunc(files, work.has)
	}
	return vague || work.likeness(asked, files, expected) >= needed
}

// onlyAboutRules reports whether a prompt does nothing but set rules or take some back.
func onlyAboutRules(m *session.Message) bool {
	return !slices.ContainsFunc(m.Sentences, func(s session.Sentence) bool { return !s.Rule && !s.Doubts })
}

// editedIn returns the paths of the files that were changed after one turn and up to another.
func editedIn(s *session.State, after, upTo int) (paths []string) {
	for i := range s.Files {
		if f := &s.Files[i]; f.LastTurn > after && f.FirstTurn <= upTo && !IsCommonFile(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// subject is what a piece of work is about.
type subject struct {
	// core holds the terms of its goal, state, files and last message, and all those of its conversation too.
	core, all termSet
	files     []string
	// failing holds the lines of what fails.
	failing string
}

func inheritedBy(s *session.State) (items []checkpoint.Item) {
	for _, held := range s.ExternalItems() {
		if held.Inherited {
			items = append(items, held.Item)
		}
	}
	return items
}

func subjectOf(items []checkpoint.Item) *subject {
	lastReply := 0
	for i := range items {
		if items[i].Kind == checkpoint.KindReply {
			lastReply = max(lastReply, items[i].Order)
		}
	}
	work := &subject{core: termSet{}, all: termSet{}, files: filesIn(items)}
	var features rank.Features
	for i := range items {
		item := &items[i]
		if item.Section == checkpoint.Failing {
			work.failing += item.Text + "\n"
		}
		for _, span := range item.Sentences() {
			// What a rule tells the agent to stay out of is no part of the work.
			text := item.Text[span.From:span.To]
			if item.Section == checkpoint.Rules || item.Kind == checkpoint.KindTurn || item.Kind.ByUser() && isRule(text, items) {
				continue
			}
			terms := termsIn(text, &features)
			if work.all.add(terms); item.Section != checkpoint.Conversation || item.Order >= lastReply {
				work.core.add(terms)
			}
		}
	}
	return work
}

func filesIn(items []checkpoint.Item) (files []string) {
	for i := range items {
		if items[i].Section == checkpoint.Files {
			files = append(files, "/"+strings.TrimPrefix(items[i].Text, "/"))
		}
	}
	return files
}

// likeness adds the share of a request's terms that are the work's to the share of edited files that are.
func (w *subject) likeness(asked termSet, files []string, expected bool) float64 {
	const (
		// Any request has some of the terms of a large piece of work.
		chancePerTerm, mostChance = 0.001, 0.25
		// A file beside the work's counts for a part of one. Edits that are all elsewhere speak against.
		besideShare, elsewhereCost = 0.25, 0.1
	)
	known := w.core
	if expected {
		known = w.all
	}
	shared := 0
	for term := range asked {
		if known[term] {
			shared++
		}
	}
	// One more term in the count keeps a single word in common from being enough.
	words := max(float64(shared)/float64(len(asked)+1)-min(chancePerTerm*float64(len(known)), mostChance), 0)
	edits := 0.0
	for _, file := range files {
		if w.has(file) {
			edits++
		} else if slices.ContainsFunc(w.files, func(own string) bool { return strings.HasSuffix("/"+path.Dir(file), path.Dir(own)) }) {
			edits += besideShare
		}
	}
	if edits == 0 && len(files) > 0 && len(w.files) > 0 {
		return words - elsewhereCost
	}
	return words + edits/float64(max(len(files), 1))
}

// has reports whether a file, or its test, is one of the work's.
func (w *subject) has(file string) bool {
	return slices.ContainsFunc(w.files, func(own string) bool { return strings.HasSuffix("/"+unitOf(file), unitOf(own)) })
}

// unitOf gives a file and its test one name.
func unitOf(file string) string {
	folder, name := path.Split(file)
	if dot := strings.IndexByte(name, '.'); dot > 0 {
		name = name[:dot]
	}
	return folder + strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(name, "_test"), "_spec"), "test_")
}
