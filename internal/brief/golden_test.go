package brief_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/session/prose"
)

var update = flag.Bool("update", false, "rewrite testdata/long.golden")

// TestALongSession pins the scores, and the choice among many lines, which no short script can show.
func TestALongSession(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), "\r", "")
	}
	var got, steps strings.Builder
	for part := range strings.SplitSeq(read("testdata/long.session"), "\nshow\n") {
		steps.WriteString(part + "\n")
		items := distill(play(t, steps.String()))
		got.WriteString("===== items\n")
		for _, item := range items {
			fmt.Fprintf(&got, "%s %s %s", item.Section, item.Layer, item.Origin)
			for _, span := range item.Sentences() {
				fmt.Fprintf(&got, " %.1f", span.Score)
			}
			fmt.Fprintf(&got, " | %s\n", prose.Clip(item.Text, 40))
		}
		for _, budget := range []int{60, 250, 600} {
			b := render(t, items, budget)
			fmt.Fprintf(&got, "===== budget %d: %d kept, %d dropped\n%s\n", budget, len(b.Kept), len(b.Dropped), b.Text)
		}
	}
	if *update {
		if err := os.WriteFile("testdata/long.golden", []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read("testdata/long.golden"), got.String()); diff != "" {
		t.Errorf("if this change is meant, run go test ./internal/brief -update:\n%s", diff)
	}
}
