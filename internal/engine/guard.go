package engine

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"ckpt/internal/sys/wording"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/shell/risky"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

const (
	// riskyLimit leaves the hook time to save the checkpoint before its own deadline.
	riskyLimit = 7 * time.Second
	// maxTrees bounds the work trees that are saved before one command.
	maxTrees = 16
)

// command is a risky command, a rewind or an undo, as the manifest of one work tree records it.
type command struct {
	// At is the same in all the work trees that one command acts on.
	At time.Time `json:"at"`
	// From is the work tree of the session that ran it.
	From string `json:"from"`
	// Reason says what kind of command it is. Summary is the hash of its text, which its checkpoint has unless
	// that was made for an earlier one.
	Reason  string `json:"reason"`
	Summary uint64 `json:"summary"`
	// Undoes is the At of the command that an undo takes back.
	Undoes time.Time `json:"undoes,omitzero"`
	// To is the checkpoint of a rewind, and Whole says that all its files were asked for.
	To    string `json:"to,omitempty"`
	Whole bool   `json:"whole,omitempty"`
	worktree.Guard
}

// add records a command once, however often its hook is called.
func (m *manifest) add(one command) {
	const most = 50
	if n := len(m.Commands); n > 0 && m.Commands[n-1].Summary == one.Summary && m.Commands[n-1].Undoes.Equal(one.Undoes) && reflect.DeepEqual(m.Commands[n-1].Stashes, one.Stashes) {
		m.Commands = m.Commands[:n-1]
	}
	m.Commands = append(m.Commands[max(len(m.Commands)-most, 0):], one)
}

// guarding is the work before one risky command.
type guarding struct {
	command
	text string
	notice
}

// beforeCommand saves a checkpoint before a risky command, in the session's work tree and in any
// other that the command acts on, and says so. A harmless command never opens the store.
func (e *Engine) beforeCommand(agent harness.Agent, signal harness.Signal) (harness.Reply, error) {
	if !e.Config.Triggers.Risky {
		return harness.Reply{}, nil
	}
	risk, found := risky.Shell{
		Dir: cmp.Or(signal.Cwd, e.Location.Tree), Home: e.Env.Home(), Patterns: e.Config.Triggers.RiskyPatterns, Exists: disk.Exists, PowerShell: signal.PowerShell,
	}.Find(signal.Command)
	if !found {
		return harness.Reply{}, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), min(cmp.Or(e.Config.Snapshot.Timeout, riskyLimit), riskyLimit))
	defer cancel()
	own, err := e.ownerOf(signal.Session)
	if err != nil {
		return notice{failed: true}.reply(), err
	}
	if _, err := onlyIfOn(own, nil); err != nil {
		return harness.Reply{}, err
	}
	g := &guarding{text: wording.OneLine(e.Clean(signal.Command), maxSummary)}
	g.command = command{At: e.Now(), From: own.Location.Tree, Reason: e.Clean(risk.Reason), Summary: hashText(g.text)}
	targets, outside := worktree.Targets(own.Location, risk.Effects)
	g.noteOutside(own, outside)

	// The checkpoint before the removal of another work tree must not pass for a snapshot of that.
	elsewhere := len(targets) > 1 && !slices.ContainsFunc(risk.Effects, func(effect risky.Effect) bool { return effect.Action != risky.RemovesTree })
	err = own.guardTree(ctx, g, targets[0], !elsewhere || targets[0].Effects != nil, func(c *capture) (string, error) {
		return own.guardSession(agent, signal, c, g)
	})
	for i, target := range targets[1:] {
		other, otherErr := e.For(target.Tree, e.Env)
		switch {
		case otherErr != nil || i >= maxTrees:
			g.unsaved = append(g.unsaved, target.Tree)
		case other.Config.Disable || !other.takesSnapshots():
			g.noteUnguarded(other, target)
		default:
			otherErr = other.guardTree(ctx, g, target, true, func(c *capture) (string, error) {
				return other.guardHere(c, g.text)
			})
		}
		err = errors.Join(err, otherErr)
	}
	if err == nil {
		e.afterReply(func() {
			ctx, cancel := context.WithDeadline(context.Background(), g.At.Add(riskyLimit))
			defer cancel()
			own.tendCodeAlone(ctx)
		})
	}
	return g.cleaned(e.Clean).reply(), err
}

// ownerOf returns the engine for the work tree in which a session began.
func (e *Engine) ownerOf(id string) (*Engine, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	if row, err := db.Session(id); err == nil && row.Tree != e.Place.Tree {
		return e.within(row)
	}
	return e, nil
}

// guardSession saves the checkpoint of the session that runs a command. One that was forgotten still
// gets its files saved, but none of its text.
func (e *Engine) guardSession(agent harness.Agent, signal harness.Signal, c *capture, g *guarding) (string, error) {
	t, err := e.update(signal.Session, agent.Name(), func(t *tracked) error {
		if err := e.hear(t, agent, &signal); err != nil {
			return err
		}
		return e.guard(t, c, checkpoint.TriggerRisky, g.text)
	})
	switch {
	case errors.Is(err, store.ErrForgotten):
		if g.text, g.Summary = g.Reason, hashText(g.Reason); c == nil {
			return "", nil
		}
		return e.guardHere(c, g.text)
	case err != nil:
		return "", err
	}
	return t.ledger.Latest, nil
}

// guardTree takes a snapshot of a work tree if one is wanted, and has save make its checkpoint. If the
// snapshot fails, that is reported and save is called without it.
func (e *Engine) guardTree(ctx context.Context, g *guarding, target worktree.Target, wanted bool, save func(*capture) (string, error)) error {
	if !e.takesSnapshots() || !wanted {
		g.noteUnguarded(e, target)
		id, err := save(nil)
		if err == nil && id != "" && !wanted {
			err = e.noSnapshot(id, "the command removed another work tree, which `ckpt undo` brings back")
		}
		return err
	}
	one := g.command
	c, missed := e.captureAndWrite(ctx, func(c *capture) (exact func(string) bool, err error) {
		one.Guard, err = c.repo.Guard(ctx, c.Snapshot, target.Effects)
		return one.Reaches(c.Snapshot), err
	})
	id, err := save(c)
	if missed != nil {
		if g.failed = true; id != "" {
			// An undo is to say so, and not to go on to the command before.
			one.Guard = worktree.Guard{}
			missed = errors.Join(e.miss(id, missed), e.updateManifest(id, func(m *manifest) { m.add(one) }))
		}
		e.report(missed)
		return err
	}
	var commands []command
	if one.Summary = g.Summary; one.Notable() {
		commands = append(commands, one)
	}
	if err == nil {
		err = e.keep(c, id, commands...)
	}
	c.repo.Close()
	if err != nil {
		g.failed = true
		return err
	}
	g.noteGuard(one.Guard)
	if one.ThreatensObjects && one.GitDir == "" {
		if err := e.makeWhole(ctx, e.Place.Project); err != nil {
			g.unsaved = append(g.unsaved, "some committed files")
		}
	}
	return nil
}
