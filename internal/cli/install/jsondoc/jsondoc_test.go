package jsondoc_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/cli/install/jsondoc"
	"ckpt/internal/testbed/expect"
)

func parse(t testing.TB, data []byte, vacancies map[string]string) *jsondoc.Doc {
	t.Helper()
	doc, err := jsondoc.Parse(data, vacancies)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	return doc
}

func TestAppendFollowsTheStyleOfTheFile(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"blank":          {"", "{\n  \"a\": [\n    1\n  ]\n}\n"},
		"one line":       {`{"z":0}`, `{"z":0,"a": [1]}`},
		"tabs and CRLF":  {"{\r\n\t\"z\": 0\r\n}\r\n", "{\r\n\t\"z\": 0,\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}\r\n"},
		"empty array":    {"{\n    \"a\": []\n}", "{\n    \"a\": [\n        1\n    ]\n}"},
		"null":           {`{"a":null}`, `{"a":[1]}`},
		"line comment":   {"{\"a\": [\n  0 // zero\n]}", "{\"a\": [\n  0, // zero\n  1\n]}"},
		"trailing comma": {"{\"a\": [\n  0,\n]}", "{\"a\": [\n  0,\n  1,\n]}"},
		"repeated key":   {`{"a":[7],"a":[0]}`, `{"a":[7],"a":[0,1]}`},
		"BOM":            {"\uFEFF{\"a\":[0]}", "\uFEFF{\"a\":[0,1]}"},
	} {
		doc := parse(t, []byte(c.before), map[string]string{})
		if err := doc.Append(1, "a"); err != nil || string(doc.Bytes()) != c.after {
			t.Errorf("%s: got %q, %v; want %q", name, doc.Bytes(), err, c.after)
		}
	}
}

func TestRemoveFromTheMiddleKeepsComments(t *testing.T) {
	for before, after := range map[string]string{
		"{\"a\": [\n  0, // zero\n  1,\n  2\n]}": "{\"a\": [\n  0, // zero\n  2\n]}",
		"{\"a\": [0, // zero\n 1, 2]}":           "{\"a\": [0, // zero\n  2]}",
		"{\"a\": [0 /* x */, 1]}":                "{\"a\": [0 /* x */]}",
	} {
		doc := parse(t, []byte(before), nil)
		if err := doc.Remove("a", "1"); err != nil || string(doc.Bytes()) != after {
			t.Errorf("got %q, %v; want %q", doc.Bytes(), err, after)
		}
	}
}

func TestBadDocumentsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": }":                  "line 2",
		`[]`:                           "not a JSON object",
		strings.Repeat("[", 1<<20):     "deeper than the limit",
		strings.Repeat(`["]",`, 1<<20): "deeper than the limit",
	} {
		if _, err := jsondoc.Parse([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	if err := parse(t, []byte(`{"a":"text"}`), nil).Append(1, "a"); err == nil {
		t.Error("appended to a string")
	}
}

// styled writes containers with random blanks, comments and trailing commas.
type styled struct{ *rand.Rand }

func (s styled) gap() string {
	return []string{"", "", " ", "\n", "\n  ", "\n\t\t", "\r\n  ", " // note \n", "/* note */", "\n\n"}[s.IntN(10)]
}

func (s styled) container(open, closing string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if s.IntN(3) > 0 {
			kept = append(kept, s.gap()+part+s.gap())
		}
	}
	text := strings.Join(kept, ",")
	if text != "" && s.IntN(4) == 0 {
		text += ","
	}
	return open + text + s.gap() + closing
}

func TestRemovingWhatWasAddedGivesTheOriginal(t *testing.T) {
	for seed := range uint64(3000) {
		s := styled{rand.New(rand.NewPCG(seed, 0))}
		events := s.container("{", "}", `"Stop":`+s.gap()+s.container("[", "]", `{"x":1}`, `"//"`), `"Other": []`)
		checkRoundTrip(t, []byte(s.gap()+s.container("{", "}", `"first": 1.50`, `"hooks":`+s.gap()+events, `"last": {}`)+s.gap()))
	}
	checkRoundTrip(t, nil)
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", " \n", "{}", `{"hooks":null}`, "\uFEFF{\"hooks\": {\"Stop\": [1,], /**/}} // end\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var hooks struct{ Stop, End []json.RawMessage }
		if doc, err := jsondoc.Parse(data, nil); err == nil && doc.Get(&hooks, "hooks") == nil {
			checkRoundTrip(t, data)
		}
	})
}

func checkRoundTrip(t *testing.T, original []byte) {
	t.Helper()
	const entry = `{"k":"v"}`
	compact := func(list []json.RawMessage) string { return string(expect.Must(json.Marshal(list))) }
	vacancies := map[string]string{}
	doc := parse(t, original, vacancies)
	var added [][]string
	for _, event := range []string{"Stop", "End"} {
		var before, after []json.RawMessage
		_ = doc.Get(&before, "hooks", event)
		if err := doc.Append(json.RawMessage(entry), "hooks", event); err != nil {
			t.Fatalf("%v in:\n%s", err, original)
		}
		_ = doc.Get(&after, "hooks", event)
		if diff := cmp.Diff(compact(append(before, json.RawMessage(entry))), compact(after)); diff != "" {
			t.Fatalf("%s in:\n%s", diff, original)
		}
		added = append(added, []string{"hooks", event, fmt.Sprint(len(before))})
	}
	edited := doc.Bytes()
	doc = parse(t, edited, vacancies)
	for _, path := range added {
		if err := doc.Remove(path...); err != nil {
			t.Fatalf("%v in:\n%s", err, edited)
		}
	}
	if !cmp.Equal(doc.Bytes(), original) {
		t.Fatalf("original %q\n  edited %q\nrestored %q", original, edited, doc.Bytes())
	}
}
