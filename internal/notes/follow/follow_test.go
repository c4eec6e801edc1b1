package follow_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/follow"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/testbed/expect"
)

// project is a tree whose State goes through JSON between scans, as it does between hooks.
type project struct {
	testing.TB
	tree   string
	seen   follow.State
	writes int
}

func clean(text string) string { return strings.ReplaceAll(text, "hunter2", "[redacted]") }

func newProject(t testing.TB, namesAndTexts ...string) *project {
	p := &project{TB: t, tree: t.TempDir()}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		p.write(pair[0], pair[1])
	}
	p.seen = follow.Baseline(p.tree, config.DefaultGlobs(), clean)
	return p
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.tree, name)
	expect.OK(p, os.MkdirAll(filepath.Dir(path), 0o700))
	expect.OK(p, os.WriteFile(path, []byte(text), 0o600))
	p.writes++
	expect.OK(p, os.Chtimes(path, time.Time{}, time.Unix(int64(p.writes), 0)))
}

func (p *project) scan() ([]follow.Change, error) {
	data, err := json.Marshal(p.seen)
	expect.OK(p, err)
	p.seen = follow.State{}
	expect.OK(p, json.Unmarshal(data, &p.seen))
	return p.seen.Scan(p.tree, config.DefaultGlobs(), clean)
}

func (p *project) want(want ...string) []follow.Change {
	p.Helper()
	changes, err := p.scan()
	expect.OK(p, err)
	var got []string
	for _, c := range changes {
		for _, id := range c.Retracted {
			got = append(got, "retract "+id)
		}
		for _, task := range c.Tasks {
			got = append(got, string(task.Status)+" "+task.Title)
		}
		for _, item := range c.Items {
			got = append(got, string(item.Section)+" "+item.Text)
		}
		for _, phase := range c.Phases {
			got = append(got, "finished "+phase)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("scan:\n%s", diff)
	}
	return changes
}

func (p *project) wantPointers(want ...string) {
	p.Helper()
	if diff := cmp.Diff(want, p.seen.Unread()); diff != "" {
		p.Errorf("pointers:\n%s", diff)
	}
}

func retract(text string) string { return "retract " + checkpoint.LineID(text) }

func TestOnlyWhatChangedIsTakenOnce(t *testing.T) {
	const old = "Decision: the password is hunter2\n"
	p := newProject(t, "THOUGHTS.md", old)
	p.want()
	p.wantPointers("THOUGHTS.md")
	p.write("THOUGHTS.md", old+"- [ ] rotate hunter2\n")
	item := p.want("next rotate [redacted]")[0].Items[0]
	if item.Origin != checkpoint.FromFile || item.Source != "THOUGHTS.md" || !item.Explicit {
		t.Errorf("item %+v", item)
	}
	p.want()
	p.wantPointers()
	p.write("THOUGHTS.md", "\uFEFF- [ ] rotate hunter2\r\n\r\n"+old)
	p.want()
	p.write("THOUGHTS.md", "- [x] rotate hunter2\n")
	p.want(retract("rotate [redacted]"), "done rotate [redacted]")
}

func TestAFileThatGoesAndReturnsIsNotNew(t *testing.T) {
	p := newProject(t, "THOUGHTS.md", "Next: old")
	expect.OK(p, os.Remove(filepath.Join(p.tree, "THOUGHTS.md")))
	p.want()
	p.wantPointers()
	p.write("THOUGHTS.md", "")
	p.want()
	p.write("THOUGHTS.md", "Next: old\nNext: new")
	p.want("next new")
}

func TestTrackerRows(t *testing.T) {
	const table = "## Phase 1\n| 1 | Parse | ✅ |\n| 2 | Export | %s | | | %s |\n## Phase 2\n| 3 | Ship | ⏳ |\n"
	p := newProject(t, "TASK_TRACKER.md", fmt.Sprintf(table, "⏳", ""))
	p.write("TASK_TRACKER.md", fmt.Sprintf(table, "🚫", "no key"))
	p.want("blocked Export", "failing Export: no key")
	p.write("TASK_TRACKER.md", fmt.Sprintf(table, "done", ""))
	p.want(retract("Export"), retract("Export: no key"), "completed Export", "finished Phase 1")
}

func TestADeclinedChangeStaysAPointer(t *testing.T) {
	p := newProject(t)
	p.write("whats-next.md", "Next: theirs")
	p.seen.Decline(p.want("next theirs")[0])
	p.wantPointers("whats-next.md")
	p.write("whats-next.md", "Next: ours")
	p.want("next ours")
}

func TestOwnExportsAreSkippedUntilEdited(t *testing.T) {
	p := newProject(t)
	export := stamp.Seal("## Next\n- exported\n<!-- " + stamp.Blank + " -->\n")
	p.write("whats-next.md", export)
	p.want()
	p.wantPointers()
	p.write("whats-next.md", export+"- added\n")
	if changes := p.want("next added"); !changes[0].Exported {
		t.Error("the change does not say that it is to an export")
	}
}

func TestSizeIsBounded(t *testing.T) {
	var files []string
	for i := range 200 {
		files = append(files, fmt.Sprintf(".autonomous/runs/%d/THOUGHTS.md", i), "Decision: old")
	}
	p := newProject(t, files...)
	if data, _ := json.Marshal(p.seen); len(data) > 4000 {
		t.Errorf("200 old runs take %d bytes", len(data))
	}
	p.write(files[0], "Decision: old\nNext: unknown age")
	p.want()
	p.write(files[0], "Decision: old\nNext: unknown age\nNext: new")
	p.want("next new")

	var notes strings.Builder
	for i := range 500 {
		fmt.Fprintf(&notes, "Thought %d.\n", i)
	}
	p.write("THOUGHTS.md", "Decision: first\n"+notes.String())
	changes, _ := p.scan()
	items := changes[0].Items
	if last := items[len(items)-1]; len(items) != 41 || items[0].Text != "first" || last.Text != "Thought 499." || last.Score <= items[1].Score {
		t.Errorf("%d items from %+v to %+v", len(items), items[0], last)
	}
	p.write("THOUGHTS.md", strings.Repeat("x", follow.MaxSize+1))
	if _, err := p.scan(); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("an oversized file gave %v", err)
	}
	p.want()
}

