package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/shell/risky"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

const (
	// riskyLimit leaves the hook time to save the checkpoint before its own deadline.
	riskyLimit = 7 * time.Second
	// maxTrees bounds the work trees that are saved before one command.
	maxTrees = 16
)

// guarding is the work before one risky command.
type guarding struct {
	snapshots.Command
	text string
	notice
}

// beforeCommand saves a checkpoint before a risky command, in the session's work tree and in any
// other that the command acts on, and says so. A harmless command never opens the store.
func beforeCommand(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal) (harness.Reply, error) {
	if !ws.Config.Triggers.Risky {
		return harness.Reply{}, nil
	}
	risk, found := risky.Shell{
		Dir: cmp.Or(signal.Cwd, ws.Location.Tree), Home: ws.Env.Home(), Patterns: ws.Config.Triggers.RiskyPatterns, Exists: disk.Exists, PowerShell: signal.PowerShell,
	}.Find(signal.Command)
	if !found {
		return harness.Reply{}, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), min(cmp.Or(ws.Config.Snapshot.Timeout, riskyLimit), riskyLimit))
	defer cancel()
	own, err := ownerOf(ws, signal.Session)
	if err != nil {
		return notice{failed: true}.reply(), err
	}
	if _, err := workspace.OnlyIfOn(own, nil); err != nil {
		return harness.Reply{}, err
	}
	g := &guarding{text: wording.OneLine(ws.Clean(signal.Command), workspace.MaxSummary)}
	g.Command = snapshots.Command{At: ws.Now(), From: own.Location.Tree, Reason: ws.Clean(risk.Reason), Summary: workspace.HashText(g.text)}
	targets, outside := worktree.Targets(own.Location, risk.Effects)
	g.noteOutside(own, outside)

	// The checkpoint before the removal of another work tree must not pass for a snapshot of that.
	elsewhere := len(targets) > 1 && !slices.ContainsFunc(risk.Effects, func(effect risky.Effect) bool { return effect.Action != risky.RemovesTree })
	err = guardTree(ctx, own, g, targets[0], !elsewhere || targets[0].Effects != nil, func(c *snapshots.Capture) (string, error) {
		return guardSession(own, agent, signal, c, g)
	})
	for i, target := range targets[1:] {
		other, otherErr := ws.For(target.Tree, ws.Env)
		switch {
		case otherErr != nil || i >= maxTrees:
			g.unsaved = append(g.unsaved, target.Tree)
		case other.Config.Disable || !snapshots.Enabled(other):
			g.noteUnguarded(other, target)
		default:
			otherErr = guardTree(ctx, other, g, target, true, func(c *snapshots.Capture) (string, error) {
				return guardHere(other, c, g.text)
			})
		}
		err = errors.Join(err, otherErr)
	}
	if err == nil {
		ws.AfterReply(func() {
			ctx, cancel := context.WithDeadline(context.Background(), g.At.Add(riskyLimit))
			defer cancel()
			snapshots.MaintainAlone(ctx, own)
		})
	}
	return g.cleaned(ws.Clean).reply(), err
}

// ownerOf returns the workspace for the work tree in which a session began.
func ownerOf(ws *workspace.Workspace, id string) (*workspace.Workspace, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	if row, err := db.ClientSession(id); err == nil && row.Tree != ws.Place.Tree {
		return ws.Within(row)
	}
	return ws, nil
}

// guardSession saves the checkpoint of the session that runs a command. One that was forgotten, and has no
// sequel yet, still gets its files saved, but none of its text.
func guardSession(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal, c *snapshots.Capture, g *guarding) (string, error) {
	t, err := updateSignalled(ws, agent, signal, func(t *Tracked) error {
		if err := takeSignal(ws, t, agent, &signal); err != nil {
			return err
		}
		g.text = wording.OneLine(ws.Clean(t.Ledger.Position.Secrets.Hide(signal.Command)), workspace.MaxSummary)
		g.Summary = workspace.HashText(g.text)
		return prepareGuard(ws, t, c, checkpoint.TriggerRisky, g.text)
	})
	switch {
	case errors.Is(err, store.ErrForgotten):
		if g.text, g.Summary = g.Reason, workspace.HashText(g.Reason); c == nil {
			return "", nil
		}
		return guardHere(ws, c, g.text)
	case err != nil:
		return "", err
	}
	return t.Ledger.Latest, nil
}

// guardTree takes a snapshot of a work tree if one is wanted, and has save make its checkpoint. If the
// snapshot fails, that is reported and save is called without it.
func guardTree(ctx context.Context, ws *workspace.Workspace, g *guarding, target worktree.Target, wanted bool, save func(*snapshots.Capture) (string, error)) error {
	if !snapshots.Enabled(ws) || !wanted {
		g.noteUnguarded(ws, target)
		id, err := save(nil)
		if err == nil && id != "" && !wanted {
			err = snapshots.MarkMissing(ws, id, "the command removed another work tree, which `ckpt undo` brings back")
		}
		return err
	}
	one := g.Command
	c, missed := snapshots.CaptureAndWrite(ctx, ws, func(c *snapshots.Capture) (exact func(string) bool, err error) {
		one.Guard, err = snapshot.NewGuard(ctx, c.Repo.Repo, c.Snapshot, target.Effects)
		return one.Reaches(c.Snapshot), err
	})
	id, err := save(c)
	if missed != nil {
		if g.failed = true; id != "" {
			// An undo is to say so, and not to go on to the command before.
			one.Guard = snapshot.Guard{}
			missed = errors.Join(snapshots.Miss(ws, id, missed), snapshots.UpdateManifest(ws, id, func(m *snapshots.Manifest) { m.Add(one) }))
		}
		ws.Warn(missed)
		return err
	}
	var commands []snapshots.Command
	if one.Summary = g.Summary; one.Notable() {
		commands = append(commands, one)
	}
	if err == nil {
		err = snapshots.Keep(ws, c, id, commands...)
	}
	c.Repo.Close()
	if err != nil {
		g.failed = true
		return err
	}
	g.noteGuard(one.Guard)
	if one.ThreatensObjects && one.GitDir == "" {
		if err := snapshots.MakeWhole(ctx, ws, ws.Place.Project); err != nil {
			g.unsaved = append(g.unsaved, "some committed files")
		}
	}
	return nil
}
