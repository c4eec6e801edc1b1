package risky

import (
	"cmp"
	"path/filepath"
	"strings"
)

// Action is a way of destroying something. Its values are stored.
type Action string

// The actions.
const (
	// Removes deletes files, and Overwrites may also put others in their place.
	Removes    Action = "removes"
	Overwrites Action = "overwrites"
	// Reverts puts git's version of tracked files in their place.
	Reverts Action = "reverts"
	// These delete only untracked files, only ignored ones, and only nested repositories and work trees.
	Cleans             Action = "cleans"
	CleansIgnored      Action = "cleans ignored"
	CleansRepositories Action = "cleans repositories"
	RemovesTree        Action = "removes a work tree"
	DropsStash         Action = "drops a stash"
	DropsBranch        Action = "drops a branch"
	// Rewrites replaces commits, and Prunes deletes git's objects.
	Rewrites Action = "rewrites"
	Prunes   Action = "prunes"
	// No snapshot holds what these two change.
	ChangesRemote   Action = "changes a remote"
	ChangesDatabase Action = "changes a database"
)

// Effect is one thing that a command may destroy.
type Effect struct {
	Action Action
	// Dir is where that part of the command runs.
	Dir string
	// Paths are absolute, and may be globs. With Anywhere, it can also be any file of Dir's work tree.
	Paths    []string
	Anywhere bool
	// Unsure says that it may be only some of those files.
	Unsure bool
	// Names, if any, are patterns for the names of the files, or else name the branches, the work
	// trees or the numbers of the stash's entries.
	Names []string
	// From is the revision whose files replace these. Without one, that is the index.
	From string
	// Logged is the word by which HEAD's log tells of the command, if it can move HEAD.
	Logged string
	// InSubmodules says that it acts on the submodules of Dir's work tree.
	InSubmodules bool
}

func (s *scanner) wholeTree(action Action) Effect {
	return Effect{Action: action, Dir: s.Dir, Anywhere: true, Unsure: action != Reverts, InSubmodules: s.inSubmodules}
}

// effect is an action on some operands. Of one that is only partly known, it takes the folder.
func (s *scanner) effect(action Action, operands ...string) Effect {
	const mostPaths = 1000
	effect := Effect{Action: action, Dir: s.Dir, InSubmodules: s.inSubmodules}
	for i := 0; i < len(operands); i++ {
		if len(operands) > mostPaths {
			return s.wholeTree(action)
		}
		operand := operands[i]
		if choices := braces(operand); choices != nil {
			operands = append(operands[:len(operands):len(operands)], choices...)
			continue
		}
		for _, vague := range []string{"**", "{", "("} {
			if before, _, found := strings.Cut(operand, vague); found && (s.exists == nil || !s.exists(s.resolve(operand))) {
				operand = cmp.Or(before, "./") + unknown
			}
		}
		effect.Unsure = effect.Unsure || strings.Contains(operand, unknown)
		if strings.HasPrefix(operand, unknown) || s.Lost && !filepath.IsAbs(operand) {
			effect.Anywhere, effect.Unsure = true, true
		} else if operand != "" {
			effect.Paths = append(effect.Paths, s.resolve(operand))
		}
	}
	return effect
}

// braces returns the words that the first list in braces stands for, or nil if there is none.
func braces(word string) (choices []string) {
	inside, after, closed := strings.Cut(word, "}")
	open := strings.LastIndexByte(inside, '{')
	if !closed || open < 0 || !strings.Contains(inside[open:], ",") {
		return nil
	}
	for choice := range strings.SplitSeq(inside[open+1:], ",") {
		choices = append(choices, inside[:open]+choice+after)
	}
	return choices
}
