package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

const (
	// Real sentences count for more than made-up ones, so that a heading is right on those. A document's never get one.
	realWeight, madeUpWeight = 10, 1.5
	// Each of n sentences that tell one fact is needed n to the power of -sharing.
	sharing = 0.7
)

// example is a text, and the answer that one head should give.
type example struct {
	*rank.Features
	head           rank.Head
	target, weight float32
	// signs are other causes of the answer, so that words get no credit for them. They start at signsFrom.
	signs     []float32
	signsFrom int
}

// source is the examples of one owner's sessions, or the made-up ones of a language.
type source struct {
	name     string
	madeUp   bool
	examples []example
	// texts holds the features of each distinct text.
	texts map[rank.Text]*rank.Features
}

func (s *source) add(text rank.Text, head rank.Head, target, weight float32) *example {
	if s.texts[text] == nil {
		f := &rank.Features{}
		f.Set(text)
		s.texts[text] = &rank.Features{Setting: f.Setting, Wording: f.Wording, Terms: f.Terms}
	}
	s.examples = append(s.examples, example{Features: s.texts[text], head: head, target: target, weight: weight})
	return &s.examples[len(s.examples)-1]
}

func yes(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

// addSample takes a session's examples. They are folded by a model that knows nothing, so that a fit owes nothing to the last.
func (s *source) addSample(labelled *sample) {
	blank := rank.Build(nil, &rank.Network{}, &rank.Network{})
	labelled.atCuts(blank, true, func(c *cut, state *session.State) {
		needs := needsAt(c, state)
		state.EachSentence(func(m *session.Message, i int, signs *session.Signs) {
			s.add(m.Text(i), rank.Need, needs[&m.Sentences[i]], 1).signs = slices.Concat(signs.Message[:], signs.Sentence[:session.FormSigns])
		})
		state.EachFile(func(f *session.File, signs []float32) {
			e := s.add(f.Text(), rank.Need, fileNeed(c, f), 1)
			e.signs, e.signsFrom = signs, rank.Inputs-len(signs)
		})
		s.addRequests(c, state)
		if c == labelled.Cuts[len(labelled.Cuts)-1] {
			s.addKinds(labelled, state)
		}
	})
}

// addRequests takes the prompt that names the work in hand, and those after it, which do not.
func (s *source) addRequests(c *cut, state *session.State) {
	var later []*session.Message
	for i := range slices.Backward(state.Messages) {
		m := &state.Messages[i]
		if m.IsPrompt() && anyIn([]*term{c.Request}, m.OpeningText().Text) {
			s.add(m.OpeningText(), rank.Request, 1, 1)
			for _, followUp := range later {
				s.add(followUp.OpeningText(), rank.Request, 0, 1/float32(len(later)))
			}
			return
		}
		if m.IsPrompt() && !m.Queued {
			later = append(later, m)
		}
	}
}

// addKinds takes what each sentence is. Reversals and quotations are not labelled, but are rare.
func (s *source) addKinds(labelled *sample, state *session.State) {
	const unlabelled, plainReply = 0.3, 0.3
	for i := range state.Messages {
		m := &state.Messages[i]
		for j := range m.Sentences {
			sentence, text := &m.Sentences[j], m.Text(j)
			if decides := anyIn(labelled.Decisions, sentence.Text); decides || m.Kind.ByUser() {
				s.add(text, rank.Decision, yes(decides), 1)
			} else {
				s.add(text, rank.Decision, 0, plainReply)
			}
			if sentence.Own && m.Kind != checkpoint.KindRelayed {
				lasts, ended := labelled.isRule(sentence.Text), anyIn(labelled.EndedRules, sentence.Text)
				if lasts || !ended && !anyIn(labelled.Disputed, sentence.Text) {
					s.add(text, rank.Rule, yes(lasts), max(realWeight*yes(m.Length <= session.DocumentSentences), 1))
				}
				if lasts {
					s.add(text, rank.Phase, 0, 1)
				}
				s.add(text, rank.Reversal, 0, unlabelled)
				s.add(text, rank.Quotation, 0, unlabelled)
			}
		}
	}
}

// needsAt says how much each sentence is needed. One that alone tells a fact is needed more than each of many.
func needsAt(c *cut, state *session.State) map[*session.Sentence]float32 {
	var sentences []*session.Sentence
	var texts []string
	for i := range state.Messages {
		for j := range state.Messages[i].Sentences {
			s := &state.Messages[i].Sentences[j]
			sentences, texts = append(sentences, s), append(texts, strings.ToLower(s.Text))
		}
	}
	needs := map[*session.Sentence]float32{}
	for _, f := range c.Facts {
		var telling []*session.Sentence
		for width := 1; width <= 2 && len(telling) == 0 && f.Kind != "file"; width++ {
			for i := width; i <= len(texts); i++ {
				if (width == 1 || sentences[i-1].Index > 0) && f.in(strings.Join(texts[i-width:i], " ")) {
					telling = append(telling, sentences[i-width:i]...)
				}
			}
		}
		for _, s := range telling {
			needs[s] = min(needs[s]+float32(math.Pow(float64(len(telling)), -sharing)), 1)
		}
	}
	return needs
}

func fileNeed(c *cut, file *session.File) float32 {
	return yes(slices.ContainsFunc(c.Facts, func(f fact) bool { return f.Kind == "file" && f.in(strings.ToLower(file.Path)) }))
}

// classes gives, for each class of made-up sentence, the answers of the heads that it bears on.
var classes = map[string]map[rank.Head]float32{
	"rule":           {rank.Rule: 1, rank.Phase: 0, rank.Reversal: 0, rank.Quotation: 0},
	"phase":          {rank.Rule: 1, rank.Phase: 1, rank.Decision: 0, rank.Request: 0, rank.Reversal: 0, rank.Quotation: 0},
	"request":        {rank.Rule: 0, rank.Decision: 0, rank.Request: 1, rank.Reversal: 0, rank.Quotation: 0},
	"thin":           {rank.Rule: 0, rank.Decision: 0, rank.Request: 0, rank.Reversal: 0, rank.Quotation: 0},
	"reversal":       {rank.Rule: 0, rank.Reversal: 1, rank.Quotation: 0},
	"reversal rule":  {rank.Rule: 1, rank.Phase: 0, rank.Reversal: 1, rank.Quotation: 0},
	"decision":       {rank.Rule: 0, rank.Decision: 1, rank.Reversal: 0, rank.Quotation: 0},
	"quotation":      {rank.Rule: 0, rank.Decision: 0, rank.Reversal: 0, rank.Quotation: 1},
	"agent decision": {rank.Decision: 1},
	"agent other":    {rank.Decision: 0},
}

// loadMadeUp reads the sentences that were written to cover what the corpus has little of.
// Each gets a place in a message by chance, so that no class is known by its place.
func loadMadeUp(dir string) ([]*source, error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "examples", "*.txt"))
	random := rand.New(rand.NewPCG(1, 1))
	var sources []*source
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s, class := &source{name: path, madeUp: true, texts: map[rank.Text]*rank.Features{}}, ""
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSpace(line)
			if name, isName := strings.CutPrefix(line, "["); isName && strings.HasSuffix(name, "]") {
				class = strings.TrimSuffix(name, "]")
			} else if classes[class] == nil && line != "" {
				return nil, fmt.Errorf("%s: unknown class %q", path, class)
			} else if split := prose.Split(line); len(split) > 0 {
				s.addMadeUp(line, split[len(split)-1].Form&(prose.LeadIn|prose.Question|prose.Code), class, random)
			}
		}
		sources = append(sources, s)
	}
	return sources, nil
}

func (s *source) addMadeUp(line string, form prose.Form, class string, random *rand.Rand) {
	text := rank.Text{Sentence: prose.Sentence{Text: line, Form: form}, Sentences: 1 + random.IntN(1<<random.IntN(5)), ByUser: !strings.HasPrefix(class, "agent")}
	if text.Sentences > 1 {
		text.Form |= []prose.Form{0, 0, prose.Follows, prose.Follows, prose.Listed}[random.IntN(5)]
	}
	for head := range rank.Heads {
		if target, bears := classes[class][head]; bears && head == rank.Request {
			s.add(rank.Text{Sentence: prose.Sentence{Text: line}, Sentences: 1, ByUser: true}, head, target, 1)
		} else if bears {
			s.add(text, head, target, madeUpWeight)
		}
	}
}
