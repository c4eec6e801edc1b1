package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
	"ckpt/internal/testbed/expect"
)

func nameOf(text string) string {
	var hash uint32
	for _, b := range []byte(text) {
		hash = hash*hashBase + uint32(b)
	}
	return fmt.Sprintf("%d:%x", len(text), hash)
}

// madeUpCorpus has a session for each of ten owners, in which only the replies with the word "zork" are needed.
func madeUpCorpus(t *testing.T) string {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	var owners, labels strings.Builder
	for owner := range 10 {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		fmt.Fprintln(packer, `{"type":"user","message":{"role":"user","content":"Go through the parts."}}`)
		var facts []string
		const replies = 150
		for i := range replies {
			part, word := fmt.Sprintf("part%dx%d", owner, i), "blah"
			if random.IntN(10) == 0 {
				word, facts = "zork", append(facts, fmt.Sprintf(`{"kind":"decision","match":[[%q]]}`, nameOf(part+" is")))
			}
			fmt.Fprintf(packer, `{"type":"assistant","message":{"content":[{"type":"text","text":"Now %s is %s."}]}}`+"\n", part, word)
		}
		expect.OK(t, packer.Close())
		expect.OK(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(owner, ".jsonl.gz")), packed.Bytes(), 0o600))
		fmt.Fprintf(&owners, "%d\t%s\n", owner, []string{fitting, validation}[owner%2])
		fmt.Fprintf(&labels, `{"session":"%d","owner":"%[1]d","agent":"claude","cuts":[{"line":%d,"request":"","facts":[%s]}]}`+"\n",
			owner, replies+1, strings.Join(facts, ","))
	}
	expect.OK(t, os.WriteFile(filepath.Join(dir, "owners.tsv"), []byte(owners.String()), 0o600))
	expect.OK(t, os.WriteFile(filepath.Join(dir, "labels.jsonl"), []byte(labels.String()), 0o600))
	return dir
}

func TestAFitLearnsWhatIsNeededOnOwnersThatItHasNotSeen(t *testing.T) {
	dir := madeUpCorpus(t)
	var out strings.Builder
	expect.OK(t, run([]string{"-corpus", dir, "-data", dir, "-measure", validation, "-cases", filepath.Join(dir, "cases")}, &out))
	var recall float64
	_, figures, _ := strings.Cut(out.String(), "600 tokens: ")
	if _, err := fmt.Sscanf(figures, "recall %f", &recall); err != nil || recall < 90 {
		t.Errorf("a third of the replies fit, and the needed ones were not chosen:\n%s", &out)
	}
	var labels struct{ Facts []struct{ Match [][]string } }
	expect.OK(t, json.Unmarshal(expect.Must(os.ReadFile(filepath.Join(dir, "cases", "1-151", "labels.json"))), &labels))
	if term := labels.Facts[0].Match[0][0]; !strings.HasPrefix(term, "part1x") {
		t.Errorf("a term's text is %q", term)
	}
}

func TestTheWrittenModelIsTheSameEachTimeAndCanBeRead(t *testing.T) {
	dir := madeUpCorpus(t)
	var models []rank.Model
	for _, name := range []string{"a.bin", "b.bin"} {
		expect.OK(t, run([]string{"-corpus", dir, "-data", dir, "-weights", filepath.Join(dir, name)}, nil))
		models = append(models, rank.Model(expect.Must(os.ReadFile(filepath.Join(dir, name)))))
	}
	need := func(text string) float32 {
		var features rank.Features
		features.Set(rank.Text{Sentence: prose.Sentence{Text: text}})
		return new(models[0].Read(&features)).Odds(rank.Need)
	}
	if models[0] != models[1] || need("It is zork.") <= need("It is blah.") {
		t.Errorf("the fits differ, or learned nothing: %v against %v", need("It is zork."), need("It is blah."))
	}
}

// The weights that ship must be fitted again when the words or their hashes change.
func TestTheShippedModelKnowsItsOwnExamples(t *testing.T) {
	var right [rank.Heads]ratio
	for _, s := range expect.Must(loadMadeUp(".")) {
		for _, e := range s.examples {
			reading := rank.Model("").Read(e.Features)
			right[e.head].add(reading.Odds(e.head) > 0 == (e.target > 0))
		}
	}
	for head := rank.Rule; head < rank.Heads; head++ {
		if r := right[head]; r.of < 1000 || r.hit < r.of*85/100 {
			t.Errorf("head %d is right on %v", head, r)
		}
	}
}
