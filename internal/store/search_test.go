package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/search"
	"ckpt/internal/testbed/expect"
)

// say indexes prompts of a session, which is made if need be.
func say(t testing.TB, s *Store, session string, texts ...string) {
	t.Helper()
	row, err := s.Session(session)
	if err != nil {
		row = Session{ID: session, Agent: "codex", Place: here, Active: epoch}
	}
	expect.OK(t, s.Commit(Change{Session: &row}))
	var passages []search.Message
	for _, text := range texts {
		passages = append(passages, search.Message{Kind: search.Prompt, Text: text})
	}
	for _, id := range expect.Must(s.Unindexed(row.Project)) {
		job := expect.Must(s.IndexJob(id))
		if job.Session.ID == session {
			expect.OK(t, s.Index(job, append(job.Cursor, 'x'), false, passages, true))
		}
	}
}

func find(t testing.TB, s *Store, text string) []string {
	t.Helper()
	hits, err := s.Search(Query{Text: text, Project: here.Project})
	expect.OK(t, err)
	var snippets []string
	for _, hit := range hits {
		snippets = append(snippets, hit.Snippet)
	}
	return snippets
}

func TestNotesComeFirstAndCheckpointsDoNotFlood(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	for minute := range 30 {
		save(t, s, sample(fmt.Sprint("s", minute%3), minute, "Webhooks are signed with the tenant key", fmt.Sprintf("Ran %d webhook tests", minute)))
		expect.OK(t, s.IndexCheckpoints())
	}
	say(t, s, "talk", "Webhooks retry three times")
	note := remember(t, s, "Webhooks retry three times")
	hits := expect.Must(s.Search(Query{Text: "webhook", Project: here.Project}))
	expect.Equal(t, []string{hits[0].ID, hits[0].Category, hits[0].Snippet}, []string{note.ID, "insight", note.Text})
	if len(hits) > 3 {
		t.Errorf("want the note and about one hit for each line, got %+v", hits)
	}
}

func TestSearchFilters(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	add := func(note checkpoint.Note, day int) string {
		note.Created = epoch.AddDate(0, 0, day)
		return expect.Must(s.Remember(note)).ID
	}
	tagged := add(checkpoint.Note{Project: here.Project, Category: "pattern", Text: "cache the totals", Tags: []string{"speed"}, Route: "perf"}, 1)
	global := add(checkpoint.Note{Category: "insight", Text: "a cache hides bugs"}, 2)
	add(checkpoint.Note{Project: "/other", Text: "cache elsewhere"}, 3)
	other := sample("far", 1, "cache in another project")
	other.Project = "/other"
	save(t, s, other)
	cp := sample("one", 2)
	cp.Context = []byte(`{"plan": "warm the cache"}`)
	save(t, s, cp)
	expect.OK(t, s.IndexCheckpoints())
	for query, want := range map[Query][]string{
		{}: {tagged, global, cp.ID}, {Tag: "SPEED"}: {tagged}, {Category: "insight"}: {global}, {Route: "perf"}: {tagged},
		{Route: "default"}: {cp.ID}, {Since: epoch.Add(36 * time.Hour)}: {global},
	} {
		for _, query.Text = range []string{"cache", ""} {
			query.Project = here.Project
			var got []string
			for _, hit := range expect.Must(s.Search(query)) {
				got = append(got, hit.ID)
			}
			expect.Equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
		}
	}
	expect.Equal(t, len(expect.Must(s.Search(Query{Text: "cache"}))), 5)
}

func TestIndexIsConditionalOnItsCursor(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	save(t, s, sample("one", 1))
	job := expect.Must(s.IndexJob(expect.Must(s.Unindexed(""))[0]))
	expect.OK(t, s.Index(job, []byte("1"), false, []search.Message{{Kind: search.Prompt, Text: "first draft"}}, false))
	wantError(t, s.Index(job, []byte("1"), false, []search.Message{{Kind: search.Prompt, Text: "double draft"}}, true), ErrConflict)
	expect.Equal(t, find(t, s, "draft"), []string{"first draft"})

	job = expect.Must(s.IndexJob(expect.Must(s.Unindexed(here.Project))[0]))
	expect.OK(t, s.Index(job, []byte("2"), true, []search.Message{{Kind: search.Prompt, Text: "second draft"}}, true))
	expect.Equal(t, find(t, s, "draft"), []string{"second draft"})
	expect.Equal(t, len(expect.Must(s.Unindexed(""))), 0)
	save(t, s, sample("one", 2))
	expect.Equal(t, expect.Must(s.IndexJob(expect.Must(s.Unindexed(""))[0])).Cursor, []byte("2"))
}
