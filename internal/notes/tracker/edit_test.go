package tracker_test

import (
	"cmp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/markdown"
)

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

func TestEditsLeaveEveryOtherByte(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"plain":            func(s string) string { return s },
		"CRLF and BOM":     func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"no final newline": strings.TrimSpace,
		"Latin-1":          func(s string) string { return "caf\xe9\n" + s },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		data, _, err := tracker.Update([]byte(save(sample)), "1.2", "", tracker.Fields{tracker.Status: "done", tracker.Owner: "me"})
		want := strings.Replace(sample, "| 🔄     |       |", "| ✅     | me    |", 1)
		if err != nil || string(data) != save(want) {
			t.Errorf("%s: update: %v\n%s", name, err, data)
		}
		data, row, err := tracker.Add(data, "", tracker.Fields{tracker.Title: "a | b\n# c", tracker.Notes: "why"})
		if err != nil || string(data) != save(want+"| 2.3 | a \\| b # c | ⏳ | | | why |\n") || row.Title != "a | b # c" {
			t.Errorf("%s: add: %v, %+v\n%s", name, err, row, data)
		}
	}
}

func TestStatusIsWrittenInTheFilesManner(t *testing.T) {
	for before, after := range map[string]string{
		"[ ]": "[x]", "TODO": "DONE", "Pending": "Done", "⏳ Pending": "✅ Done", "": "✅",
		"open |\n| 2 | b | shipped": "shipped |\n| 2 | b | shipped",
	} {
		data, _, err := tracker.Update([]byte("| 1 | a | "+before+" |"), "1", "", tracker.Fields{tracker.Status: "completed"})
		if got := markdown.OneLine(string(data)); err != nil || got != markdown.OneLine("| 1 | a | "+after+" |") {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestListsAndHeadingsAreEditedInTheirOwnManner(t *testing.T) {
	for _, c := range []struct {
		before, task string
		fields       tracker.Fields
		after        string
	}{
		{"* [ ] Seed\r\n* [ ] Ship", "seed", tracker.Fields{tracker.Status: "done"}, "* [x] Seed\r\n* [ ] Ship"},
		{"1. **Seed** - 🔄 IN PROGRESS", "Seed", tracker.Fields{tracker.Status: "done", tracker.Title: "Sow"}, "1. **Sow** - ✅ DONE"},
		{"- [ ] Seed\n", "Seed", tracker.Fields{tracker.Status: "blocked", tracker.Notes: "no disk"}, "- [?] Seed\n  - Notes: no disk\n"},
		{"### ⬜ Task 2: Seed\n**Status**: Not started", "2", tracker.Fields{tracker.Status: "done"}, "### ✅ Task 2: Seed\n**Status**: Done"},
		{"## To do\n- Seed", "Seed", tracker.Fields{tracker.Status: "done"}, "## To do\n- [x] Seed"},
		{"- [TODO] Seed", "Seed", tracker.Fields{tracker.Status: "done"}, "- [DONE] Seed"},
		{"- [ ] Seed", "Seed", tracker.Fields{tracker.Notes: ""}, "- [ ] Seed"},
		{"✅ Seed", "", tracker.Fields{tracker.Title: "Ship"}, "✅ Seed\n- ⏳ Ship"},
		{"## Doing\n- [ ] Seed", "Seed", tracker.Fields{tracker.Status: "todo"}, "## Doing\n- [ ] Seed\n  - Status: Pending"},
		{"\x1b[1m- [ ] Seed\x1b[0m\n\x1b[1m- [ ] Ship", "Seed", tracker.Fields{tracker.Status: "done"}, "- [x] Seed\n\x1b[1m- [ ] Ship"},
		{"- [x] T-1 Seed\n  - [x] Users\n\nEnd", "", tracker.Fields{tracker.Title: "Ship"}, "- [x] T-1 Seed\n  - [x] Users\n- [ ] T-2: Ship\n\nEnd"},
		{"## To do\n- Seed\n## Done\n- Plan", "", tracker.Fields{tracker.Title: "Ship", tracker.Owner: "ci"}, "## To do\n- Seed\n- [ ] Ship\n  - Owner: ci\n## Done\n- Plan"},
		{"### A-1: Seed ✅\ntext\n\n## Notes", "", tracker.Fields{tracker.Title: "Ship"}, "### A-1: Seed ✅\ntext\n\n### A-2: Ship\n- Status: Pending\n\n## Notes"},
	} {
		data, row, err := tracker.Update([]byte(c.before), c.task, "", c.fields)
		if c.task == "" {
			data, row, err = tracker.Add([]byte(c.before), "", c.fields)
		}
		want, _ := tracker.ParseStatus(cmp.Or(c.fields[tracker.Status], "pending"))
		if err != nil || string(data) != c.after || row.Status != want {
			t.Errorf("%q became %q (%s), %v; want %q", c.before, data, row.Status, err, c.after)
		}
	}
}

func TestAddFindsOrMakesThePhase(t *testing.T) {
	for _, c := range []struct{ text, phase, id, inPhase string }{
		{sample, "1", "1.3", "Phase 1: Parse"},
		{sample, "Phase 3", "5", "Phase 3"},
		{sample, "3", "5", "Phase 3"},
		{"", "", "1", ""},
		{"notes", "", "1", ""},
		{"- [x] a", "2", "", "Phase 2"},
		{"| T-009 | a | done |\n", "", "T-010", ""},
	} {
		data, row, err := tracker.Add([]byte(c.text), c.phase, tracker.Fields{tracker.Title: "New"})
		if err != nil || row.ID != c.id || row.Phase != c.inPhase || row.Status != "pending" {
			t.Errorf("phase %q: %+v, %v\n%s", c.phase, row, err, data)
		}
	}
}

func TestAddWritesWhatATableNeeds(t *testing.T) {
	const table = "| ID | Task | Status | Owner | Output | Notes |\n|---|---|---|---|---|---|\n| 1 | New | ⏳ | | | |\n"
	for before, added := range map[string]string{
		"":          "# Task tracker\n\n" + table,
		"notes":     "\n\n" + table,
		"notes\n":   "\n" + table,
		"notes\n\n": table,
		"| Task | Status | Phase |\n|--|--|--|\n| Old | todo | Beta |\n": "| New | todo | Beta |\n",
		"| 1 | Old | DONE |\n## B\n| Task | Status |\n|--|--|\n":         "| New | PENDING |\n",
	} {
		data, _, err := tracker.Add([]byte(before), "", tracker.Fields{tracker.Title: "New"})
		if err != nil || string(data) != before+added {
			t.Errorf("%q became %q, %v", before, data, err)
		}
	}
}

func TestABackslashDoesNotEscapeTheEndOfItsCell(t *testing.T) {
	_, row, err := tracker.Update([]byte("|1|Build|done|ci|out|why|"), "1", "", tracker.Fields{tracker.Output: `C:\`})
	if err != nil || row.Output != `C:\` || row.Notes != "why" {
		t.Errorf("got %+v, %v", row, err)
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	update := func(text, task string, fields tracker.Fields) error {
		_, _, err := tracker.Update([]byte(text), task, "", fields)
		return err
	}
	add := func(text, phase string, fields tracker.Fields) error {
		_, _, err := tracker.Add([]byte(text), phase, fields)
		return err
	}
	for want, err := range map[string]error{
		"no such task":     update(sample, "9.9", nil),
		"lines 1 and 2":    update("| 1 | a | ✅ |\n| 1 | b | ✅ |", "1", nil),
		"unknown status":   update(sample, "1.1", tracker.Fields{tracker.Status: "soon"}),
		"no output column": update(sample, "1.1", tracker.Fields{tracker.Output: "x"}),
		"give it a title":  update(sample, "1.1", tracker.Fields{tracker.Title: " "}),
		"is taken":         update(sample, "1.1", tracker.Fields{tracker.ID: "1.2"}),
		"several lines":    update("- [ ] T-1 Check that every product query still works against the\n  new database", "T-1", tracker.Fields{tracker.Title: "x"}),
		"UTF-16":           update("\xff\xfea", "1", nil),
		"exists":           add(sample, "", tracker.Fields{tracker.ID: "1.1", tracker.Title: "x"}),
		"in full":          add(sample, "phase", tracker.Fields{tracker.Title: "x"}),
		"code block":       add("```\n", "", tracker.Fields{tracker.Title: "x"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(sample, "1.2", "a | b")
	f.Add("- [ ] a\n  - Notes: b\n### ✅ T-1 c", "a", "x")
	f.Add("a|b|done\r", "a", `x\`)
	f.Add("| 1 | a ` b | ✅ | | | |", "1", "`")
	f.Fuzz(func(t *testing.T, text, task, notes string) {
		before := tracker.Parse(text)
		data, row, err := tracker.Update([]byte(text), task, "", tracker.Fields{tracker.Notes: notes})
		if err != nil || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			return
		}
		for line := range markdown.Lines(text) {
			// The notes of any other task have a line of their own.
			kept := strings.HasPrefix(string(data), text[:line.Start]) && (line.Kind != markdown.Row || strings.HasSuffix(string(data), text[line.End:]))
			if line.Number == row.Line && !kept {
				t.Fatalf("bytes outside line %d changed: %q", row.Line, data)
			}
		}
		for _, old := range before {
			if old.Line == row.Line && (old.ID != row.ID || old.Title != row.Title || old.Status != row.Status) {
				t.Fatalf("notes changed %+v to %+v", old, row)
			}
		}
	})
}
