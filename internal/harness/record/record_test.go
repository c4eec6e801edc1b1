package record_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/harness/record"
)

// FuzzValue holds Value to encoding/json on valid input, and to not panicking on the rest.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{
		`{"a":1,"b":"x\\","c":{"d":["}",{"e":"\"]"}]},"f":null}`, ` { "a" : [ 1 , 2 ] , "" : { } } `, `[1,"a",[[]],{"b":true},-2e3]`,
		`"a\nb\t\\\"\/\b\f\r"`, `"\u00e9\ud83d\ude00\\u"`, `{"a":"cut`, `{"a":`, `[1,`, `"\`, `{"a":[}`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := record.Value(text)
		members, elements, content := maps.Collect(value.Members()), slices.Collect(value.Elements()), value.Text()
		value.Get("a").Member("b").Opening(3)
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			return
		}
		var object map[string]json.RawMessage
		var array []json.RawMessage
		var want string
		switch {
		case json.Unmarshal([]byte(text), &object) == nil:
			for key, got := range members {
				if !strings.ContainsRune(key, utf8.RuneError) && string(got) != string(object[key]) && len(members) == len(object) {
					t.Errorf("member %q = %s, want %s", key, got, object[key])
				}
			}
			if len(members) < len(object) {
				t.Errorf("%d members, want %d", len(members), len(object))
			}
		case text[0] == '[' && json.Unmarshal([]byte(text), &array) == nil:
			if !slices.EqualFunc(elements, array, func(a record.Value, b json.RawMessage) bool { return string(a) == string(b) }) {
				t.Errorf("elements = %s, want %s", elements, array)
			}
		case text == strings.TrimSpace(text) && json.Unmarshal([]byte(text), &want) == nil:
			if content != want && !strings.ContainsRune(want, utf8.RuneError) {
				t.Errorf("text = %q, want %q", content, want)
			}
		}
	})
}

func TestPatchChanges(t *testing.T) {
	t.Parallel()
	const patch = "*** Begin Patch\r\n*** Update File: a b.go\r\n*** Move to: ../c.go\r\n+*** Add File: no\r\n*** Add File: /abs/d\r\n*** End Patch"
	want := []record.Change{{Path: "/p/q/a b.go", Deleted: true}, {Path: "/p/c.go"}, {Path: "/abs/d"}}
	if diff := cmp.Diff(want, record.PatchChanges(patch, "/p/q")); diff != "" {
		t.Error(diff)
	}
	if got := record.ShellChanges("cat > example.txt <<E\n"+patch, "/p"); got != nil {
		t.Errorf("a patch that is only written down changes %v", got)
	}
	if got := record.Resolve(`C:\p`, "x/a.go") + " " + record.Resolve("/p", `D:\a.go`); got != `C:\p\x\a.go D:\a.go` {
		t.Errorf("Windows paths resolve to %s", got)
	}
}

func TestWithoutOwnKeepsWhatOnlyResemblesIt(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"# Checkpointing\n- Never lose one", "I ran ckpt: it failed", "ckpt: why is this slow?", "# Checkpoint\n## Goal\n- Save often",
		"# Checkpoint saving for the trainer\n## Goal\n- Save often\nMore: see the ckpt folder", "# Checkpoint (v2)\n## Rules\n- No pickle",
		"ckpt: restored weights differ", "## Checkpoint design\n## Goal\n- Speed"} {
		if got := record.WithoutOwn(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWithoutOwnKeepsWhatFollowsIt(t *testing.T) {
	t.Parallel()
	for _, own := range []string{
		"# Checkpoint cp-20270102-030405-01abcd (this session, 1m ago)\n## Goal\n- One\ntwo\n## Conversation\n- User: Go\n- Agent: Gone\nMore: ckpt recall QUERY\n",
		"# Checkpoint (codex transcript, not saved, 1m ago)\n## Goal\n- One\nLeft out: 2 more (a larger --budget)\n",
		"# Checkpoint (pinned notes only)\n## Rules\n- One\n  two\n",
		"# Checkpoint cp-2027…\n## Goal\n- One\nLeft out: 9 more\n",
		"ckpt: checkpoint cp-20270102-030405-01abcd (claude, 2h ago) is available.\nckpt: restored the pinned notes\n",
		"ckpt: the same failure or correction keeps coming back. Restart now (/clear); the work is saved.\n",
	} {
		if got := record.WithoutOwn("Before\n" + own + "After"); got != "Before\nAfter" {
			t.Errorf("of %q, %q is left", own, got)
		}
	}
}

func TestToolChanges(t *testing.T) {
	t.Parallel()
	for call, want := range map[string][]record.Change{
		`mcp__fs__write_file {"path":"a.go","content":"x"}`:                         {{Path: "/p/a.go"}},
		`mcp__serena__replace_symbol_body {"name_path":"F","relative_path":"a.py"}`: {{Path: "/p/a.py"}},
		`mcp__ide__replaceTextInFile {"pathInProject":"Makefile.am"}`:               {{Path: "/p/Makefile.am"}},
		`mcp__serena__delete_lines {"relative_path":"a.py"}`:                        {{Path: "/p/a.py"}},
		`mcp_fs_delete_file {"path":"/p/LICENSE"}`:                                  {{Path: "/p/LICENSE", Deleted: true}},
		`move_file {"source":"a.go","destination":"b.go"}`:                          {{Path: "/p/a.go", Deleted: true}, {Path: "/p/b.go"}},
		`mcp__fs__read_file {"path":"a.go"}`:                                        nil,
		`mcp__editor__search_files {"path":"a.go"}`:                                 nil,
		`mcp__fs__edit_file {"path":"a.go","dryRun":true}`:                          nil,
		`mcp__fs__create_directory {"path":"v1.2"}`:                                 nil,
		`mcp__fs__write_file {"path":"/tmp/a.go"}`:                                  nil,
		`mcp__github__create_or_update_file {"path":"a.go","owner":"o"}`:            nil,
		`mcp__api__update_route {"path":"/users"}`:                                  nil,
	} {
		tool, input, _ := strings.Cut(call, " ")
		if diff := cmp.Diff(want, record.ToolChanges(tool, record.Value(input), "/p")); diff != "" {
			t.Errorf("%s:\n%s", call, diff)
		}
	}
}

type sized int

func (s sized) Size() int { return int(s) }

func TestWaitingCallsAreBounded(t *testing.T) {
	t.Parallel()
	var pending []sized
	for range 1000 {
		pending = record.Await(pending, 1)
	}
	if len(pending) != 64 {
		t.Errorf("%d calls wait", len(pending))
	}
	if pending = record.Await(pending, 1<<20); !slices.Equal(pending, []sized{1 << 20}) {
		t.Errorf("after a huge call, %v wait", pending)
	}
}
