package tail_test

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript/tail"
)

func write(t *testing.T, path, text string) string {
	if path == "" {
		path = filepath.Join(t.TempDir(), "log")
	}
	expect.OK(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func drain(t *testing.T, reader *tail.Reader) (lines []string) {
	for {
		line, err := reader.Peek()
		if errors.Is(err, io.EOF) {
			return lines
		}
		expect.OK(t, err)
		lines = append(lines, string(line))
		reader.Consume()
	}
}

func read(t *testing.T, path string, from tail.Cursor) ([]string, tail.Cursor) {
	reader, err := tail.Open(path, from, 0)
	expect.OK(t, err)
	defer reader.Close()
	return drain(t, reader), reader.Cursor()
}

func TestAHalfWrittenLineWaits(t *testing.T) {
	t.Parallel()
	for _, half := range []string{"tw", strings.Repeat("w", 100<<10)} {
		path := write(t, "", "\ufeffone\r\n\n \n"+half)
		first, cursor := read(t, path, tail.Cursor{})
		write(t, path, "\ufeffone\r\n\n \n"+half+"o\n")
		second, _ := read(t, path, cursor)
		if !slices.Equal(first, []string{"one"}) || !slices.Equal(second, []string{half + "o"}) {
			t.Errorf("read %.20q and then %.20q", first, second)
		}
	}
}

func TestALineThatIsNotConsumedIsReadAgain(t *testing.T) {
	t.Parallel()
	path := write(t, "", "one\ntwo\n")
	reader, err := tail.Open(path, tail.Cursor{}, 0)
	expect.OK(t, err)
	defer reader.Close()
	_, err = reader.Peek()
	expect.OK(t, err)
	if lines, _ := read(t, path, reader.Cursor()); len(lines) != 2 {
		t.Errorf("read %q", lines)
	}
}

func TestTheCursorNoticesARewrite(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("the same line\n", 10_000)
	original := "first\n" + filler + "last\n"
	for name, c := range map[string]struct {
		text            string
		renamed, intact bool
	}{
		"truncated":                     {text: "first\n"},
		"emptied":                       {},
		"same size, other start":        {text: "FIRST\n" + filler + "last\n"},
		"longer, other end":             {text: "first\n" + filler + "LAST\nmore\n"},
		"replaced, longer, other start": {text: "FIRST\n" + filler + "last\nmore\n", renamed: true},
		"touched":                       {text: original, intact: true},
		"replaced by a longer copy":     {text: original + "more\n", renamed: true, intact: true},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, "", original)
			expect.OK(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)))
			_, cursor := read(t, path, tail.Cursor{})
			if c.renamed {
				expect.OK(t, os.Rename(write(t, path+".new", c.text), path))
			} else {
				write(t, path, c.text)
			}
			reader, err := tail.Open(path, cursor, 0)
			if err == nil {
				reader.Close()
			}
			if c.intact && err != nil || !c.intact && !errors.Is(err, tail.ErrChanged) {
				t.Errorf("Open: %v", err)
			}
		})
	}
}

func TestSkipLandsOnALineAndStillVerifies(t *testing.T) {
	t.Parallel()
	const text = "one\ntwo\nthree\nhalf"
	for n, want := range map[int64][]string{0: {"one", "two", "three"}, 4: {"two", "three"}, 5: {"three"}, 16: nil, 99: nil} {
		path := write(t, "", text)
		reader, err := tail.Open(path, tail.Cursor{}, 0)
		expect.OK(t, err)
		expect.OK(t, reader.Skip(n))
		got := drain(t, reader)
		reader.Close()
		write(t, path, text+" done\n")
		if rest, _ := read(t, path, reader.Cursor()); !slices.Equal(got, want) || !slices.Equal(rest, []string{"half done"}) {
			t.Errorf("Skip(%d): read %q and then %q", n, got, rest)
		}
	}
}

func elided(t *testing.T, value any) string {
	line, err := json.Marshal(value)
	expect.OK(t, err)
	lines, cursor := read(t, write(t, "", string(line)+"\nnext\n"), tail.Cursor{})
	if lines[len(lines)-1] != "next" || cursor.Offset != int64(len(line)+len("\nnext\n")) {
		t.Fatalf("the cursor stopped at %d of %d", cursor.Offset, len(line))
	}
	return strings.Join(lines[:len(lines)-1], "")
}

func TestALongStringKeepsItsEndsAndStaysValid(t *testing.T) {
	t.Parallel()
	pieces := []string{"a", " ", "\n", `"`, `\`, "中", "😀", "\x01", "]}", "a longer run of text"}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
		var body strings.Builder
		for choices := 1 + random.IntN(len(pieces)); body.Len() < tail.MaxLine; {
			body.WriteString(pieces[random.IntN(choices)])
		}
		text := "start " + body.String() + " end"
		inner, _ := json.Marshal(text)

		var got []string
		line := elided(t, []string{text, string(inner), "after"})
		expect.OK(t, json.Unmarshal([]byte(line), &got))
		expect.OK(t, json.Unmarshal([]byte(got[1]), &got[1]))
		for _, short := range got[:2] {
			head, rest, cut := strings.Cut(short, tail.Gap)
			if !cut || !strings.HasPrefix(head, "start") || !strings.HasSuffix(rest, "end") || !strings.HasPrefix(text, head) || !strings.HasSuffix(text, rest) {
				t.Errorf("seed %d: kept %d and %d bytes that are not the ends of the text", seed, len(head), len(rest))
			}
		}
		if got[2] != "after" || len(line) > tail.MaxLine || !utf8.ValidString(line) {
			t.Errorf("seed %d: the line has %d bytes and ends %q", seed, len(line), got[2])
		}
	}
}

func TestALongArrayLosesItsLaterElements(t *testing.T) {
	t.Parallel()
	type record struct {
		Patch [][]string
		Path  string
	}
	var got record
	expect.OK(t, json.Unmarshal([]byte(elided(t, record{Patch: slices.Repeat([][]string{{"+ ]", `"[`}}, 300_000), Path: "a.go"})), &got))
	if n := len(got.Patch); got.Path != "a.go" || n == 0 || n > 100_000 {
		t.Errorf("kept %d elements and the path %q", n, got.Path)
	}
}

func TestALongLineThatIsNotJSONIsPassedOver(t *testing.T) {
	t.Parallel()
	for _, junk := range []string{"x", "[", "\x00"} {
		if lines, _ := read(t, write(t, "", strings.Repeat(junk, 3<<20)+"\nnext\n"), tail.Cursor{}); !slices.Equal(lines, []string{"next"}) {
			t.Errorf("after a run of %q, read %.20q", junk, lines)
		}
	}
}

func TestStopEndsALongLine(t *testing.T) {
	t.Parallel()
	reader, err := tail.Open(write(t, "", strings.Repeat("x", 2*tail.MaxLine)+"\n"), tail.Cursor{}, 0)
	expect.OK(t, err)
	defer reader.Close()
	reader.Stop = func() bool { return true }
	if _, err := reader.Peek(); !errors.Is(err, tail.ErrStopped) || reader.Cursor().Offset != 0 {
		t.Errorf("Peek: %v at offset %d", err, reader.Cursor().Offset)
	}
}
