package policy

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
)

// SnapshotQueue is the checkpoints that have snapshots, in the order in which those give way: routine
// ones, then those that were asked for or guard against a command, each the oldest first.
type SnapshotQueue struct {
	metas []checkpoint.Meta
	// spared is where those begin that never do: in each work tree, the latest of each kind that is not routine.
	spared int
}

// QueueSnapshots takes checkpoints newest first.
func QueueSnapshots(metas []checkpoint.Meta, now time.Time) SnapshotQueue {
	var routine, asked, spared []checkpoint.Meta
	seen := map[[2]string]bool{}
	for _, meta := range metas {
		switch kind := [2]string{meta.Tree, string(meta.Trigger)}; {
		case !meta.Trigger.Guards():
			routine = append(routine, meta)
		case seen[kind] || now.Sub(meta.Created) >= UndoPeriod:
			asked = append(asked, meta)
		default:
			spared, seen[kind] = append(spared, meta), true
		}
	}
	queue := slices.Concat(spared, asked, routine)
	slices.Reverse(queue)
	return SnapshotQueue{queue, len(queue) - len(spared)}
}

// IDs returns the ids in order.
func (q SnapshotQueue) IDs() []string {
	ids := make([]string, len(q.metas))
	for i, meta := range q.metas {
		ids[i] = meta.ID
	}
	return ids
}

// Fit returns the snapshots that must go for the rest to fit into room, and the bytes of the rest. Each
// one's share is what no later one has. The project with most code pays, for as long as it can.
func (q SnapshotQueue) Fit(shares []int64, room int64) (going []string, needed int64) {
	bytes, queues := map[string]int64{}, map[string][]int{}
	for i, meta := range q.metas {
		bytes[meta.Project], needed = bytes[meta.Project]+shares[i], needed+shares[i]
		if i < q.spared {
			queues[meta.Project] = append(queues[meta.Project], i)
		}
	}
	for needed > room {
		project := slices.MaxFunc(slices.Sorted(maps.Keys(bytes)), func(a, b string) int { return cmp.Compare(bytes[a], bytes[b]) })
		// One that frees nothing goes only for the sake of a later one that does.
		last := slices.IndexFunc(queues[project], func(i int) bool { return shares[i] > 0 })
		if last < 0 {
			break
		}
		for _, i := range queues[project][:last+1] {
			going, bytes[project], needed = append(going, q.metas[i].ID), bytes[project]-shares[i], needed-shares[i]
		}
		queues[project] = queues[project][last+1:]
	}
	return going, needed
}
