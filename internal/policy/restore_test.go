package policy_test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
)

func TestNewest(t *testing.T) {
	now := time.Date(2027, 1, 9, 9, 0, 0, 0, time.UTC)
	aged := func(days int) *checkpoint.Checkpoint {
		return &checkpoint.Checkpoint{Meta: checkpoint.Meta{Created: now.AddDate(0, 0, -days)}}
	}
	run, recent, old := aged(0), aged(2), aged(8)
	for name, test := range map[string]struct {
		headless          bool
		interactive, want *checkpoint.Checkpoint
	}{
		"a run on a named route":              {true, recent, run},
		"a run does not displace a person":    {false, recent, recent},
		"only runs have worked here":          {false, nil, run},
		"the person's work is too old to use": {false, old, run},
	} {
		if got := policy.DefaultRestore().Newest(test.headless, run, test.interactive, now); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestCleared(t *testing.T) {
	now := time.Date(2027, 1, 9, 9, 0, 0, 0, time.UTC)
	open := func(id string, pid int, idle time.Duration) policy.Peer {
		return policy.Peer{ID: id, PID: pid, Active: now.Add(-idle)}
	}
	cleared := func(id string, ago time.Duration) policy.Peer {
		return policy.Peer{ID: id, Ended: now.Add(-ago), Cleared: true}
	}
	for name, test := range map[string]struct {
		pid     int
		peers   []policy.Peer
		want    string
		certain bool
	}{
		"the same process":          {7, []policy.Peer{open("a", 8, 0), open("b", 7, time.Hour)}, "b", true},
		"only another process":      {7, []policy.Peer{open("a", 8, 0)}, "", true},
		"just ended by clear":       {0, []policy.Peer{open("a", 0, 0), cleared("b", time.Second)}, "b", true},
		"cleared long ago":          {0, []policy.Peer{cleared("a", time.Hour), open("b", 0, 2*time.Hour)}, "b", true},
		"one is on another branch":  {0, []policy.Peer{{ID: "a", Active: now, Elsewhere: true}, open("b", 0, time.Minute)}, "b", true},
		"all are on other branches": {0, []policy.Peer{{ID: "a", Active: now, Elsewhere: true}}, "a", true},
		"two at work together":      {0, []policy.Peer{open("a", 0, 0), open("b", 0, time.Minute)}, "a", false},
		"the other has long gone":   {0, []policy.Peer{open("a", 0, 0), open("b", 0, time.Hour)}, "a", true},
	} {
		if got, rival := policy.Cleared(test.pid, test.peers, now); got != test.want || (rival == "") != test.certain {
			t.Errorf("%s: got %q, %v", name, got, rival)
		}
	}
}
