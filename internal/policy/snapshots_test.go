package policy_test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/testbed/expect"
)

func TestRoutineSnapshotsGoFirstAndTheLatestGuardNever(t *testing.T) {
	now := time.Unix(1e9, 0)
	meta := func(id string, trigger checkpoint.Trigger) checkpoint.Meta {
		return checkpoint.Meta{ID: id, Trigger: trigger, Created: now}
	}
	queue := policy.QueueSnapshots([]checkpoint.Meta{
		meta("routine", checkpoint.TriggerTurn), meta("latest guard", checkpoint.TriggerRisky), meta("older guard", checkpoint.TriggerRisky),
	}, now)
	expect.Equal(t, queue.IDs(), []string{"routine", "older guard", "latest guard"})
	for room, want := range map[int64][]string{30: nil, 20: {"routine"}, 0: {"routine", "older guard"}} {
		going, _ := queue.Fit([]int64{10, 10, 10}, room)
		expect.Equal(t, going, want)
	}
}
