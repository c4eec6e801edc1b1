//go:build linux

package speed

import (
	"fmt"
	"os"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
)

// BenchmarkStore times the commands, the tools and the hooks against the size of the store.
func BenchmarkStore(b *testing.B) {
	eachSize(b, "checkpoints", *checkpoints, func(b *testing.B, count int) {
		h := testbed.NewHome(b)
		h.Configure("quota: {max_size: 0, max_age: 0, per_session: 0}")
		s := followedSession(h, 1)
		addPast(h, count, 4)
		h.Ckpt("remember", "--critical", "Always use pnpm")
		s.Turn("Add the totals to the export.", "The next step is the tax line.")
		for _, command := range [][2]string{{"list", "cp-"}, {"show", "# Checkpoint"}, {"status", "cp-"}, {"rules", "pnpm"}, {"resume", "w-"}} {
			b.Run(command[0], func(b *testing.B) { againstEmpty(b, h, command[1], always(ckpt(h, command[0]))) })
		}
		b.Run("open-hit", func(b *testing.B) {
			s.Turn("Why is the walrus slow?", "It waits for the tide.")
			hit := testbed.JSON[[]struct{ ID string }](h, "recall", "walrus tide")[0]
			againstEmpty(b, h, "the hit", always(ckpt(h, "show", hit.ID)))
		})
		b.Run("statusline", func(b *testing.B) {
			line := ckpt(h, "statusline")
			line.stdin = s.Payload("Status")
			againstEmpty(b, h, "ckpt", always(line))
		})
		b.Run("new-start", func(b *testing.B) {
			againstEmpty(b, h, "cp-", func() job {
				next := h.Session("claude")
				return hook(next, next.OnStart(harness.Startup))
			})
		})
		hookEvents(b, s, func() {})
		tools := h.MCP()
		b.Run("MCP-save", func(b *testing.B) {
			timeCalls(b, func(i int) {
				tools.Call("workflow_checkpoint_save", fmt.Sprintf(`{"sessionId":%q,"nextSteps":["Port table %d"],"context":{"step":%d}}`, s.ID, i, i))
			})
		})
		b.Run("MCP-load", func(b *testing.B) { timeCalls(b, func(int) { tools.Call("workflow_checkpoint_load", "{}") }) })
	})
}

// timeCalls leaves the pause between calls that a model's reply would.
func timeCalls(b *testing.B, call func(i int)) {
	var times samples
	for i := 0; b.Loop(); i++ {
		time.Sleep(100 * time.Millisecond)
		started := time.Now()
		call(i)
		times = append(times, time.Since(started))
	}
	times.report(b)
}

// BenchmarkSearch covers 100 MB in 50 sessions. The first recall indexes them.
func BenchmarkSearch(b *testing.B) {
	h := testbed.NewHome(b)
	whole := longSession(h, 100)
	sessions := split(whole, 50)
	fresh := func() {
		check(os.RemoveAll(h.Store))
		for _, s := range sessions {
			s.Hook(s.OnEnd(harness.Clear))
		}
	}
	b.Run("index", func(b *testing.B) {
		againstEmpty(b, h, `"snippet"`, func() job {
			fresh()
			return ckpt(h, "recall", "--json", "test")
		})
	})
	b.Run("recall", func(b *testing.B) {
		fresh()
		h.Ckpt("recall", "test")
		queries, i := []string{"test", "fix the failing build", "commit", "why is the error still there", "config file"}, 0
		againstEmpty(b, h, `"snippet"`, func() job {
			i++
			return ckpt(h, "recall", "--json", queries[i%len(queries)])
		})
	})
}
