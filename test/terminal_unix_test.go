//go:build unix

package test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/mattn/go-runewidth"

	"ckpt/internal/sys/printable"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// onTerminal runs ckpt with a terminal of the given width on all three streams.
func onTerminal(t *testing.T, h *testbed.Home, width int, args ...string) string {
	t.Helper()
	cmd := h.Command(testbed.Binary("ckpt"), args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: uint16(width)})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	out, _ := io.ReadAll(terminal) // Linux ends the output with an error.
	if err := cmd.Wait(); err != nil {
		t.Fatalf("ckpt %q: %v\n%s", args, err, out)
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

func TestViewsFitTheTerminal(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Session("claude").Turn("請為發票列表加上分頁功能，並且保持現有的排序方式不變，同時補上相關的單元測試與說明文件。", "Done.", synth.Edit("a.go"), synth.Usage(90_000))
	for _, command := range []string{"status", "timeline", "statusline"} {
		for _, width := range []int{30, 70} {
			coloured, plain := onTerminal(t, h, width, command), onTerminal(t, h.With("NO_COLOR=1"), width, command)
			testbed.Has(t, coloured, "\x1b[", "90k")
			testbed.Lacks(t, plain, "\x1b")
			for line := range strings.SplitSeq(printable.Text(coloured), "\n") {
				if runewidth.StringWidth(line) > width {
					t.Errorf("%s is wider than %d: %s", command, width, line)
				}
			}
		}
	}
	testbed.Lacks(t, onTerminal(t, h.With("TERM=dumb"), 80, "status"), "\x1b")
	testbed.Has(t, h.With("COLUMNS=30").Ckpt("status"), "說明文件")
}

func TestListShowsTheSummaryOnANarrowTerminal(t *testing.T) {
	t.Parallel()
	const summary = "Ported the parser to the new lexer"
	h := testbed.NewHome(t)
	id := testbed.JSON[struct{ ID string }](h, "save", summary).ID
	h.Ckpt("save", "--route", "billing", "Rounded each line")
	narrow := onTerminal(t, h, 80, "list")
	testbed.Has(t, narrow, summary, "billing")
	testbed.Has(t, h.Ckpt("show", strings.Fields(strings.Split(narrow, "\n")[2])[0]), id)
	testbed.Has(t, onTerminal(t, h, 120, "list"), id, summary, "TOKENS")
	testbed.Has(t, h.Ckpt("list"), id, summary, "TOKENS")
}
