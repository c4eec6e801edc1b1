package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/shell/risky"
	"ckpt/internal/shell/shellrun"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// notice is what is said before a risky command.
type notice struct {
	// saved says that something at risk can be brought back, and rewrites that commits are replaced.
	saved, rewrites bool
	unsaved         []string
	// failed says that a snapshot could not be taken.
	failed bool
}

func (n *notice) noteGuard(guard snapshot.Guard) {
	n.saved = n.saved || len(guard.Scopes)+len(guard.Stashes)+len(guard.Branches) > 0
	for _, one := range guard.Unsaved {
		n.unsaved = append(n.unsaved, one.Path+" ("+one.Reason+")")
	}
	for _, action := range guard.Beyond {
		switch {
		case action == risky.ChangesRemote:
			n.unsaved = append(n.unsaved, "the remote's commits")
		case action == risky.Rewrites:
			n.rewrites = true
		case len(guard.Scopes) == 0:
			n.unsaved = append(n.unsaved, "the database")
		}
	}
}

// noteOutside names what is to be deleted outside git, unless it is temporary or a build's.
func (n *notice) noteOutside(own *workspace.Workspace, paths []string) {
	for _, path := range paths {
		name, inside := own.Location.Relative(path)
		root := own.Location.Tree
		if !inside {
			root, name = filepath.Split(path)
		}
		inHome := own.Env.Home() != "" && strings.HasPrefix(path, own.Env.Home()+string(filepath.Separator))
		if own.Config.Snapshot.Enabled && !snapshot.IsOutput(root, name) && (inside || inHome || !shellrun.IsTemporary(filepath.ToSlash(path))) {
			if name == "." {
				name = "the files here"
			}
			n.unsaved = append(n.unsaved, name+" (not in a git repository)")
		}
	}
}

// noteUnguarded is for a work tree that gets no snapshot. Where the user has chosen that, it says nothing.
func (n *notice) noteUnguarded(ws *workspace.Workspace, target worktree.Target) {
	for _, effect := range target.Effects {
		if (effect.Action == risky.Removes || effect.Action == risky.Overwrites) && !ws.Config.Disable {
			n.noteOutside(ws, effect.Paths)
		}
	}
}

func (n notice) cleaned(clean func(string) string) notice {
	n.unsaved = slices.Clone(n.unsaved)
	for i, name := range n.unsaved {
		n.unsaved[i] = wording.OneLine(clean(name), snapshots.MaxName)
	}
	return n
}

// reply gives the user one line, and the agent the same where its client passes that on.
func (n notice) reply() harness.Reply {
	var sentences []string
	switch {
	case n.failed:
		sentences = append(sentences, "the files could not be saved before this command; `ckpt doctor` says why.")
	case n.saved:
		sentences = append(sentences, "saved before this command; `ckpt undo` brings back what it takes.")
	case n.rewrites:
		sentences = append(sentences, "saved before this command; `ckpt undo` tells where the branch was.")
	}
	if len(n.unsaved) > 0 {
		lead := "Not saved: "
		if sentences == nil {
			lead = "`ckpt undo` cannot bring back "
		}
		sentences = append(sentences, lead+wording.Some(n.unsaved)+".")
	}
	if sentences == nil {
		return harness.Reply{}
	}
	line := "ckpt: " + strings.Join(sentences, " ")
	return harness.Reply{Notice: line, Context: line}
}
