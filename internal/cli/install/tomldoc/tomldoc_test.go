package tomldoc_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/cli/install/tomldoc"
)

const awkward = "/My Tools/it's \"$x\" #1?\\\x7f/é"

func parse(t testing.TB, text string) *tomldoc.Doc {
	t.Helper()
	doc, err := tomldoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return doc
}

func set(doc *tomldoc.Doc, command string) error {
	return doc.Set("servers", "new", []tomldoc.Field{{"command", tomldoc.String(command)}, {"args", tomldoc.Strings([]string{"a", "b"})}})
}

func FuzzRemovingWhatWasAddedGivesTheOriginal(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "a = 1", "a = 1\n\n\n", "# note", "\uFEFFa = 1\r\n[t]\r\nb = 2\r\n", "[servers]\n", "servers = {}\n",
		"servers = { old = { command = 'x' } } # inline\n", "servers = {\n  old = {},\n}\n", "servers.old.command = 'x'\n",
		"[servers.old]\ncommand = 'x'\n# closing note\n", "text = '''\n[servers.new]\n'''\n[[list]]\n[[list]]\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, original string) {
		type server struct {
			Command string
			Args    []string
		}
		var before, after struct{ Servers struct{ New *server } }
		doc, err := tomldoc.Parse([]byte(original))
		if err != nil || doc.Decode(&before) != nil || before.Servers.New != nil || set(doc, awkward) != nil {
			t.Skip("no room for the table")
		}
		edited := string(doc.Bytes())
		doc = parse(t, edited)
		_ = doc.Decode(&after)
		if diff := cmp.Diff(&server{awkward, []string{"a", "b"}}, after.Servers.New); diff != "" {
			t.Fatal(diff)
		}
		if err := doc.Remove("servers", "new"); err != nil || string(doc.Bytes()) != original {
			t.Fatalf("%v\noriginal %q\n  edited %q\nrestored %q", err, original, edited, doc.Bytes())
		}
	})
}

func TestSetKeepsTheTablesOtherKeys(t *testing.T) {
	for before, after := range map[string]string{
		"[servers.new] # mine\ncommand = 'old' # why\nenv = {}\n":        "[servers.new] # mine\nargs = [\"a\", \"b\"]\ncommand = \"x\" # why\nenv = {}\n",
		"[servers.\"new\"]\nargs = [\n 'z', # old\n]\ncommand = 'old'\n": "[servers.\"new\"]\nargs = [\"a\", \"b\"]\ncommand = \"x\"\n",
		"[servers]\nnew = { command = 'old' }\n":                         "[servers]\nnew = {args = [\"a\", \"b\"], command = \"x\" }\n",
	} {
		doc := parse(t, before)
		if err := set(doc, "x"); err != nil || string(doc.Bytes()) != after {
			t.Errorf("got %q, %v; want %q", doc.Bytes(), err, after)
		}
	}
}

func TestRemoveTakesSubtablesAndNothingElse(t *testing.T) {
	for before, after := range map[string]string{
		"a = 1\n\n[servers.new]\ncommand = 'x'\n\n# next\n[other]\nb = 2\n\n[servers.new.env]\nK = 'v'\n": "a = 1\n\n# next\n[other]\nb = 2\n",
		"servers = { old = {}, new = { command = 'x' } }\n":                                               "servers = { old = {} }\n",
		"[servers]\nnew.command = 'x'\nnewer.command = 'y'\n":                                             "[servers]\nnewer.command = 'y'\n",
	} {
		doc := parse(t, before)
		if err := doc.Remove("servers", "new"); err != nil || string(doc.Bytes()) != after {
			t.Errorf("got %q, %v; want %q", doc.Bytes(), err, after)
		}
	}
}

func TestBadDocumentsAreRefused(t *testing.T) {
	for text, want := range map[string]string{"a = 1\n[oops\n": "line 2", "a = " + strings.Repeat("[", 8<<20): "not valid TOML"} {
		if _, err := tomldoc.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
