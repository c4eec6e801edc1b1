package objects

import (
	"errors"
	"slices"
)

// Reach is the objects that some roots lead to.
type Reach struct {
	pool *Pool
	// whole tells, for each object reached, whether the pool has all below it.
	whole map[key]bool
	bytes float64
}

// NewReach returns a Reach of no roots.
func (p *Pool) NewReach() *Reach { return &Reach{pool: p, whole: map[key]bool{}} }

// Add follows more roots, and returns about how many bytes of the disk only these have needed so far.
func (r *Reach) Add(roots []string) (int64, error) {
	before := r.bytes
	for _, id := range roots {
		if _, err := r.follow(id); err != nil {
			return 0, err
		}
	}
	return int64(r.bytes - before), nil
}

func (r *Reach) follow(id string) (whole bool, err error) {
	k := keyOf(id)
	at, held := r.pool.where[k]
	if whole, reached := r.whole[k]; reached || !held {
		return whole, nil
	}
	l := at.get()
	var entries []Entry
	if l.kind.isTree() {
		content, err := r.pool.read(at)
		if errors.Is(err, ErrDamaged) {
			return false, nil
		}
		if err == nil {
			entries, err = FormatOf(id).Entries(content)
		}
		if err != nil {
			return false, err
		}
	}
	whole = true
	for _, entry := range entries {
		below, err := r.follow(entry.ID)
		if err != nil {
			return false, err
		}
		whole = whole && below
	}
	weight := func(size int64, lines int) float64 { return float64(size + int64(lines*lineBytes)) }
	r.whole[k], r.bytes = whole, r.bytes+float64(at.pack.stored)*weight(l.size, 1)/weight(at.pack.content, len(at.pack.lines))
	return whole, nil
}

// needed returns the places in a pack that are in reach, and whether it can stay as it is.
func (r *Reach) needed(one *pack) (places []place, sound bool) {
	sound = true
	for i, l := range one.lines {
		whole, reached := r.whole[l.key]
		if at := (place{one, i}); reached && r.pool.where[l.key] == at {
			places, sound = append(places, at), sound && (whole || l.kind == PartialTree)
		}
	}
	return places, sound && len(places) == len(one.lines)
}

// untidy returns the packs that hold more than is needed or claim more than is true, and the small
// ones once there are many.
func (r *Reach) untidy() []*pack {
	const mostSmall = 16
	var untidy, small []*pack
	for _, one := range r.pool.packs {
		if _, sound := r.needed(one); !sound {
			untidy = append(untidy, one)
		} else if one.stored <= 4*smallBytes {
			small = append(small, one)
		}
	}
	if len(small) > mostSmall {
		return append(untidy, small...)
	}
	return untidy
}

// Prepare does the slow part of Tidy, which only adds files, so other pools may be open. It reports
// whether there is anything to tidy.
func (r *Reach) Prepare() (bool, error) {
	untidy := r.untidy()
	return len(untidy)+len(r.pool.unreadable) > 0, r.copyNeeded(untidy)
}

// Tidy removes every object that is out of reach. The pool is not to be used afterwards.
func (r *Reach) Tidy() error {
	var useless, mixed []*pack
	for _, one := range r.untidy() {
		if places, _ := r.needed(one); len(places) == 0 {
			useless = append(useless, one)
		} else {
			mixed = append(mixed, one)
		}
	}
	// On a full disk, these make the room that the rest takes.
	err := errors.Join(r.pool.remove(useless), r.pool.files.Remove(r.pool.unreadable...))
	if err == nil {
		err = r.copyNeeded(mixed)
	}
	if err != nil {
		return err
	}
	return r.pool.remove(mixed)
}

func (r *Reach) copyNeeded(packs []*pack) error {
	var files, trees []place
	for _, one := range packs {
		places, _ := r.needed(one)
		for _, at := range places {
			if at.get().kind.isTree() {
				trees = append(trees, at)
			} else {
				files = append(files, at)
			}
		}
	}
	for _, at := range slices.Concat(files, trees) {
		l := at.get()
		if !r.whole[l.key] {
			l.kind = PartialTree
		}
		content, err := r.pool.read(at)
		if err == nil {
			err = r.pool.put(l.key, l.kind, content)
		}
		if err != nil {
			return err
		}
	}
	return r.pool.Flush()
}

func (p *Pool) remove(packs []*pack) error {
	var names []string
	for _, one := range packs {
		names = append(names, one.name+listSuffix, one.name+packSuffix)
	}
	return p.files.Remove(names...)
}
