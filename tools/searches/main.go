// Searches measures how often `ckpt recall` shows the answer to a question. It imports a corpus of
// sessions into a store of its own, through the real program, and asks each question in its session's project.
//
//	go run ./tools/searches -ckpt FILE -corpus DIR -work DIR [-questions FILE] [-one-project] [-copies N] [-v]
//
// The corpus has gzipped transcripts and an index.tsv with the columns file, repo and harness. The questions are
// a JSON array of {session, kind, question, keywords, answers}, where session is a file of the corpus. A hit counts
// if its snippet holds one of the answers, whatever the letter case and spacing. The work folder is reused if it exists.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
)

type question struct {
	Session, Kind, Question, Keywords string
	Answers                           []string
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.program, "ckpt", "", "the program to measure")
	flag.StringVar(&b.corpus, "corpus", "", "folder of transcripts with an index.tsv")
	flag.StringVar(&b.work, "work", "", "folder for the store")
	flag.BoolVar(&b.oneProject, "one-project", false, "put all sessions into one project, and not each repository into its own")
	flag.IntVar(&b.copies, "copies", 1, "how often to import the corpus")
	file := flag.String("questions", "", "JSON file of questions")
	verbose := flag.Bool("v", false, "list the questions whose first hit does not answer")
	flag.Parse()
	if b.program == "" || b.corpus == "" || b.work == "" {
		log.Fatal("usage: searches -ckpt FILE -corpus DIR -work DIR [-questions FILE] [-one-project] [-copies N] [-v]")
	}
	if err := errors.Join(absolute(&b.program), absolute(&b.work), b.prepare()); err != nil {
		log.Fatal(err)
	}
	if *file == "" {
		return
	}
	var questions []question
	data, err := os.ReadFile(*file)
	if err == nil {
		err = json.Unmarshal(data, &questions)
	}
	if err == nil {
		err = b.measure("questions", questions, func(q question) string { return q.Question }, *verbose)
	}
	if err == nil {
		err = b.measure("keywords", questions, func(q question) string { return q.Keywords }, *verbose)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func absolute(path *string) (err error) {
	*path, err = filepath.Abs(*path)
	return err
}

// score counts the questions, and those answered by the first hit and by one of the first five.
type score struct{ asked, first, five int }

func (s score) with(rank int) score {
	if s.asked++; rank == 0 {
		s.first++
	}
	if 0 <= rank && rank < 5 {
		s.five++
	}
	return s
}

func (b *bench) measure(name string, questions []question, query func(question) string, verbose bool) error {
	if len(questions) == 0 {
		return errors.New("there are no questions")
	}
	var all score
	var cpu, wall []time.Duration
	kinds := map[string]score{}
	for _, q := range questions {
		start := time.Now()
		out, used, err := b.run(b.project(q.Session, 0), "recall", "--json", "--", query(q))
		cpu, wall = append(cpu, used), append(wall, time.Since(start))
		var hits []struct{ Snippet string }
		if err = errors.Join(err, json.Unmarshal(out, &hits)); err != nil {
			return fmt.Errorf("%q: %w", query(q), err)
		}
		rank := slices.IndexFunc(hits, func(hit struct{ Snippet string }) bool { return answers(hit.Snippet, q) })
		if all, kinds[q.Kind] = all.with(rank), kinds[q.Kind].with(rank); verbose && rank != 0 {
			fmt.Printf("  %2d %s: %s\n", rank+1, q.Kind, query(q))
		}
	}
	fmt.Printf("%s: top 1 %d (%.0f%%), top 5 %d (%.0f%%) of %d; CPU %s; wall %s\n", name,
		all.first, 100*float64(all.first)/float64(all.asked), all.five, 100*float64(all.five)/float64(all.asked), all.asked, spread(cpu), spread(wall))
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		fmt.Printf("  %s %d/%d/%d", kind, kinds[kind].first, kinds[kind].five, kinds[kind].asked)
	}
	fmt.Println()
	return nil
}

func answers(snippet string, q question) bool {
	return slices.ContainsFunc(q.Answers, func(answer string) bool { return strings.Contains(checkpoint.Plain(snippet), checkpoint.Plain(answer)) })
}

func spread(times []time.Duration) string {
	slices.Sort(times)
	return fmt.Sprintf("median %.1f ms, p95 %.1f ms", times[len(times)/2].Seconds()*1e3, times[len(times)*95/100].Seconds()*1e3)
}
