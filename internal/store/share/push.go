package share

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store"
	"ckpt/internal/store/index"
)

// pusher is one attempt at a push.
type pusher struct {
	Exchange
	*collection
	forgotten
	result *Result
	// there has the entries at the target, and sent their ids.
	there map[entry]bool
	sent  map[string]bool
	// applied is for Checkpoint.Applied.
	applied []int64
}

// Push adds to the target what it lacks, and removes from it what was forgotten.
func (x Exchange) Push() (result Result, err error) {
	m, err := x.match(true)
	push := func(c *collection) error {
		c.dryRun, c.clone = x.DryRun, m.self.clone
		return x.push(c, &result)
	}
	switch {
	case err != nil || len(m.names) > 0:
	case x.DryRun:
		err = push(&collection{})
	default:
		m.names = []string{m.newName(x)}
	}
	for i := 0; err == nil && i < len(m.names); i++ {
		if x.DryRun {
			err = m.read(m.names[i], push)
		} else {
			err = m.update(m.names[i], push)
		}
	}
	if err != nil {
		return result, fmt.Errorf("push to %s: %w", x.Target, err)
	}
	return result, nil
}

func (x Exchange) push(c *collection, result *Result) error {
	*result = Result{}
	ours, err := x.Store.Tombstones(x.Place.Project)
	if err = errors.Join(err, c.checkKeys(x.Store.KeyID())); err != nil {
		return err
	}
	theirs, err := c.tombstones(x.Store, result)
	if err != nil {
		return err
	}
	p := pusher{Exchange: x, collection: c, forgotten: newForgotten(slices.Concat(ours, theirs)), result: result, there: map[entry]bool{}, sent: map[string]bool{}}
	for _, e := range c.entries {
		p.there[e.anyKey()], p.sent[e.id] = true, true
	}
	for _, t := range ours {
		if t.Kind == store.KindLine && !t.Untrusted && !slices.Contains(p.applied, t.At.UnixNano()) {
			p.applied = append(p.applied, t.At.UnixNano())
		}
	}
	ours = slices.DeleteFunc(ours, func(t store.Tombstone) bool { return p.there[tombstoneEntry(t)] })
	private, err := p.private(ours)
	if err != nil {
		return err
	}
	// The tombstones go after the tidying, so that a push which is cut short tidies again.
	if err := p.tidy(slices.ContainsFunc(ours, func(t store.Tombstone) bool { return t.Kind != store.KindNote })); err != nil {
		return err
	}
	for _, t := range ours {
		if private[t] {
			if t.Fingerprint = ""; t.Kind == store.KindLine { // Its id is a hash of it too.
				continue
			}
		}
		t.Project, t.Untrusted, t.Pending = "", false, false
		if err := p.put(x.Store, store.SharedItem{From: x.Machine, Tombstone: &t}); err != nil {
			return err
		}
		result.count(t)
	}
	return errors.Join(p.pushNotes(), p.pushCheckpoints())
}

// private returns the tombstones whose hash a plain store keeps to itself, since a reader could try guesses at it:
// those of few words, and those of text that the target never had.
func (p pusher) private(tombstones []store.Tombstone) (map[store.Tombstone]bool, error) {
	private := map[store.Tombstone]bool{}
	if p.Store.KeyID() != "" || len(tombstones) == 0 {
		return private, nil
	}
	survey, collect := forget.NewSurvey()
	notes, lines := map[string]bool{}, store.SetOf(tombstones)
	err := p.each(p.Store, &Result{}, func(e entry) bool { return e.kind == kindNote || lines.HasLines() && e.isCheckpoint() }, func(item store.SharedItem) error {
		if item.Note != nil {
			notes[index.NoteTombstone(*item.Note).Fingerprint] = true
			collect.Holds(item.Note.Text + "\n" + item.Note.Example)
		} else {
			collect.Checkpoint(item.Checkpoint)
		}
		return nil
	})
	shared := strings.Join(survey.Holding(lines), "\n")
	for _, t := range tombstones {
		private[t] = t.Guessable() || t.Kind == store.KindNote && !notes[t.Fingerprint] ||
			t.Kind == store.KindLine && !p.sent[hash(t.ID)] && !store.SetOf([]store.Tombstone{t}).Holds(shared)
	}
	return private, err
}

