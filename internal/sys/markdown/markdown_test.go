package markdown_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/sys/markdown"
)

// sketch gives each line that has content as its kind's letter and its text.
func sketch(text string) []string {
	var out []string
	for line := range markdown.Lines(text) {
		if line.Kind != markdown.Blank {
			out = append(out, string(" HBTCRD"[line.Kind])+" "+line.Text)
		}
	}
	return out
}

func TestLines(t *testing.T) {
	for text, want := range map[string][]string{
		"# A #\n##B\n#12 is open\n":                     {"H A", "H B", "T #12 is open"},
		"\uFEFF- a\r\n* b\r1. c\n2) d\n2024. e":         {"B a", "B b", "B c", "B d", "T 2024. e"},
		"````md\n```\n# no\n```\n````\n# yes":           {"C ```", "C # no", "C ```", "H yes"},
		"~~~\n```\n~~~\n```inline``` text":              {"C ```", "T ```inline``` text"},
		"~~~~~~~~^^^^\n•a\n120. b\n1、c\n* * *":          {"T ~~~~~~~~^^^^", "B a", "B b", "B c"},
		"<!--\n# no\n-->\n> quoted":                     {"T quoted"},
		"---\ntitle: x\n---\nbody":                      {"T body"},
		"---\nDecision: x\n---\nbody":                   {"T Decision: x", "T body"},
		"Next steps\n---\nIt works now.\n---\n":         {"H Next steps", "T It works now."},
		"a | b\n--|--\n1 | 2\n\nx | y":                  {"R a | b", "D --|--", "R 1 | 2", "T x | y"},
		"|a|b|\n|:-:|-|\n|1|2|\n| - | - |":              {"R |a|b|", "D |:-:|-|", "R |1|2|", "R | - | - |"},
		"<work_remaining>\nx\n</work_remaining>\n<b c>": {"H work remaining", "T x", "H ", "T <b c>"},
	} {
		if diff := cmp.Diff(want, sketch(text)); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestCells(t *testing.T) {
	for row, want := range map[string]string{
		"| a | b |":             "a;b",
		"a|b":                   "a;b",
		`| a \| b | | c |  `:    "a | b;;c",
		"| `a | b` | c |":       "`a | b`;c",
		"| a stray ` | b | c |": "a stray `;b;c",
	} {
		var got []string
		for _, cell := range markdown.Cells(row) {
			got = append(got, cell.Text)
		}
		if strings.Join(got, ";") != want {
			t.Errorf("%q gave %q, want %q", row, got, want)
		}
	}
}

func TestCellTextReadsBack(t *testing.T) {
	texts := []string{"a lone ` tick", "`a | b` and `", `C:\`, "`C:\\`", "plain"}
	var cells, got []string
	for _, text := range texts {
		cells = append(cells, markdown.CellText(text))
	}
	row := "| " + strings.Join(cells, " | ") + " |"
	for _, cell := range markdown.Cells(row) {
		got = append(got, cell.Text)
	}
	if diff := cmp.Diff(texts, got); diff != "" {
		t.Errorf("%s\n%s", row, diff)
	}
}

func TestUnbold(t *testing.T) {
	for text, want := range map[string]string{
		"**Next:** run **all** tests":    "Next: run all tests",
		"match src/**/a and lib/**/b":    "match src/**/a and lib/**/b",
		"`f(**a, **b)` is **wrong**":     "`f(**a, **b)` is wrong",
		"2 ** 3 and 4 ** 5 stay, and **": "2 ** 3 and 4 ** 5 stay, and **",
	} {
		if got := markdown.Unbold(text); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func FuzzLines(f *testing.F) {
	for _, seed := range []string{"", "# a\r\n- b\n```\nc", "\uFEFF---\na: b\n---\n| a | `b` |\n|--|--|", "<a>\r\r>\n1."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var content strings.Builder
		for line := range markdown.Lines(text) {
			raw := text[line.Start:line.End]
			content.WriteString(raw)
			for _, cell := range markdown.Cells(raw) {
				if cell.Start > cell.End || cell.End > len(raw) {
					t.Fatalf("cell %+v is outside %q", cell, raw)
				}
			}
		}
		want := strings.NewReplacer("\r", "", "\n", "").Replace(strings.TrimPrefix(text, "\uFEFF"))
		if content.String() != want {
			t.Fatalf("the lines hold %q, want %q", content.String(), want)
		}
	})
}
