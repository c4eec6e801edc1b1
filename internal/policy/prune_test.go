package policy

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
)

var updatePruning = flag.Bool("update-prune", false, "rewrite the golden files of pruning")

var pruneNow = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

const pruneDay = 24 * time.Hour

// savedAgo describes a checkpoint of 100 bytes. Its session has 10 bytes of state and 50 of text.
type savedAgo struct {
	session     string
	age         time.Duration
	trigger     checkpoint.Trigger
	route, pins string
	headless    bool
}

func holdingsOf(all []savedAgo) checkpoint.Inventory {
	var h checkpoint.Inventory
	slices.SortStableFunc(all, func(a, b savedAgo) int { return cmp.Compare(b.age, a.age) })
	position := map[string]int{}
	for i, s := range all {
		meta := checkpoint.Meta{
			ID: fmt.Sprint("cp-", i), Session: s.session, Place: checkpoint.Place{Route: cmp.Or(s.route, "default")},
			Trigger: cmp.Or(s.trigger, checkpoint.TriggerTurn), Created: pruneNow.Add(-s.age), Headless: s.headless,
		}
		h.Checkpoints = append(h.Checkpoints, checkpoint.Stored{Meta: meta, Pins: s.pins, Bytes: 100})
		if _, known := position[s.session]; !known {
			position[s.session] = len(h.Sessions)
			h.Sessions = append(h.Sessions, checkpoint.StoredSession{ID: s.session, StateBytes: 10, TextBytes: 50})
		}
		h.Sessions[position[s.session]].Active = meta.Created
	}
	h.Bytes = int64(100*len(h.Checkpoints) + 60*len(h.Sessions))
	return h
}

func series(session string, count int, last, step time.Duration) (all []savedAgo) {
	for i := range count {
		all = append(all, savedAgo{session: session, age: last + time.Duration(i)*step})
	}
	return all
}

func describePruning(h checkpoint.Inventory, plan Pruning) string {
	var text strings.Builder
	fate := map[string]Limit{}
	for _, pruned := range plan.Checkpoints {
		fate[pruned.ID] = pruned.Limit
	}
	for _, held := range h.Checkpoints {
		line := fmt.Sprintf("%-11s %-8s %6.0fh %-7s %-7s %s", cmp.Or(fate[held.ID], "keep"), held.Session, pruneNow.Sub(held.Created).Hours(), held.Trigger, held.Route, held.Pins)
		text.WriteString(strings.TrimSpace(line) + "\n")
	}
	for _, s := range plan.Sessions {
		fmt.Fprintf(&text, "%-11s %-8s text, whole=%v\n", s.Limit, s.ID, s.Whole)
	}
	return text.String() + fmt.Sprintf("%d bytes, %d freed, %d over\n", h.Bytes, plan.Freed, plan.Over)
}

func TestPruneGolden(t *testing.T) {
	mixed := []savedAgo{
		{session: "gone", age: 200 * pruneDay}, {session: "gone", age: 199 * pruneDay, trigger: checkpoint.TriggerRisky},
		{session: "saved", age: 150 * pruneDay, trigger: checkpoint.TriggerSave}, {session: "saved", age: 149 * pruneDay},
		{session: "pinned", age: 140 * pruneDay, pins: "a"}, {session: "pinned", age: 139 * pruneDay, pins: "a"}, {session: "pinned", age: 138 * pruneDay},
		{session: "docs", age: 121 * pruneDay, route: "docs"}, {session: "docs", age: 120 * pruneDay, route: "docs"},
		{session: "recent", age: 15 * pruneDay, trigger: checkpoint.TriggerRisky}, {session: "recent", age: 13 * pruneDay, trigger: checkpoint.TriggerRewind},
		{session: "recent", age: 12 * pruneDay}, {session: "today", age: 3 * time.Hour}, {session: "today", age: 2 * time.Hour},
		{session: "headless", age: time.Hour, headless: true},
	}
	threeSessions := slices.Concat(series("old", 3, 30*pruneDay, time.Hour), series("newer", 3, 5*pruneDay, time.Hour), series("today", 3, 0, time.Hour))
	for name, c := range map[string]struct {
		quota Quota
		all   []savedAgo
	}{
		"age":            {Quota{MaxAge: 90 * pruneDay}, mixed},
		"no-limits":      {Quota{}, threeSessions},
		"per-session":    {Quota{PerSession: 10}, append(series("long", 40, 0, time.Hour), savedAgo{session: "long", age: 30 * time.Hour, trigger: checkpoint.TriggerSave})},
		"size-thins":     {Quota{MaxBytes: 800}, threeSessions},
		"size-retires":   {Quota{MaxBytes: 600}, threeSessions},
		"size-protected": {Quota{MaxBytes: 1}, mixed},
	} {
		h := holdingsOf(slices.Clone(c.all))
		got, path := describePruning(h, c.quota.Prune(h, pruneNow)), filepath.Join("testdata", "prune", name+".golden")
		if *updatePruning {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(want), "\r", "") != got {
			t.Errorf("%s: got\n%s\nwant\n%s%v", name, got, want, err)
		}
	}
}

