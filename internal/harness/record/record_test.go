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

// FuzzValue holds the scanner to encoding/json on valid input, and to not panicking on the rest.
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
		value.Enter("a").Member("b").Opening(3)
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			return
		}
		var object map[string]json.RawMessage
		var array []json.RawMessage
		var want string
		switch {
		case json.Unmarshal([]byte(text), &object) == nil:
			for key, got := range members {
				if !strings.Contains(key, `\`) && string(got) != string(object[key]) && len(members) == len(object) {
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
	for _, text := range []string{"# Checkpointing\n- Never lose one", "I ran ckpt: it failed", "## Checkpoint design\n## Goal\n- Speed"} {
		if got := record.WithoutOwn(text); got != text {
			t.Errorf("%q became %q", text, got)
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
