//go:build linux

package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// BenchmarkWatcher follows 50 live sessions among 25,000 old ones, on disk and in the store.
func BenchmarkWatcher(b *testing.B) {
	const old, idleSpan = 25_000, time.Minute
	h := testbed.NewHome(b)
	h.Configure("quota: {max_size: 0, max_age: 0, per_session: 0}")
	live := split(longSession(h, 50), 50)
	for _, s := range live {
		s.Start(harness.Startup)
		s.Do(synth.Compact(1000), synth.Usage(1000)).Hook(s.OnStop(""))
	}
	addPast(h, old, 1)
	for i := range old {
		h.Write(filepath.Join(filepath.Dir(live[0].Path), fmt.Sprintf("old-%d.jsonl", i)), "{}\n")
	}
	h.Watch()
	pid := watchlock.Look(h.Paths().Run()).PID
	awaitIdle(pid, 3*time.Second) // It indexes the old sessions first.

	db := expect.Must(store.Open(store.Options{Dir: h.Store, Now: time.Now, LockTimeout: time.Minute}))
	defer func() { check(db.Close()) }()
	var times samples
	for i := 0; b.Loop(); i++ {
		s, tokens := live[i%len(live)], 1000+50_000*(1+i/len(live))
		started := time.Now()
		s.Do(synth.Usage(tokens))
		for expect.Must(db.Latest(store.Filter{Session: s.ID})).Tokens != tokens {
			time.Sleep(2 * time.Millisecond)
		}
		times = append(times, time.Since(started))
	}
	times.report(b)

	time.Sleep(5 * time.Second)
	before := cpuTime(pid)
	time.Sleep(idleSpan)
	b.ReportMetric(100*float64(cpuTime(pid)-before)/float64(idleSpan), "idle-CPU-%")
	b.ReportMetric(megabytesOf(pid, "VmRSS:"), "idle-MB")
	b.ReportMetric(megabytesOf(pid, "VmHWM:"), "peak-MB")
}

// awaitIdle returns once a process has hardly run for a whole span.
func awaitIdle(pid int, span time.Duration) {
	for {
		before := cpuTime(pid)
		if time.Sleep(span); cpuTime(pid)-before < span/300 {
			return
		}
	}
}

// cpuTime adds up how long the threads of a process have run.
func cpuTime(pid int) (total time.Duration) {
	for _, path := range expect.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		total += time.Duration(expect.Must(strconv.Atoi(strings.Fields(string(expect.Must(os.ReadFile(path))))[0])))
	}
	return total
}

func megabytesOf(pid int, field string) float64 {
	_, rest, _ := strings.Cut(string(expect.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), field)
	return expect.Must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
}
