package policy

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
)

const (
	// UndoPeriod is how long a checkpoint from before a risky command or a rewind is safe.
	UndoPeriod = 14 * 24 * time.Hour
	// lately is the time within which work is the last to give way to the size limit.
	lately = 24 * time.Hour
)

// Quota holds the limits of a store. A zero is no limit.
type Quota struct {
	MaxBytes   int64
	MaxAge     time.Duration
	PerSession int
}

// Limit is the part of a quota that something has to go for.
type Limit string

// The limits, named as in the settings.
const (
	AgeLimit     Limit = "max_age"
	SessionLimit Limit = "per_session"
	SizeLimit    Limit = "max_size"
)

// PrunedCheckpoint is a checkpoint that is to go, with its code snapshot.
type PrunedCheckpoint struct {
	checkpoint.Stored
	Limit Limit `json:"reason"`
}

// PrunedSession is a session that is to lose its search text and, if Whole, its state and row too.
type PrunedSession struct {
	checkpoint.StoredSession
	Whole bool  `json:"whole"`
	Limit Limit `json:"reason"`
}

// Pruning is what a quota removes.
type Pruning struct {
	Checkpoints []PrunedCheckpoint `json:"checkpoints"`
	Sessions    []PrunedSession    `json:"sessions"`
	// Freed is about how many bytes that gives back, and Over how many are still past the limit.
	Freed int64 `json:"freed_bytes"`
	Over  int64 `json:"over_bytes"`
}

// Prune decides what goes: first all that is too old, then a session's surplus, then what it takes to
// fit the size. Notes are not its business, and it never takes a checkpoint that is protected.
func (q Quota) Prune(h checkpoint.Inventory, now time.Time) Pruning {
	p := newPruner(h, now)
	if q.MaxAge > 0 {
		cutoff := now.Add(-q.MaxAge)
		for i, held := range h.Checkpoints {
			if held.Created.Before(cutoff) {
				p.drop(i, AgeLimit)
			}
		}
		for i, session := range p.sessions {
			if session.Active.Before(cutoff) {
				p.retire(i, AgeLimit)
			}
		}
	}
	if q.PerSession > 0 {
		for _, members := range p.bySession {
			p.thin(members, q.PerSession)
		}
	}
	if q.MaxBytes > 0 {
		limit := fairLimit(slices.Collect(maps.Values(p.used)), h.Bytes-q.MaxBytes-p.plan.Freed)
		p.fit(limit, now.Add(-lately))
		p.fit(limit, now.Add(lately))
		p.plan.Over = max(0, h.Bytes-q.MaxBytes-p.plan.Freed)
	}
	return p.result()
}

type pruner struct {
	now       time.Time
	held      []checkpoint.Stored
	protected []bool
	dropped   []Limit
	// bySession has the positions in held of each session's checkpoints.
	bySession map[string][]int
	// sessions are in order, the longest idle first.
	sessions []PrunedSession
	// used is what each project has left.
	used map[string]int64
	plan Pruning
}

func newPruner(h checkpoint.Inventory, now time.Time) *pruner {
	p := &pruner{
		now: now, held: h.Checkpoints, protected: protect(h.Checkpoints, now),
		dropped: make([]Limit, len(h.Checkpoints)), bySession: map[string][]int{}, used: map[string]int64{},
	}
	for i, held := range h.Checkpoints {
		p.bySession[held.Session] = append(p.bySession[held.Session], i)
		p.used[held.Project] += held.Bytes
	}
	for _, session := range h.Sessions {
		p.sessions = append(p.sessions, PrunedSession{StoredSession: session})
		p.used[session.Project] += session.StateBytes + session.TextBytes
	}
	slices.SortFunc(p.sessions, func(a, b PrunedSession) int { return cmp.Or(a.Active.Compare(b.Active), cmp.Compare(a.ID, b.ID)) })
	return p
}

// protect marks explicit saves, recent points of undo, and on each route the latest checkpoint of every
// kind that a restore can ask for, and the latest with each set of pinned items.
func protect(held []checkpoint.Stored, now time.Time) []bool {
	type line struct {
		tree, route, agent, pins string
		headless, foreign        bool
	}
	seen := map[line]bool{}
	latest := func(l line) bool {
		first := !seen[l]
		seen[l] = true
		return first
	}
	protected := make([]bool, len(held))
	for i, h := range slices.Backward(held) {
		last := latest(line{tree: h.Tree, route: h.Route, agent: h.AgentID, headless: h.Headless, foreign: h.Foreign()})
		pinned := h.Pins != "" && latest(line{tree: h.Tree, route: h.Route, pins: h.Pins})
		undo := (h.Trigger == checkpoint.TriggerRisky || h.Trigger == checkpoint.TriggerRewind) && now.Sub(h.Created) < UndoPeriod
		protected[i] = last || pinned || undo || h.Trigger.Explicit()
	}
	return protected
}

