package policy

import (
	"slices"
	"time"

	"ckpt/internal/checkpoint"
)

// Mode is what a session is given when it starts.
type Mode string

// The modes.
const (
	Inject  Mode = "inject"
	Pointer Mode = "pointer"
	Off     Mode = "off"
)

// Restore holds the settings of a restore.
type Restore struct {
	Budget int
	Mode   Mode
	// MaxAge is the age past which another session's checkpoint is only pointed to. 0 is no limit.
	MaxAge time.Duration
}

// DefaultRestore returns the settings of a user who has configured none.
func DefaultRestore() Restore {
	return Restore{Budget: 600, Mode: Inject, MaxAge: 7 * 24 * time.Hour}
}

// Withheld is the reason that a session gets a pointer to a checkpoint in place of its brief.
type Withheld string

// The reasons, worded to follow "it".
const (
	TooOld      Withheld = "is old"
	Running     Withheld = "belongs to a session that is still running"
	Ambiguous   Withheld = "may belong to another open session"
	OtherBranch Withheld = "belongs to another branch"
	Foreign     Withheld = "was pulled without --trust"
)

// Expired reports whether another session's checkpoint is too old to carry on from unasked.
func (r Restore) Expired(saved checkpoint.Meta, now time.Time) bool {
	return r.MaxAge > 0 && now.Sub(saved.Created) > r.MaxAge
}

// Newest chooses what a new start on named work continues, from the newest checkpoint of its work tree and route
// and the newest that an interactive session saved. Either may be nil, and so may the result.
func (r Restore) Newest(headless bool, newest, interactive *checkpoint.Checkpoint, now time.Time) *checkpoint.Checkpoint {
	switch {
	case headless, interactive == nil:
		return newest
	case r.Expired(interactive.Meta, now) && newest != nil && !r.Expired(newest.Meta, now):
		return newest
	}
	return interactive
}

// Peer is another session of the same agent in the same place.
type Peer struct {
	ID     string
	PID    int
	Active time.Time
	// Ended is zero while the session is open. Cleared says that /clear ended it.
	Ended   time.Time
	Cleared bool
	// Elsewhere says that it was last seen on another branch.
	Elsewhere bool
}

const (
	// clearLag is how long after a session ends by /clear its successor can start.
	clearLag = time.Minute
	// rivalGap is how close in time two open sessions' work must be for either to be the one cleared.
	rivalGap = 10 * time.Minute
)

// Cleared finds the session that /clear replaced among peers, which are most recently active first.
// It is the one in the same client process; without a pid, the one that just ended by /clear, or
// else the last active one, by preference on this branch. If another was at work at about the same time, that is its rival.
func Cleared(pid int, peers []Peer, now time.Time) (id, rival string) {
	var open []Peer
	var justCleared Peer
	for _, peer := range peers {
		switch {
		case pid != 0 && peer.PID == pid:
			return peer.ID, ""
		case pid != 0 && peer.PID != 0:
		case peer.Ended.IsZero():
			open = append(open, peer)
		case peer.Cleared && now.Sub(peer.Ended) < clearLag && peer.Ended.After(justCleared.Ended):
			justCleared = peer
		}
	}
	if justCleared.ID != "" {
		return justCleared.ID, ""
	}
	if len(open) == 0 {
		return "", ""
	}
	// A client may report a session's end late or never, so many that have been left still look open.
	if slices.ContainsFunc(open, func(p Peer) bool { return !p.Elsewhere }) {
		open = slices.DeleteFunc(open, func(p Peer) bool { return p.Elsewhere })
	}
	if len(open) > 1 && open[0].Active.Sub(open[1].Active) <= rivalGap {
		rival = open[1].ID
	}
	return open[0].ID, rival
}
