//go:build linux

// Package speed times whole processes. docs/measurements.md has the command and the results.
package speed

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// program builds one of the small programs in testdata and returns its path.
func program(b *testing.B, name string) string {
	path := filepath.Join(testbed.Bin, name)
	if _, err := os.Stat(path); err != nil {
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./testdata/"+name)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
	}
	return path
}

// job is one run of a program.
type job struct {
	home  *testbed.Home
	stdin []byte
	args  []string
}

func ckpt(h *testbed.Home, args ...string) job {
	return job{home: h, args: append([]string{testbed.Binary("ckpt")}, args...)}
}

func hook(s *testbed.Session, payload []byte) job {
	return job{s.Home.With(s.Env()...), payload, []string{testbed.Binary("ckpt-hook"), "--agent", s.Agent}}
}

// run returns the time from start to exit, and the output. The streams are files, so that no
// goroutine of the benchmark is part of that time.
func (j job) run() (time.Duration, string) {
	h := j.home
	in := expect.Must(os.Open(h.Write(filepath.Join(h.Dir, "stdin"), string(j.stdin))))
	out := expect.Must(os.Create(filepath.Join(h.Dir, "stdout")))
	defer func() { _, _ = in.Close(), out.Close() }()
	cmd := h.Command(j.args[0], j.args[1:]...)
	cmd.Stdin, cmd.Stdout = in, out
	started := time.Now()
	err := cmd.Run()
	took := time.Since(started)
	if err != nil {
		h.T.Fatalf("%q: %v\n%s", j.args, err, h.Read(out.Name()))
	}
	return took, h.Read(out.Name())
}

// samples are the times of repeated runs.
type samples []time.Duration

func (s samples) percentile(share int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)-1)*share/100]
}

func (s samples) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(s.percentile(50).Seconds()*1000, "median-ms")
	b.ReportMetric(s.percentile(95).Seconds()*1000, "p95-ms")
}

// measure times the jobs that next prepares, each straight after a run of the baseline, and reports
// the ratio of the medians. One more job gives the peak memory. Every output must hold want.
func measure(b *testing.B, baseline job, unit, want string, next func() job) {
	var own, base samples
	for b.Loop() {
		j := next()
		took, _ := baseline.run()
		base = append(base, took)
		took, output := j.run()
		own = append(own, took)
		if testbed.Has(b, output, want); b.Failed() {
			b.FailNow()
		}
	}
	own.report(b)
	b.ReportMetric(float64(own.percentile(50))/float64(base.percentile(50)), unit)
	j := next()
	j.args = append([]string{program(b, "peak")}, j.args...)
	_, kilobytes := j.run()
	b.ReportMetric(expect.Must(strconv.ParseFloat(kilobytes, 64))/1024, "peak-MB")
}

// againstEmpty measures jobs against an empty Go program.
func againstEmpty(b *testing.B, h *testbed.Home, want string, next func() job) {
	measure(b, job{home: h, args: []string{program(b, "empty")}}, "x-empty", want, next)
}

func always(j job) func() job { return func() job { return j } }

func check(err error) { expect.Must(0, err) }