// tidy removes from the target what was forgotten, and encrypts what an encrypted store finds plain.
func (p pusher) tidy(newlyForgotten bool) error {
	for _, e := range p.entries {
		if p.has(e) {
			if err := p.remove(e); err != nil {
				return err
			}
		}
	}
	exposed := map[entry]bool{}
	wanted := func(e entry) bool {
		exposed[e.anyKey()] = e.key == plainKey && p.Store.KeyID() != ""
		return exposed[e.anyKey()] || newlyForgotten && e.isCheckpoint()
	}
	return p.each(p.Store, p.result, wanted, func(item store.SharedItem) error {
		changed := false
		if item.Checkpoint != nil {
			item.Checkpoint, changed = p.erase(item.Checkpoint)
		}
		if !changed && !exposed[entryOf(item)] {
			return nil
		}
		return p.put(p.Store, item)
	})
}

// wants counts what the target's own removals keep out.
func (p pusher) wants(e entry) bool {
	if p.has(e) {
		p.result.Refused++
		return false
	}
	return !p.there[e]
}

func (p pusher) pushNotes() error {
	notes, err := p.Store.Notes(store.NoteFilter{Project: p.Place.Project})
	if err != nil {
		return err
	}
	for _, note := range notes {
		if note.Project != p.Place.Project || note.OfTask() || !p.wants(noteEntry(note)) {
			continue
		}
		note.Project, note.From, note.Session = "", "", ""
		if err := p.put(p.Store, store.SharedItem{From: p.Machine, Note: &note}); err != nil {
			return err
		}
		p.result.Notes++
		p.result.Sent = append(p.result.Sent, Sent{store.KindNote, note.ID, note.Text})
	}
	return nil
}

// pushCheckpoints goes oldest first, so that whoever sees a checkpoint also sees those before it.
func (p pusher) pushCheckpoints() error {
	if !p.All {
		if p.Work == nil || !p.wants(checkpointEntry(p.Work.Meta)) {
			return nil
		}
		return p.pushCheckpoint(p.Work)
	}
	metas, err := p.Store.Checkpoints(store.Filter{Project: p.Place.Project})
	if err != nil {
		return err
	}
	// The other side sorts by date, so one that a wrong clock gave is moved before those that were saved later.
	next := map[string]time.Time{}
	for i, meta := range metas {
		if later, found := next[meta.Tree]; found && meta.Created.After(later) {
			metas[i].Created = later.Add(-time.Nanosecond)
		}
		next[meta.Tree] = metas[i].Created
	}
	for _, meta := range slices.Backward(metas) {
		if !p.wants(checkpointEntry(meta)) {
			continue
		}
		cp, err := p.Store.Checkpoint(meta.ID)
		if errors.Is(err, store.ErrNotFound) {
			continue // It was pruned meanwhile.
		}
		if err == nil {
			cp.Created = meta.Created
			err = p.pushCheckpoint(cp)
		}
		if err = p.result.skipUnreadable(err); err != nil {
			return err
		}
	}
	return nil
}

// pushCheckpoint leaves out what only makes sense on this machine: its paths and the code snapshot.
func (p pusher) pushCheckpoint(cp *checkpoint.Checkpoint) error {
	cp.Applied = p.applied
	cp, _ = p.erase(cp)
	from := cmp.Or(cp.PulledFrom, p.Machine)
	cp.Project, cp.Tree, cp.PulledFrom, cp.Trusted = "", "", "", false
	if cp.Code != nil {
		cp.Code = &checkpoint.Code{Branch: cp.Code.Branch, Head: cp.Code.Head}
	}
	p.result.Sent = append(p.result.Sent, Sent{store.KindCheckpoint, cp.ID, cp.Summary})
	p.result.Checkpoints++
	return p.put(p.Store, store.SharedItem{From: from, Checkpoint: cp})
}
