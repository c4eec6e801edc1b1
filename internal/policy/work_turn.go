package policy

import (
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// ContinuesFrom judges a session as if it had been cleared before a turn, and then given a checkpoint's items.
func ContinuesFrom(s *session.State, turn int, items []checkpoint.Item) bool {
	trial := s.Since(turn)
	trial.Apply(session.Event{Kind: session.Inherited, Items: items})
	continues, _ := Continues(trial, Background{Turn: turn - 1, Expected: true})
	return continues
}

// IsStillJudged reports whether a session is within the turns that show what it is for.
func IsStillJudged(s *session.State) bool { return s.Turn.Number <= judgedTurns }

// Rejoins reports whether a session is at the work of some items that it was never given. That takes more than to
// keep a background: its words must fit, and it must also ask to go on, or change one of the work's files.
func Rejoins(s *session.State, items []checkpoint.Item) bool {
	work := subjectOf(items)
	edited := slices.ContainsFunc(editedIn(s, 0, s.Turn.Number), work.has)
	for _, m := range s.Request() {
		if a := askingOf(m); (edited || a.goOn) && work.likeness(a.own, nil, true) >= likeEnough {
			return true
		}
	}
	return false
}

// RequestAfter returns the turn of the request in hand if that came after a session had made so many edits,
// and has had no file changed that was changed before.
func RequestAfter(s *session.State, edits int) (turn int, found bool) {
	request := s.Request()
	if edits == 0 || len(request) == 0 || request[0].Edits < edits {
		return 0, false
	}
	turn = request[0].Turn
	return turn, !slices.ContainsFunc(s.Files, func(f session.File) bool { return f.LastEdit > edits && f.FirstTurn < turn && !IsCommonFile(f.Path) })
}

// WorkedApart reports whether what a session did before its present turn, within so many edits, is other work than
// that of a checkpoint's items. The changed files tell or, if there are none, the last request.
func WorkedApart(s *session.State, edits int, items []checkpoint.Item) bool {
	now := s.Turn.Number
	if slices.ContainsFunc(s.Files, func(f session.File) bool { return f.LastEdit > edits && f.LastTurn < now }) {
		return false
	}
	if files := editedIn(s, 0, now-1); len(files) > 0 {
		return !slices.ContainsFunc(files, (&subject{files: filesIn(items)}).has)
	}
	before := *s
	before.Messages = slices.DeleteFunc(slices.Clone(s.Messages), func(m session.Message) bool { return m.Turn == now })
	prompts := before.Request()
	return len(prompts) > 0 && !ContinuesFrom(&before, prompts[0].Turn, items)
}

// IsCommonFile reports whether a file is one that unrelated tasks change, so that sharing it shows nothing.
func IsCommonFile(file string) bool {
	const (
		documents = " changelog changes readme "
		manifests = " go.mod go.sum package.json package-lock.json pnpm-lock.yaml cargo.toml pyproject.toml requirements.txt .gitignore "
	)
	name := strings.ToLower(path.Base(file))
	switch ending := path.Ext(name); ending {
	case ".lock":
		return true
	case "", ".md", ".rst", ".txt":
		if strings.Contains(documents, " "+strings.TrimSuffix(name, ending)+" ") {
			return true
		}
	}
	return strings.Contains(manifests, " "+name+" ")
}