func (p *pruner) free(project string, bytes int64) {
	p.plan.Freed += bytes
	p.used[project] -= bytes
}

func (p *pruner) drop(i int, limit Limit) {
	if !p.protected[i] && p.dropped[i] == "" {
		p.dropped[i] = limit
		p.free(p.held[i].Project, p.held[i].Bytes)
	}
}

// retire takes a session's search text, and the rest of it if it is idle and has no checkpoint left.
func (p *pruner) retire(i int, limit Limit) {
	session := &p.sessions[i]
	if session.Limit == "" && session.TextBytes > 0 {
		session.Limit = limit
		p.free(session.Project, session.TextBytes)
	}
	if !session.Whole && p.now.Sub(session.Active) > lately && len(p.kept(p.bySession[session.ID])) == 0 {
		session.Whole, session.Limit = true, cmp.Or(session.Limit, limit)
		p.free(session.Project, session.StateBytes)
	}
}

func (p *pruner) kept(members []int) []int {
	return slices.DeleteFunc(slices.Clone(members), func(i int) bool { return p.dropped[i] != "" })
}

// thin removes the checkpoints that leave the smallest gap for their age, so that those which stay are
// dense lately and sparse further back. A session's latest always stays.
func (p *pruner) thin(members []int, limit int) {
	type choice struct {
		at   int
		cost float64
	}
	for members = p.kept(members); len(members) > limit; members = p.kept(members) {
		created := func(at int) time.Time { return p.held[members[max(at, 0)]].Created }
		var choices []choice
		for at, i := range members[:len(members)-1] {
			if !p.protected[i] {
				gap, age := created(at+1).Sub(created(at-1)), created(len(members)-1).Sub(created(at))
				if at == 0 {
					gap = age // The first shows how the session began, so it goes last.
				}
				choices = append(choices, choice{at, float64(gap) / float64(age+1)})
			}
		}
		if len(choices) == 0 {
			return
		}
		slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.cost, b.cost) })
		// A removal widens its neighbours' gaps, so they wait for the next round.
		for _, c := range choices[:min(len(choices), (len(members)-limit+3)/4)] {
			if p.dropped[members[max(c.at-1, 0)]] == "" && p.dropped[members[c.at+1]] == "" {
				p.drop(members[c.at], SessionLimit)
			}
		}
	}
}

// fairLimit returns the size to which the largest projects must shrink to free the excess. What one of them
// cannot free, because it is protected, is not taken from a smaller one.
func fairLimit(sizes []int64, excess int64) int64 {
	if excess <= 0 {
		return math.MaxInt64
	}
	slices.Sort(sizes)
	var sum, count int64
	for i, size := range slices.Backward(sizes) {
		sum, count = sum+size, count+1
		if limit := (sum - excess) / count; i == 0 || limit >= sizes[i-1] {
			return limit
		}
	}
	return 0
}

// fit frees space in the projects that are over a limit, from what is older than cutoff: the checkpoints
// that have a later one in their session, and then whole sessions, the oldest first.
func (p *pruner) fit(limit int64, cutoff time.Time) {
	for i, held := range p.held {
		if members := p.bySession[held.Session]; p.used[held.Project] > limit && held.Created.Before(cutoff) && i != members[len(members)-1] {
			p.drop(i, SizeLimit)
		}
	}
	for i, session := range p.sessions {
		if p.used[session.Project] > limit && session.Active.Before(cutoff) {
			for _, member := range p.bySession[session.ID] {
				p.drop(member, SizeLimit)
			}
			p.retire(i, SizeLimit)
		}
	}
}

func (p *pruner) result() Pruning {
	p.plan.Checkpoints = []PrunedCheckpoint{}
	for i, limit := range p.dropped {
		if limit != "" {
			p.plan.Checkpoints = append(p.plan.Checkpoints, PrunedCheckpoint{p.held[i], limit})
		}
	}
	p.plan.Sessions = append([]PrunedSession{}, slices.DeleteFunc(p.sessions, func(s PrunedSession) bool { return s.Limit == "" })...)
	return p.plan
}
