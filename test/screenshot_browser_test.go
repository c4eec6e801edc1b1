//go:build browser

package test

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"ckpt/config"
	"ckpt/internal/engine"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

var screenshot = flag.String("screenshot", "", "save a picture of a made-up session's report to this `file`")

// actor plays a session against the engine itself, so that hours can pass on its clock.
type actor struct {
	*testbed.Session
	random *rand.Rand
	tokens int
}

func newActor(h *testbed.Home, agent, id string, start time.Time) *actor {
	a := &actor{Session: h.Session(agent), random: rand.New(rand.NewPCG(1, 2)), tokens: 16_000}
	a.ID, a.At = id, start
	a.signal(a.OnStart(harness.Startup))
	return a
}

func (a *actor) signal(payload []byte) {
	t, env := a.Home.T, config.Environ(a.Home.With(a.Env()...).With("CKPT_RESTORE_MAX_AGE=1m").Env)
	agent, err := agents.Named(a.Agent)
	if err != nil {
		t.Fatal(err)
	}
	signal, err := agent.Signal(payload, env.Get)
	if err != nil {
		t.Fatal(err)
	}
	a.At = a.At.Add(time.Second)
	ws, err := workspace.New(workspace.Options{Paths: a.Home.Paths(), Env: env, Now: func() time.Time { return a.At }, Report: func(err error) { t.Error(err) }}, a.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	if err := engine.Handle(ws, agent, signal, func(harness.Reply) error { return nil }); err != nil {
		t.Fatal(err)
	}
}

// work lets the context grow unevenly for some minutes.
func (a *actor) work(minutes int, steps ...synth.Step) {
	for range minutes * 2 {
		a.At, a.tokens = a.At.Add(30*time.Second), a.tokens+int(1900*a.random.ExpFloat64())
		a.Do(synth.Usage(a.tokens))
	}
	a.Do(steps...)
}

func (a *actor) turn(minutes int, prompt, closing string, steps ...synth.Step) {
	a.At = a.At.Add(2 * time.Minute)
	a.Do(synth.Prompt(prompt))
	a.work(minutes, append(steps, synth.Say(closing), synth.EndTurn())...)
	a.signal(a.OnStop(closing))
}

func (a *actor) compact() {
	a.signal(a.OnCompact())
	a.At, a.tokens = a.At.Add(time.Minute), 21_000
	a.Do(synth.Compact(a.tokens))
	a.signal(a.OnStart(harness.Compact))
}

// madeUpProject holds yesterday's work: a short session in Codex and a long one in Claude Code.
func madeUpProject(t *testing.T) *testbed.Home {
	h := testbed.NewHome(t)
	h = h.In(filepath.Dir(h.Write(filepath.Join(h.Dir, "billing-service", "go.mod"), "module billing\n"))).With("TZ=UTC")
	h.Git("init", "--quiet", "--initial-branch=webhook-retries")
	day := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -1)
	const tests, passed = "go test ./...", "ok  \tbilling/webhook\t0.8s"

	a := newActor(h, "codex", "019b7c2e-41d0-7a55-9c1e-6f2d8a90b3c4", day.Add(8*time.Hour))
	a.turn(9, "Add a CSV export to the invoice list.", "Added the CSV export, streamed row by row.", synth.Edit("invoice/export.go"))
	a.turn(6, "Always write amounts in cents.", "Amounts are now whole cents.", synth.Edit("invoice/amount.go"))
	a.signal(a.OnEnd(""))

	a = newActor(h, "claude", "5f1c09ab-7e3d-4b62-a0f4-2c9d81e7b355", day.Add(9*time.Hour+10*time.Minute))
	a.turn(14, "Make webhook delivery retry with backoff, so that no payment event is lost. Never change the public payload format.",
		"I decided to keep pending deliveries in Postgres instead of Redis, because they must survive a restart.", synth.Edit("db/0042_deliveries.sql"))
	a.turn(22, "Go ahead with the queue.", "Added the delivery queue and its worker.", synth.Edit("webhook/queue.go"), synth.Run(tests, passed, 0))
	a.turn(18, "Add the backoff now.", "Implemented exponential backoff with jitter, capped at one hour.", synth.Edit("webhook/backoff.go"),
		synth.Run(tests, "--- FAIL: TestBackoffCap (0.00s)\n    backoff_test.go:31: got 1h4m, want at most 1h\nFAIL", 1))
	a.turn(16, "Fix the failing backoff test.", "Fixed the cap: jitter is now applied before it.", synth.Edit("webhook/backoff.go"), synth.Run(tests, passed, 0))
	a.turn(19, "Do not retry on a 4xx response, except for 429.", "Client errors now fail at once.", synth.Edit("webhook/queue.go"))
	a.work(4)
	a.compact()
	a.turn(17, "Handle deliveries that keep failing.", "Added a dead-letter table for deliveries that fail ten times.", synth.Edit("webhook/dead.go"))
	a.At = a.At.Add(55 * time.Minute)
	a.turn(21, "Add a way to replay them.", "Added the replay command.", synth.Edit("cmd/replay.go"), synth.Run(tests, passed, 0))
	a.turn(15, "Make delivery safe with two workers running.", "Next, I need to claim rows with SKIP LOCKED.", synth.Edit("webhook/queue_test.go"),
		synth.Run(tests, "--- FAIL: TestTwoWorkers (0.21s)\n    queue_test.go:88: event 17 was delivered twice\nFAIL", 1))
	return h
}

// TestScreenshot makes docs/report.png.
func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("give -screenshot FILE")
	}
	h := madeUpProject(t)
	b := newTab(t, h)
	b.open(h)
	// The picture ends with the first checkpoint in the list.
	height, err := chromedp.Run(b.ctx, chromedp.Evaluate[int64](`Math.ceil(document.querySelector(".entry").getBoundingClientRect().bottom)`))
	b.check(nil, err)
	b.do(chromedp.EmulateViewport(tabWidth, height))
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	b.check(nil, err)
	b.check(nil, os.WriteFile(*screenshot, withPalette(t, picture), 0o644))
}

// withPalette shrinks a PNG by keeping only its commonest colours.
func withPalette(t *testing.T, picture []byte) []byte {
	full, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		t.Fatal(err)
	}
	uses, bounds := map[color.Color]int{}, full.Bounds()
	for i := range bounds.Dx() * bounds.Dy() {
		uses[full.At(i%bounds.Dx(), i/bounds.Dx())]++
	}
	palette := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return uses[b] - uses[a] })
	small := image.NewPaletted(bounds, palette[:min(len(palette), 256)])
	draw.Draw(small, bounds, full, bounds.Min, draw.Src)
	var out bytes.Buffer
	if err := png.Encode(&out, small); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
