package share

import (
	"errors"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// pullBatch is how many items share a transaction, for which hooks wait.
const pullBatch = 20

// pull takes the tombstones first, so that nothing forgotten comes in with the rest.
func (x Exchange) pull(b *collection, result *Result) error {
	held, err := x.Store.Tombstones(x.Place.Project)
	if err = errors.Join(err, b.checkKeys(x.Store.KeyID())); err != nil {
		return err
	}
	if err := x.pullTombstones(b, result, held); err != nil {
		return err
	}
	if err := x.pullNotes(b, result); err != nil {
		return err
	}
	return x.pullCheckpoints(b, result, held)
}

// pullTombstones only counts those that it does not trust: anyone who can write to the target can make one.
func (x Exchange) pullTombstones(b *collection, result *Result, held []store.Tombstone) error {
	stones, err := b.tombstones(x.Store, result)
	if err != nil {
		return err
	}
	type subject struct{ kind, id string }
	known := map[subject]store.Tombstone{}
	for _, t := range held {
		known[subject{t.Kind, t.ID}] = t
	}
	var news []store.Tombstone
	for _, t := range stones {
		t.Project, t.At, t.Untrusted = x.Place.Project, x.plausible(t.At), false
		understood := t.OfLine() || t.Kind == store.KindNote || t.Kind == store.KindCheckpoint || t.Kind == store.KindSession
		if before, found := known[subject{t.Kind, t.ID}]; understood && (!found || t.Replaces(before)) {
			news, known[subject{t.Kind, t.ID}] = append(news, t), t
			result.count(t)
		}
	}
	if !x.Trust {
		result.Ignored, result.Forgotten = result.Ignored+result.Forgotten, 0
	}
	if len(news) == 0 || !x.Trust {
		return nil
	}
	gone, err := x.Store.ReceiveTombstones(news)
	if result.Gone = append(result.Gone, gone...); err != nil {
		return err
	}
	return x.Erase()
}

func (x Exchange) pullNotes(b *collection, result *Result) error {
	var notes []checkpoint.Note
	err := b.each(x.Store, result, func(e entry) bool { return e.kind == kindNote }, func(p store.SharedItem) error {
		note, err := x.admitNote(p)
		if err == nil {
			notes = append(notes, note)
		}
		return err
	})
	slices.SortStableFunc(notes, func(a, b checkpoint.Note) int { return a.Updated.Compare(b.Updated) })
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

func (x Exchange) pullCheckpoints(b *collection, result *Result, held []store.Tombstone) error {
	metas, err := x.Store.Checkpoints(store.Filter{Project: x.Place.Project})
	if err != nil {
		return err
	}
	known, newest, forgotten := map[string]checkpoint.Meta{}, map[string]string{}, newForgotten(held)
	for _, m := range metas {
		known[m.ID], newest[hash(m.Session)] = m, max(newest[hash(m.Session)], m.ID)
	}
	wanted := func(e entry) bool {
		if m, have := known[e.id]; have {
			return x.Trust && m.Foreign()
		}
		// An automatic checkpoint that is missing behind a later one of its session was pruned here.
		const second = len("cp-20060102-150405")
		later := newest[e.detail]
		pruned := e.kind == kindAutomatic && e.id < later[:min(len(later), second)]
		return e.isCheckpoint() && !pruned && !forgotten.has(e)
	}
	var batch []*checkpoint.Checkpoint
	flush := func() error {
		added, err := x.Store.ReceiveCheckpoints(x.Place.Project, batch)
		result.Checkpoints, batch = result.Checkpoints+added, nil
		return err
	}
	err = b.each(x.Store, result, wanted, func(p store.SharedItem) error {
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
