package engine

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// newStart offers the work that the user has chosen, or else that of the session's route or branch.
func newStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	if o, err := chosenStart(ws, t); err != nil || o.saved != nil {
		return o, err
	}
	if t.Headless && t.Route == checkpoint.DefaultRoute {
		return offer{}, nil
	}
	find := branchStart
	if work.IsNamed(t.Session) {
		find = namedStart
	}
	o, err := find(ws, t)
	if err != nil {
		return o, err
	}
	// Another person's work is only pointed to.
	last, err := t.DB.Checkpoints(store.Filter{Tree: t.Tree, Route: t.Route, Limit: 1})
	if err != nil || len(last) == 0 || !last[0].Foreign() {
		return o, err
	}
	if o.several == nil && (o.saved == nil || o.withheld != "" && o.withheld != policy.Running) {
		return pointTo(last[0], policy.Foreign), nil
	}
	o.drift = strings.TrimSpace(o.drift + " Newer work was pulled from " + last[0].PulledFrom + ": `ckpt show " + last[0].ID + "`.")
	return o, nil
}

func pointTo(saved checkpoint.Meta, why policy.Withheld) offer {
	return offer{saved: &checkpoint.Checkpoint{Meta: saved}, withheld: why}
}

// chosenStart offers the work that `ckpt resume` has left for the next session, which uses the choice up.
func chosenStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	saved, err := loadChosen(ws, t)
	if saved == nil {
		return offer{}, err
	}
	ws.AfterReply(func() { ws.Warn(work.Cancel(ws)) })
	drift, _ := t.code.Drift(saved)
	TakeOver(ws, t, saved)
	return offer{saved: saved, drift: drift, chosen: true}, nil
}

func loadChosen(ws *workspace.Workspace, t *Tracked) (*checkpoint.Checkpoint, error) {
	latest, err := work.Chosen(ws)
	if latest == nil || t.Headless && work.IsNamed(t.Session) { // A script that names its own work means that.
		return nil, err
	}
	row, _ := t.DB.Session(latest.Session)
	saved := SaveUnsaved(ws, row)
	if saved == nil {
		if latest, err = work.Chosen(ws); latest != nil {
			saved, err = work.Load(t.DB, *latest)
		}
	}
	return saved, err
}

// InHand returns the checkpoint that a new start here would continue, or the first that it would list, or nil.
// Of work that the user has neither chosen nor named, it passes over what fits refuses.
func InHand(ws *workspace.Workspace, fits func(*checkpoint.Checkpoint) bool) (*checkpoint.Checkpoint, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	t := &Tracked{DB: db, Session: store.Session{Agent: workspace.ManualAgent, Place: ws.Place, AgentID: ws.Config.AgentID}}
	if work.IsNamed(t.Session) {
		return Newest(ws, t)
	}
	if saved, err := loadChosen(ws, t); saved != nil || err != nil {
		return saved, err
	}
	t.code = snapshots.LookAt(ws)
	defer t.code.Close()
	h, err := inHandOnBranch(ws, t)
	if err != nil {
		return nil, err
	}
	for meant := h.meant(ws, t); len(meant) > 0; meant = h.meant(ws, t) {
		saved, err := h.load(meant[0].Meta)
		if saved == nil {
			return nil, err
		}
		if fits(saved) {
			if saved.Work.Branch != "" {
				saved.Work.Branch = cmp.Or(h.branch, saved.Work.Branch)
			}
			return saved, nil
		}
		if h.work = slices.DeleteFunc(h.work, func(m checkpoint.Meta) bool { return m.ID == meant[0].ID }); len(h.work) == 0 {
			break
		}
	}
	return nil, nil
}

func namedStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	saved, err := Newest(ws, t)
	if err != nil || saved == nil {
		return offer{}, err
	}
	if why := work.Withheld(ws, t.DB, t.PID, saved.Meta); why != "" {
		return pointTo(saved.Meta, why), nil
	}
	return carryOn(ws, t, saved, policy.Background{}), nil
}

func branchStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	h, err := inHandOnBranch(ws, t)
	if err != nil {
		return offer{}, err
	}
	meant := h.meant(ws, t)
	detached := false
	switch {
	case len(meant) > 1:
		t.Ledger.Work.OthersOpen = true
		return offer{several: meant}, nil
	case len(meant) == 0:
		left, err := work.LeftInTree(ws, t.DB)
		if left == nil {
			return offer{}, err
		}
		if t.Ledger.Work.Head != "" {
			return pointTo(*left, policy.OtherBranch), err
		}
		// The user may only be looking at an older commit.
		_, head := ws.Location.Head()
		meant, detached = []policy.Piece{{Meta: *left}}, head == "" || head != ws.Location.Tip(left.Work.Branch)
	}
	if why := work.Withheld(ws, t.DB, t.PID, meant[0].Meta); why != "" {
		return pointTo(meant[0].Meta, why), nil
	}
	saved, err := h.load(meant[0].Meta)
	if saved == nil {
		return offer{}, err
	}
	if work.OfDeletedBranch(ws, saved) {
		return pointTo(saved.Meta, policy.OtherBranch), nil
	}
	others := slices.DeleteFunc(h.work, func(m checkpoint.Meta) bool {
		if read := h.loaded[m.ID]; read != nil { // It may have turned out to be committed.
			m = read.Meta
		}
		return m.WorkID() == saved.WorkID() || m.Work.Finished()
	})
	o := carryOn(ws, t, saved, policy.Background{Rivals: policy.TermsOfTitles(others)})
	o.others, o.over, t.Ledger.Work.OthersOpen = len(others), o.over || detached, len(others) > 0
	return o, nil
}