func TestPruneKeepsItsPromises(t *testing.T) {
	triggers := []checkpoint.Trigger{"", "", "", "", checkpoint.TriggerSave, checkpoint.TriggerRisky, checkpoint.TriggerRewind}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		all := make([]savedAgo, r.IntN(80))
		for i := range all {
			all[i] = savedAgo{
				session: fmt.Sprint(r.IntN(4)), age: time.Duration(r.IntN(60)) * pruneDay, trigger: triggers[r.IntN(len(triggers))],
				route: fmt.Sprint(r.IntN(3)), pins: []string{"", "", "a", "b"}[r.IntN(4)],
			}
		}
		quota := Quota{MaxBytes: r.Int64N(8000), MaxAge: time.Duration(r.IntN(70)) * pruneDay, PerSession: r.IntN(15)}
		h := holdingsOf(all)
		plan := quota.Prune(h, pruneNow)
		left := slices.DeleteFunc(slices.Clone(h.Checkpoints), func(held checkpoint.Stored) bool {
			return slices.ContainsFunc(plan.Checkpoints, func(p PrunedCheckpoint) bool { return p.ID == held.ID })
		})
		for _, gone := range plan.Checkpoints {
			undo := gone.Trigger != checkpoint.TriggerTurn && pruneNow.Sub(gone.Created) < 14*pruneDay
			succeeded := slices.ContainsFunc(left, func(l checkpoint.Stored) bool {
				return l.Route == gone.Route && !l.Created.Before(gone.Created) && (gone.Pins == "" || l.Pins == gone.Pins)
			})
			if gone.Trigger.Explicit() || undo || !succeeded {
				t.Fatalf("seed %d: %+v was pruned", seed, gone)
			}
		}
		for _, s := range plan.Sessions {
			if s.Whole && slices.ContainsFunc(left, func(l checkpoint.Stored) bool { return l.Session == s.ID }) {
				t.Fatalf("seed %d: session %s went although it has checkpoints", seed, s.ID)
			}
		}
		if again := quota.Prune(checkpoint.Inventory{Checkpoints: left, Bytes: h.Bytes - plan.Freed}, pruneNow); len(again.Checkpoints) > 0 {
			t.Fatalf("seed %d: a second run prunes %+v", seed, again.Checkpoints)
		}
	}
}

func TestThinningAsASessionGrowsLeavesNoWideGap(t *testing.T) {
	var h checkpoint.Inventory
	for _, held := range holdingsOf(series("long", 1000, 0, time.Minute)).Checkpoints {
		h.Checkpoints = append(h.Checkpoints, held)
		for _, gone := range (Quota{PerSession: 30}).Prune(h, pruneNow).Checkpoints {
			h.Checkpoints = slices.DeleteFunc(h.Checkpoints, func(held checkpoint.Stored) bool { return held.ID == gone.ID })
		}
	}
	if len(h.Checkpoints) != 30 || h.Checkpoints[0].ID != "cp-0" {
		t.Fatalf("%d are left, from %s", len(h.Checkpoints), h.Checkpoints[0].ID)
	}
	for i, held := range h.Checkpoints[:29] {
		if gap, age := h.Checkpoints[i+1].Created.Sub(held.Created), pruneNow.Sub(held.Created); gap > time.Minute+age/2 {
			t.Errorf("a gap of %v at an age of %v", gap, age)
		}
	}
}

func TestNoProjectPaysForALargerOne(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		var h checkpoint.Inventory
		sizes := map[string]int64{}
		for i := range 60 {
			project := fmt.Sprint(r.IntN(1 + r.IntN(4)))
			held := checkpoint.Stored{Bytes: r.Int64N(1000), Meta: checkpoint.Meta{
				ID: fmt.Sprint(i), Session: project, Place: checkpoint.Place{Project: project, Tree: project}, Created: pruneNow.Add(time.Duration(i-99) * pruneDay),
				Trigger: []checkpoint.Trigger{checkpoint.TriggerTurn, checkpoint.TriggerSave}[r.IntN(2)],
			}}
			h.Checkpoints, h.Bytes, sizes[project] = append(h.Checkpoints, held), h.Bytes+held.Bytes, sizes[project]+held.Bytes
		}
		quota := Quota{MaxBytes: 1 + r.Int64N(h.Bytes)}
		for _, pruned := range quota.Prune(h, pruneNow).Checkpoints {
			if sizes[pruned.Project] <= quota.MaxBytes/int64(len(sizes)) {
				t.Fatalf("seed %d: project %s of %v paid for a limit of %d", seed, pruned.Project, sizes, quota.MaxBytes)
			}
		}
	}
}
