package session

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/session/prose"
	"ckpt/internal/shell/shellrun"
)

const (
	maxCommits    = 12
	commitIDBytes = 12
)

// Git is what the session's own commands did to the repository.
type Git struct {
	// Commits holds the latest commits, oldest first.
	Commits []Commit
	// Pushes says that the session has pushed at all, and PullRequest is the one that it last opened.
	Pushes      bool
	PullRequest string
	// Push is the command of the latest push, made in the turn PushTurn, unless a commit has followed it.
	Push     string
	PushTurn int
	// Branch is the branch that git last named, if the agent has reported none since.
	Branch string
}

// Commit is a commit that the session made. Git does not always print its ID.
type Commit struct {
	ID, Subject string
	// Turn and Edits are the turn and Progress.Edits when it was made.
	Turn, Edits int
	Pushed      bool
}

func (g *Git) code(c *codec) {
	list(c, &g.Commits, func(commit *Commit, c *codec) {
		text(c, &commit.ID, &commit.Subject)
		number(c, &commit.Turn, &commit.Edits)
		c.flags(&commit.Pushed)
	})
	text(c, &g.PullRequest, &g.Branch, &g.Push)
	number(c, &g.PushTurn)
	c.flags(&g.Pushes)
}

func (s *State) applyGit(script shellrun.Script, e Event) {
	for _, step := range script.Steps {
		switch step.Kind {
		case shellrun.Commit:
			if id, subject := shellrun.Committed(e.Text); id != "" || step.Verdict(statusOf(e.Outcome), e.Text) == shellrun.Passed {
				s.commit(id, cmp.Or(subject, step.Message()), slices.Contains(step.Words, "--amend"))
			}
		case shellrun.Push:
			if verdict := step.Verdict(statusOf(e.Outcome), e.Text); verdict == shellrun.Passed {
				s.Git.Push, s.Git.PushTurn = joinSteps([]shellrun.Step{step}), s.Turn.Number
				s.push()
			} else if verdict == shellrun.Unknown {
				s.Git.Pushes = false // Whether the commits are pushed is no longer known.
			}
		case shellrun.Other:
			if address := step.PullRequest(e.Text); address != "" && e.Outcome != Failed {
				s.Git.PullRequest = strings.Clone(prose.Clip(address, maxCommandBytes))
				s.push()
			}
		}
	}
}

func (s *State) commit(id, subject string, amends bool) {
	s.Progress.Commits++
	s.Git.Push = ""
	commits := s.Git.Commits
	if amends && len(commits) > 0 {
		subject, commits = cmp.Or(subject, commits[len(commits)-1].Subject), commits[:len(commits)-1]
	}
	id, subject = strings.Clone(id[:min(len(id), commitIDBytes)]), strings.Clone(prose.Clip(subject, maxCommandBytes))
	s.Git.Commits = appendBounded(commits, Commit{ID: id, Subject: subject, Turn: s.Turn.Number, Edits: s.Progress.Edits}, maxCommits)
}

func (s *State) push() {
	s.Git.Pushes = true
	for i := range s.Git.Commits {
		s.Git.Commits[i].Pushed = true
	}
}
