package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"ckpt/internal/checkpoint"
)

// Generate appends made-up turns until it has added at least size bytes. The seed fixes what happens in them.
func (s *Session) Generate(seed uint64, size int64) error {
	const flushAt = 4 << 20
	story := NewStory(seed)
	for size > 0 {
		var lines []byte
		for int64(len(lines)) < min(size, flushAt) {
			lines = append(lines, s.Lines(story.Turn()...)...)
		}
		if err := s.Write(lines); err != nil {
			return err
		}
		size -= int64(len(lines))
	}
	return nil
}

// Story makes up a session turn by turn. As in a real one, most of its bytes are tool results.
type Story struct {
	random *rand.Rand
	tokens int
}

// NewStory returns the story that the seed fixes.
func NewStory(seed uint64) *Story {
	return &Story{random: rand.New(rand.NewPCG(seed, 0)), tokens: 15_000}
}

// Turn returns the steps of the next turn, from its prompt to its end.
func (t *Story) Turn() []Step {
	const compactsAt = 200_000
	var steps []Step
	if t.oneIn(25) {
		steps = append(steps, Rewind(1+t.random.IntN(2)))
	}
	steps = append(steps, Prompt(t.fill(requests)+t.sometimes(" "+t.fill(rules))))
	for range 2 + t.random.IntN(10) {
		steps = append(steps, t.work()...)
		if t.tokens += 200 + t.random.IntN(2500); t.tokens > compactsAt {
			t.tokens = 20_000
			steps = append(steps, Compact(t.tokens))
		}
	}
	if t.oneIn(12) {
		return append(steps, Usage(t.tokens), Interrupt())
	}
	return append(steps, Usage(t.tokens), Say(t.fill(results)+" "+t.fill(decisions)+t.sometimes("\n\n"+t.fill(nextSteps))), EndTurn())
}

func (t *Story) work() []Step {
	pkg := t.pick(packages)
	file := "internal/" + pkg + "/" + t.pick(things) + ".go"
	switch roll := t.random.IntN(40); {
	case roll < 12:
		return []Step{Read(file, t.source(20+t.random.IntN(300)))}
	case roll < 17:
		return []Step{Run("grep -rn "+t.pick(things)+" internal/"+pkg, t.source(2+t.random.IntN(60)), 0)}
	case roll < 27:
		return []Step{Say(t.fill(intents)), Edit(file)}
	case roll < 31:
		return []Step{Run("go test ./internal/"+pkg, "ok  \texample.com/shop/internal/"+pkg+"\t0.412s", 0)}
	case roll < 34:
		failure := fmt.Sprintf("--- FAIL: Test_%s (0.00s)\n    %s_test.go:%d: got 0, want 3\nFAIL", t.pick(things), pkg, 10+t.random.IntN(200))
		return []Step{Run("go test ./internal/"+pkg, failure, 1)}
	case roll < 36:
		subject := t.fill(subjects)
		return []Step{Run(fmt.Sprintf("git commit -am %q", subject), fmt.Sprintf("[main %07x] %s\n 2 files changed", t.random.IntN(1<<28), subject), 0)}
	case roll < 38:
		return []Step{Tasks(
			checkpoint.Task{Title: t.fill(subjects), Status: checkpoint.Completed},
			checkpoint.Task{Title: t.fill(subjects), Status: checkpoint.InProgress},
			checkpoint.Task{Title: t.fill(subjects), Status: checkpoint.Pending},
		)}
	case roll < 39:
		return []Step{Ask(t.fill([]string{"Where should the THING of PKG live?"}), "In "+t.pick(packages))}
	}
	return []Step{Queued(t.fill(rules))}
}

func (t *Story) source(lines int) string {
	var text strings.Builder
	for range lines {
		text.WriteString(t.fill(code) + "\n")
	}
	return strings.TrimSpace(text.String())
}

func (t *Story) oneIn(n int) bool { return t.random.IntN(n) == 0 }

func (t *Story) pick(choices []string) string { return choices[t.random.IntN(len(choices))] }

func (t *Story) sometimes(text string) string {
	if t.oneIn(3) {
		return text
	}
	return ""
}

func (t *Story) fill(patterns []string) string {
	text := strings.ReplaceAll(t.pick(patterns), "PKG", t.pick(packages))
	return strings.ReplaceAll(strings.ReplaceAll(text, "THING", t.pick(things)), "OTHER", t.pick(things))
}

var (
	packages = []string{"billing", "cart", "catalog", "checkout", "invoice", "ledger", "mailer", "pricing", "refund", "search", "shipping", "stock"}
	things   = []string{
		"backoff", "batch", "cache", "client", "cursor", "decoder", "exporter", "filter", "handler", "index",
		"limiter", "migration", "parser", "queue", "rounding", "schema", "timeout", "validator", "webhook", "worker",
	}
	requests = []string{
		"Add a THING to the PKG package and cover it with tests.",
		"The THING in PKG drops the last entry when the OTHER is empty. Find out why and fix it.",
		"Move the THING out of PKG so that the OTHER can share it.",
		"Why is the THING in PKG so slow on large orders?",
		"请修复 PKG 里的 THING，并补上测试。",
	}
	rules = []string{
		"Never change the public THING of PKG.",
		"Always run the PKG tests before you commit.",
		"Do not add a dependency for the THING.",
		"Keep the THING compatible with the old OTHER.",
	}
	intents = []string{
		"I'll start with the THING in PKG.",
		"The THING reads the OTHER twice, so I am caching it.",
		"Let me update the THING to match the new OTHER.",
	}
	results = []string{
		"Added the THING to PKG, and its tests pass.",
		"Fixed the THING in PKG: it closed the OTHER too early.",
		"Moved the THING from PKG into its own file.",
	}
	decisions = []string{
		"I kept the THING inside PKG because the OTHER depends on its order.",
		"We use a THING rather than a OTHER, since it needs no lock.",
		"The THING stays optional, so existing callers are unaffected.",
	}
	nextSteps = []string{"Next: wire the THING into PKG.", "The THING in PKG still needs a test.", "Remaining: document the THING."}
	subjects  = []string{"Add the THING to PKG", "Fix the THING in PKG", "Test the THING against the OTHER"}
	code      = []string{
		"func (s *Service) THING(ctx context.Context, OTHER string) (int, error) {",
		"\tif err := s.THING.Check(OTHER); err != nil {",
		"\t\treturn 0, fmt.Errorf(\"load THING: %w\", err)",
		"\t}",
		"\t// The THING is read before the OTHER so that a retry sees both.",
		"\tfor _, THING := range s.PKG.All() {",
		"\tTHING := PKG.New(OTHER, time.Second)",
		"}",
	}
)
