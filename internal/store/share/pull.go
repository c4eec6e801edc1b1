package share

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// pullBatch is how many items share a transaction, for which hooks wait.
const pullBatch = 20

// Incoming is what a target has that the store lacks.
type Incoming struct {
	Result
	// Removals are the tombstones that are new here. They are empty without Trust, since anyone who can write
	// to the target can make one. The caller applies them before Add, so that they reach nothing that was said since.
	Removals []store.Tombstone

	exchange    Exchange
	collections []*collection
}

// Fetch reads the target, and changes nothing.
func (x Exchange) Fetch() (*Incoming, error) {
	in := &Incoming{exchange: x}
	m, err := x.match(false)
	if err == nil && len(m.names) == 0 {
		hint := "push first, or give both sides the same --name"
		if len(m.others) > 0 {
			hint = "another clone of its origin has pushed, and if that is the same project, pull once with --name " + strings.Join(m.others, " or --name ")
		}
		err = errors.New("nothing has been pushed there for this project; " + hint)
	}
	for i := 0; err == nil && i < len(m.names); i++ {
		err = m.read(m.names[i], in.fetch)
	}
	if err != nil {
		return in, fmt.Errorf("pull from %s: %w", x.Target, err)
	}
	if !x.Trust {
		in.Ignored, in.Forgotten, in.Removals = in.Forgotten, 0, nil
	}
	return in, nil
}

func (in *Incoming) fetch(c *collection) error {
	x := in.exchange
	held, heldErr := x.Store.Tombstones(x.Place.Project)
	wanted, err := x.wanted(held)
	if err = errors.Join(heldErr, err, c.checkKeys(x.Store.KeyID())); err != nil {
		return err
	}
	theirs, err := c.tombstones(x.Store, &in.Result)
	if err != nil {
		return err
	}
	if err := in.noteRemovals(slices.Concat(held, in.Removals), theirs); err != nil {
		return err
	}
	c, err = c.load(&in.Result, wanted)
	in.collections = append(in.collections, c)
	return err
}

// noteRemovals lets a tombstone reach only what belongs to this project.
func (in *Incoming) noteRemovals(held, theirs []store.Tombstone) error {
	type subject struct{ kind, id string }
	x, known := in.exchange, map[subject]store.Tombstone{}
	for _, t := range held {
		known[subject{t.Kind, t.ID}] = t
	}
	for _, t := range theirs {
		before, found := known[subject{t.Kind, t.ID}]
		// The date is how a removal is known again, so one from a clock that is ahead is changed only if it is absurd.
		absurd := t.At.After(x.Now.AddDate(1, 0, 0))
		if absurd || t.At.Before(x.Now) {
			t.At = x.plausible(t.At)
		}
		t.Project, t.Untrusted, t.Pending = x.Place.Project, false, t.Kind != store.KindLineAgain
		foreign, err := x.Store.BelongsElsewhere(t.ID, t.Project)
		if err != nil {
			return err
		}
		understood := t.OfLine() || t.Kind == store.KindNote || t.Kind == store.KindCheckpoint || t.Kind == store.KindSession
		if understood && !foreign && (!found || !absurd && t.Replaces(before)) {
			in.Removals, known[subject{t.Kind, t.ID}] = append(in.Removals, t), t
			in.count(t)
		}
	}
	return nil
}

// Add stores the notes and checkpoints, and counts them.
func (in *Incoming) Add() error {
	for _, c := range in.collections {
		if err := errors.Join(in.exchange.pullNotes(c, &in.Result), in.exchange.pullCheckpoints(c, &in.Result)); err != nil {
			return fmt.Errorf("pull from %s: %w", in.exchange.Target, err)
		}
	}
	return nil
}

func (x Exchange) pullNotes(c *collection, result *Result) error {
	var notes []checkpoint.Note
	err := c.each(x.Store, result, func(e entry) bool { return e.kind == kindNote }, func(p store.SharedItem) error {
		note, err := x.admitNote(p)
		if err == nil {
			notes = append(notes, note)
		}
		return err
	})
	slices.SortStableFunc(notes, func(a, c checkpoint.Note) int { return a.Updated.Compare(c.Updated) })
	for batch := range slices.Chunk(notes, pullBatch) {
		if err != nil {
			break
		}
		var changed int
		changed, err = x.Store.ReceiveNotes(batch, x.Trust)
		result.Notes += changed
	}
	return err
}

// wanted chooses the files that are worth reading.
func (x Exchange) wanted(held []store.Tombstone) (func(entry) bool, error) {
	metas, err := x.Store.Checkpoints(store.Filter{Project: x.Place.Project})
	if err != nil {
		return nil, err
	}
	known, newest, forgotten := map[string]checkpoint.Meta{}, map[string]string{}, newForgotten(held)
	for _, m := range metas {
		known[m.ID], newest[hash(m.Session)] = m, max(newest[hash(m.Session)], m.ID)
	}
	return func(e entry) bool {
		if m, have := known[e.id]; have {
			return x.Trust && m.Foreign()
		}
		// An automatic checkpoint that is missing behind a later one of its session was pruned here.
		const second = len("cp-20060102-150405")
		later := newest[e.detail]
		pruned := e.kind == kindAutomatic && e.id < later[:min(len(later), second)]
		return e.kind == kindNote || e.isCheckpoint() && !pruned && !forgotten.has(e)
	}, nil
}

func (x Exchange) pullCheckpoints(c *collection, result *Result) error {
	var batch []*checkpoint.Checkpoint
	flush := func() error {
		added, err := x.Store.ReceiveCheckpoints(x.Place.Project, batch)
		result.Checkpoints, batch = result.Checkpoints+added, nil
		return err
	}
	err := c.each(x.Store, result, entry.isCheckpoint, func(p store.SharedItem) error {
		cp, err := x.admitCheckpoint(p)
		if err != nil {
			return err
		}
		if batch = append(batch, cp); len(batch) < pullBatch {
			return nil
		}
		return flush()
	})
	return errors.Join(err, flush())
}