func TestNoLinkLeadsOut(t *testing.T) {
	outside := newProject(t, "run/THOUGHTS.md", "Decision: private")
	p := newProject(t, ".autonomous/keep", "", "docs/notes.md", "Next: inside")
	if err := os.Symlink(outside.tree, filepath.Join(p.tree, ".autonomous/runs")); err != nil {
		t.Skip(err)
	}
	expect.OK(p, os.Symlink(filepath.Join(outside.tree, "run/THOUGHTS.md"), filepath.Join(p.tree, "THOUGHTS.md")))
	if changes, err := p.scan(); err == nil || len(changes) > 0 {
		t.Errorf("scan gave %+v, %v", changes, err)
	}
	p.wantPointers()
	if dirs := follow.Dirs(p.tree, config.DefaultGlobs()); len(dirs) != 2 {
		t.Errorf("watches %q", dirs)
	}
	expect.OK(p, os.Symlink("docs/notes.md", filepath.Join(p.tree, "whats-next.md")))
	p.want("next inside")
}

func TestReadThoughtsTakesTheWholeFile(t *testing.T) {
	p := newProject(t, "notes.md", "Decision: hunter2")
	items, err := follow.ReadThoughts(filepath.Join(p.tree, "notes.md"), clean)
	if err != nil || len(items) != 1 || items[0].Text != "[redacted]" {
		t.Errorf("%+v, %v", items, err)
	}
}

func BenchmarkScan(b *testing.B) {
	var notes strings.Builder
	for i := range 300 {
		fmt.Fprintf(&notes, "## Step %d\n- Looked at the retry queue, case %d.\n- Decision: keep limit %d\n", i, i, i)
	}
	p := newProject(b, "THOUGHTS.md", notes.String())
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			_, _ = p.seen.Scan(p.tree, config.DefaultGlobs(), clean)
		}
	})
	b.Run("changed", func(b *testing.B) {
		for b.Loop() {
			follow.Baseline(p.tree, config.DefaultGlobs(), clean)
		}
	})
}