// carryOn offers another session's checkpoint. In the modes that give no brief, the user decides what the session continues.
func carryOn(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint, how policy.Background) offer {
	if ws.Config.Restore.Mode != policy.Inject {
		return offer{saved: saved}
	}
	drift, _ := t.code.Drift(saved)
	how.Over = policy.Over(saved.Work) && !work.IsNamed(t.Session)
	if TakeAsBackground(ws, t, saved, how); work.IsNamed(t.Session) {
		t.Settle()
	}
	return offer{saved: saved, drift: drift, over: how.Over}
}

// inHand is the work of a place, once its latest sessions have been caught up.
type inHand struct {
	work     []checkpoint.Meta
	sessions []store.Session
	branch   string
	db       *store.Store
	// unstored holds, by session, the checkpoints that the store could not take, and loaded, by id, those read from it.
	unstored, loaded map[string]*checkpoint.Checkpoint
}

func catchUpOthers(ws *workspace.Workspace, t *Tracked) (inHand, error) {
	rows, err := t.DB.Sessions(store.SessionFilter{Tree: t.Tree, Route: t.Route, Limit: workspace.RecentSessions})
	h := inHand{sessions: rows, db: t.DB, unstored: map[string]*checkpoint.Checkpoint{}, loaded: map[string]*checkpoint.Checkpoint{}}
	first := true
	for _, row := range rows {
		// The latest also takes in what was since written to the project's notes files.
		if row.ID == t.ID || !first && !ledger.Unsaved(row) {
			continue
		}
		first = false
		if saved := SaveUnsaved(ws, row); saved != nil {
			h.unstored[row.ID] = saved
		}
	}
	return h, err
}

func inHandOnBranch(ws *workspace.Workspace, t *Tracked) (inHand, error) {
	h, err := catchUpOthers(ws, t)
	if err != nil {
		return h, err
	}
	h.branch = t.Ledger.Work.Head
	if !t.Ledger.Work.Seen {
		h.branch = work.Branch(ws)
	}
	h.work, err = work.OnBranch(ws, t.DB, h.branch)
	for _, saved := range h.unstored {
		if !saved.Headless && (h.branch == "" || saved.Work.Branch == h.branch) {
			h.work = append(slices.DeleteFunc(h.work, func(m checkpoint.Meta) bool { return m.WorkID() == saved.WorkID() }), saved.Meta)
			slices.SortStableFunc(h.work, func(a, b checkpoint.Meta) int { return b.Created.Compare(a.Created) })
		}
	}
	return h, err
}

// meant returns what a new start could mean. A branch with no work may have been made for the last that was done here.
func (h inHand) meant(ws *workspace.Workspace, t *Tracked) []policy.Piece {
	if len(h.work) == 0 && h.branch != "" {
		// The caller meets these errors when it looks for something to point to.
		if left, _ := work.LeftInTree(ws, t.DB); left != nil && policy.IsTrunk(left.Work.Branch) {
			if saved, _ := h.load(*left); saved != nil && work.CameAlong(ws, t.code, saved, h.branch) {
				return []policy.Piece{{Meta: *left}}
			}
		}
	}
	return work.Meant(ws, t.DB, t.code, work.Pieces(ws, h.work, h.sessions, t.PID), h.load)
}

func (h inHand) load(latest checkpoint.Meta) (saved *checkpoint.Checkpoint, err error) {
	if saved = cmp.Or(h.unstored[latest.Session], h.loaded[latest.ID]); saved == nil {
		saved, err = work.Load(h.db, latest)
		h.loaded[latest.ID] = saved
	}
	return saved, err
}

// Newest catches up the other sessions of t's place, and returns the newest checkpoint of its route or else of its branch.
func Newest(ws *workspace.Workspace, t *Tracked) (*checkpoint.Checkpoint, error) {
	if !work.IsNamed(t.Session) {
		h, err := inHandOnBranch(ws, t)
		if len(h.work) == 0 {
			return nil, err
		}
		return h.load(h.work[0])
	}
	h, err := catchUpOthers(ws, t)
	if err != nil {
		return nil, err
	}
	newest, err := work.OnRoute(ws, t.DB, t.Session)
	if newest != nil {
		newest = cmp.Or(h.unstored[newest.Session], newest)
	}
	return newest, err
}
