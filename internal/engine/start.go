package engine

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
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
	if t.isNamed() {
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
	latest, err := work.Chosen(ws)
	if latest == nil || t.Headless && t.isNamed() { // A script that names its own work means that.
		return offer{}, err
	}
	row, _ := t.DB.Session(latest.Session)
	saved := saveUnsaved(ws, row)
	if saved == nil {
		if latest, err = work.Chosen(ws); latest != nil {
			saved, err = work.Load(t.DB, *latest)
		}
	}
	if saved == nil {
		return offer{}, err
	}
	ws.AfterReply(func() { ws.Warn(work.Cancel(ws)) })
	drift, _ := snapshots.Drift(ws, saved)
	takeOver(ws, t, saved)
	return offer{saved: saved, drift: drift, chosen: true}, nil
}

func namedStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	saved, err := Newest(ws, t)
	if err != nil || saved == nil {
		return offer{}, err
	}
	if why := withheld(ws, t, saved.Meta); why != "" {
		return pointTo(saved.Meta, why), nil
	}
	return carryOn(ws, t, saved, policy.Background{}), nil
}

func branchStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	h, err := inHandOnBranch(ws, t)
	if err != nil {
		return offer{}, err
	}
	meant := ws.Config.Restore.Choose(h.candidates(ws, t), ws.Now())
	switch {
	case len(meant) > 1:
		return offer{several: meant}, nil
	case len(meant) == 0:
		left, err := work.LeftInTree(ws, t.DB)
		if left == nil {
			return offer{}, err
		}
		return pointTo(*left, policy.OtherBranch), err
	case policy.Closed(meant[0].Work):
		return pointTo(meant[0].Meta, policy.Finished), nil
	}
	if why := withheld(ws, t, meant[0].Meta); why != "" {
		return pointTo(meant[0].Meta, why), nil
	}
	saved, err := h.load(t.DB, meant[0].Meta)
	if saved == nil {
		return offer{}, err
	}
	return carryOn(ws, t, saved, policy.Background{}), nil
}

// withheld says why a new start must not get some work unasked, or is empty.
func withheld(ws *workspace.Workspace, t *Tracked, saved checkpoint.Meta) policy.Withheld {
	if ws.Config.Restore.Expired(saved, ws.Now()) {
		return policy.TooOld
	}
	if row, err := t.DB.Session(saved.Session); err == nil && (row.PID == 0 || row.PID != t.PID) && running(ws, row) {
		return policy.Running
	}
	return ""
}

// carryOn offers another session's checkpoint. In the modes that give no brief, the user decides what the session continues.
func carryOn(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint, how policy.Background) offer {
	if ws.Config.Restore.Mode != policy.Inject {
		return offer{saved: saved}
	}
	drift, _ := snapshots.Drift(ws, saved)
	if takeAsBackground(ws, t, saved, how); t.isNamed() {
		t.settle()
	}
	return offer{saved: saved, drift: drift}
}

// inHand is the work of a place, once its latest sessions have been caught up.
type inHand struct {
	work     []checkpoint.Meta
	sessions []store.Session
	// unstored holds, by session, the checkpoints that the store could not take.
	unstored map[string]*checkpoint.Checkpoint
}

func catchUpOthers(ws *workspace.Workspace, t *Tracked) (inHand, error) {
	rows, err := t.DB.Sessions(store.SessionFilter{Tree: t.Tree, Route: t.Route, Limit: workspace.RecentSessions})
	h := inHand{sessions: rows, unstored: map[string]*checkpoint.Checkpoint{}}
	for _, row := range rows {
		if row.ID == t.ID {
			continue
		}
		if saved := saveUnsaved(ws, row); saved != nil {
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
	branch := t.Ledger.Work.Head
	if branch == "" {
		branch = work.Branch(ws)
	}
	h.work, err = work.OnBranch(ws, t.DB, branch)
	for _, saved := range h.unstored {
		if !saved.Headless && (branch == "" || saved.Work.Branch == branch) {
			h.work = append(slices.DeleteFunc(h.work, func(m checkpoint.Meta) bool { return m.WorkID() == saved.WorkID() }), saved.Meta)
			slices.SortStableFunc(h.work, func(a, b checkpoint.Meta) int { return b.Created.Compare(a.Created) })
		}
	}
	return h, err
}

func (h inHand) load(db *store.Store, latest checkpoint.Meta) (*checkpoint.Checkpoint, error) {
	if saved := h.unstored[latest.Session]; saved != nil {
		return saved, nil
	}
	return work.Load(db, latest)
}

// candidates adds to the work what is known of its sessions. Saves by hand have none that says when the work began.
func (h inHand) candidates(ws *workspace.Workspace, t *Tracked) []policy.Piece {
	candidates := make([]policy.Piece, len(h.work))
	for i, latest := range h.work {
		c := policy.Piece{Meta: latest}
		if at := slices.IndexFunc(h.sessions, func(row store.Session) bool { return row.ID == latest.Session }); at >= 0 && latest.Agent != workspace.ManualAgent {
			row := h.sessions[at]
			c.Began, c.Running = row.Started, row.PID != 0 && row.PID != t.PID && running(ws, row)
			if row.EndCause == "" { // After /clear, some clients report the end later than the next start.
				c.Ended = row.Ended
			}
		}
		candidates[i] = c
	}
	return candidates
}

// Newest catches up the other sessions of t's place, and returns the newest checkpoint of its route or else of its branch.
func Newest(ws *workspace.Workspace, t *Tracked) (*checkpoint.Checkpoint, error) {
	if !t.isNamed() {
		h, err := inHandOnBranch(ws, t)
		if len(h.work) == 0 {
			return nil, err
		}
		return h.load(t.DB, h.work[0])
	}
	h, err := catchUpOthers(ws, t)
	if err != nil {
		return nil, err
	}
	filter := store.Filter{Tree: t.Tree, Route: t.Route, AgentID: t.AgentID, Own: true}
	newest, err := workspace.Optional(t.DB.Latest(filter))
	if err == nil && newest == nil && t.AgentID != "" {
		return CommonState(t.DB, t.Place)
	}
	interactive := newest
	if err == nil && newest != nil && newest.Headless {
		filter.Interactive = true
		interactive, err = workspace.Optional(t.DB.Latest(filter))
		if newest.Agent == workspace.ManualAgent && !newest.Trigger.Explicit() {
			newest = interactive // It was saved only to hold the files.
		}
	}
	// On a named route, a script's saves and its headless runs are one line of work.
	scripted := t.Route != checkpoint.DefaultRoute && (t.Agent == workspace.ManualAgent || interactive != nil && interactive.Agent == workspace.ManualAgent)
	if newest = ws.Config.Restore.Newest(t.Headless || scripted, newest, interactive, ws.Now()); newest != nil {
		newest = cmp.Or(h.unstored[newest.Session], newest)
	}
	return newest, err
}

// CommonState returns what a parallel agent's first start continues: the route's newest checkpoint
// that is not a sibling's.
func CommonState(db *store.Store, place checkpoint.Place) (*checkpoint.Checkpoint, error) {
	const depth = 1000
	metas, err := db.Checkpoints(store.Filter{Tree: place.Tree, Route: place.Route, Own: true, Limit: depth})
	for _, meta := range metas {
		if meta.AgentID == "" {
			return workspace.Optional(db.Latest(store.Filter{Session: meta.Session}))
		}
	}
	return nil, err
}
