package store

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/store/layout"
	"ckpt/internal/testbed/expect"
)

var benchCheckpoints = flag.Int("checkpoints", 2000, "the size of the store in benchmarks; there is a session to every four")

// talker makes sentences whose words are as unevenly frequent as those of real text.
type talker struct{ zipf *rand.Zipf }

func newTalker() talker { return talker{rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 3, 30000)} }

func wordOfRank(rank uint64) string {
	var word []byte
	for rank += 100; rank > 0; rank /= 50 {
		word = append(word, "bdfgklmnpr"[rank%10], "aeiou"[rank/10%5])
	}
	return string(word)
}

func (t talker) sentence(words int) string {
	parts := make([]string, words)
	for i := range parts {
		parts[i] = wordOfRank(t.zipf.Uint64())
	}
	return strings.Join(parts, " ") + "."
}

func (t talker) checkpoint(session string, minute, items int) *checkpoint.Checkpoint {
	lines := make([]string, items)
	for i := range lines {
		lines[i] = t.sentence(14)
	}
	cp := sample(session, minute, lines...)
	cp.Summary = t.sentence(10)
	return cp
}

// fill adds rows without blobs, which is enough for queries and far quicker.
func fill(t testing.TB, s *Store, from, to int) {
	t.Helper()
	expect.OK(t, s.write(func() (err error) {
		for i := from; i < to && err == nil; i++ {
			cp := sample(fmt.Sprint("session-", i/4), i)
			cp.Headless = i > 0
			if err = s.index.AddCheckpoint(checkpoint.Stored{Meta: cp.Meta, Bytes: 1}); i%4 == 0 {
				err = errors.Join(err, s.index.PutSession(&Session{ID: cp.Session, Place: here, PID: 1 + i, Active: cp.Created}))
			}
		}
		return err
	}))
}

// TestQueriesDoNotGrowWithTheStore counts SQLite's instructions, which unlike time do not vary.
func TestQueriesDoNotGrowWithTheStore(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	first := sample("session-0", 0)
	steps := func() map[string]int {
		for _, f := range []Filter{
			{}, {Project: here.Project}, {Tree: here.Tree}, {Session: first.Session, Tree: here.Tree}, {Tree: here.Tree, AgentID: "a"},
			{Project: here.Project, Tree: here.Tree, Route: "default"}, {Tree: here.Tree, Route: "default", Interactive: true},
			{Tree: here.Tree, Route: "none"}, {Project: here.Project, Workflow: "w"},
		} {
			f.Limit = 3
			expect.Must(s.Checkpoints(f))
		}
		for _, f := range []SessionFilter{{Limit: 3}, {Tree: here.Tree, Limit: 3}, {PID: 1, Agent: "x"}, {Open: true, ActiveSince: epoch.AddDate(1, 0, 0)}} {
			expect.Must(s.Sessions(f))
		}
		expect.Must(s.Sessions(SessionFilter{Open: true, Limit: 3, Keep: func(int, time.Time) bool { return true }}))
		for _, f := range []WorkFilter{{}, {Open: true}, {ID: first.Session}, {Tree: here.Tree, Branches: []string{"main"}}, {Tree: here.Tree, Branches: []string{"main"}, Scripted: true}} {
			f.Project, f.Limit = here.Project, 3
			expect.Must(s.Work(f))
		}
		expect.Must(s.SessionsStartingWith(here.Project, first.Session))
		expect.Must(s.Session(first.Session))
		expect.Must(s.resolve("", first.ID[19:]))
		expect.Must(s.Notes(NoteFilter{Project: here.Project, Binding: true}))
		counts := map[string]int{}
		for sql, count := range s.index.Steps() {
			if strings.HasPrefix(sql, "SELECT") {
				counts[sql] = count
			}
		}
		return counts
	}
	fill(t, s, 0, 40)
	small := steps()
	fill(t, s, 40, 1000)
	steps()
	for sql, count := range steps() {
		if count > small[sql] {
			t.Errorf("%d steps, up from %d: %s", count, small[sql], sql)
		}
	}
}

func benchBothWays(b *testing.B, run func(*testing.B, Options)) {
	for _, encrypt := range []bool{false, true} {
		b.Run(fmt.Sprint("encrypted=", encrypt), func(b *testing.B) {
			run(b, Options{Dir: b.TempDir(), Encrypt: encrypt, Key: fixedKey("k")})
		})
	}
}

// BenchmarkHookSave is the store's part of a Stop hook.
func BenchmarkHookSave(b *testing.B) {
	benchBothWays(b, func(b *testing.B, opts Options) {
		s := open(b, opts)
		fill(b, s, 0, *benchCheckpoints)
		expect.OK(b, s.Close())
		cp, state := newTalker().checkpoint("session-0", 0, 80), make([]byte, 20<<10)
		for i := 0; b.Loop(); i++ {
			s := expect.Must(Open(opts))
			session := expect.Must(s.Session(cp.Session))
			cp.Meta = sample(cp.Session, *benchCheckpoints+i).Meta
			session.Active, session.State = cp.Created, state[i%100:]
			expect.OK(b, errors.Join(s.Commit(Change{Session: &session, Checkpoint: cp}), s.Close()))
		}
	})
}

// indexProse indexes 10 MB of text, which is about what 100 MB of transcripts hold.
func indexProse(b *testing.B, s *Store, sessions [][]string) {
	for i, texts := range sessions {
		say(b, s, fmt.Sprint("session-", i), texts...)
	}
}

func madeUpProse() [][]string {
	talk, sessions := newTalker(), make([][]string, 100)
	for i := range sessions {
		for size := 0; size < 100_000; {
			text := talk.sentence(10 + size%90)
			sessions[i], size = append(sessions[i], text), size+len(text)
		}
	}
	return sessions
}

func BenchmarkIndex(b *testing.B) {
	sessions := madeUpProse()
	benchBothWays(b, func(b *testing.B, opts Options) {
		for b.Loop() {
			opts.Dir = b.TempDir()
			indexProse(b, open(b, opts), sessions)
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	sessions := madeUpProse()
	benchBothWays(b, func(b *testing.B, opts Options) {
		s := open(b, opts)
		indexProse(b, s, sessions)
		talk := newTalker()
		for i := range 100 {
			remember(b, s, talk.sentence(20))
			save(b, s, talk.checkpoint(fmt.Sprint("session-", i), i, 80))
		}
		find(b, s, "catch up")
		expect.OK(b, s.Close())
		for name, ranks := range map[string][]uint64{"rare": {3000}, "commonest": {0}, "two": {20, 300}, "question": {1, 8, 60, 500, 4000, 90000}} {
			var words []string
			for _, rank := range ranks {
				words = append(words, wordOfRank(rank))
			}
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					s := expect.Must(Open(opts))
					if len(find(b, s, strings.Join(words, " "))) == 0 {
						b.Fatal("no hit")
					}
					expect.OK(b, s.Close())
				}
			})
		}
	})
}

// planted fills a store with blobs, all of one route, and indexes them.
func planted(b *testing.B, opts Options) *Store {
	s, cp := open(b, opts), newTalker().checkpoint("", 0, 40)
	for i := range *benchCheckpoints {
		cp.Meta = sample(fmt.Sprint("session-", i/4), i).Meta
		plantBlob(b, s, cp)
	}
	expect.Must(s.Sweep())
	return s
}

// BenchmarkUpkeep times all that reads the whole store.
func BenchmarkUpkeep(b *testing.B) {
	benchBothWays(b, func(b *testing.B, opts Options) {
		s := planted(b, opts)
		b.Run("restore without index", func(b *testing.B) {
			for b.Loop() {
				loseIndex(b, s)
				_, err := s.Session("new")
				wantError(b, err, ErrNotFound)
				expect.Must(s.Sessions(SessionFilter{Tree: here.Tree, Route: here.Route, Limit: 12}))
				expect.Must(s.Latest(Filter{Tree: here.Tree, Route: here.Route}))
			}
		})
		b.Run("repair without index", func(b *testing.B) {
			for b.Loop() {
				loseIndex(b, s)
				expect.Must(s.Repair())
			}
		})
		b.Run("sweep", func(b *testing.B) {
			for b.Loop() {
				expect.Must(s.Sweep())
			}
		})
		b.Run("index checkpoints", func(b *testing.B) {
			for b.Loop() {
				expect.OK(b, errors.Join(s.Close(), os.RemoveAll(s.blobs.Path(layout.SearchFile)), s.IndexCheckpoints()))
			}
		})
		b.Run("plan a prune", func(b *testing.B) {
			for b.Loop() {
				policy.Quota{MaxBytes: 1, PerSession: 2}.Prune(expect.Must(s.Inventory()), epoch)
			}
		})
		b.Run("prune half", func(b *testing.B) {
			half := expect.Must(s.Checkpoints(Filter{Limit: *benchCheckpoints / 2}))
			for b.Loop() {
				b.StopTimer()
				for _, meta := range half {
					plantBlob(b, s, &checkpoint.Checkpoint{Meta: meta})
				}
				expect.Must(s.Sweep())
				b.StartTimer()
				expect.OK(b, errors.Join(s.Remove(Removal{Checkpoints: half}), s.Compact()))
			}
		})
	})
}

// BenchmarkRewrite times all that may write the whole store again.
func BenchmarkRewrite(b *testing.B) {
	benchBothWays(b, func(b *testing.B, opts Options) {
		s := planted(b, opts)
		b.Run("forget a checkpoint", func(b *testing.B) {
			for minute := 0; b.Loop(); minute++ {
				erased(s, save(b, s, sample("doomed", minute)).ID)
			}
		})
		b.Run("move and back", func(b *testing.B) {
			for b.Loop() {
				expect.Must(s.MoveProject(here.Project, "/moved", time.Time{}))
				expect.Must(s.MoveProject("/moved", here.Project, time.Time{}))
			}
		})
		b.Run("convert and back", func(b *testing.B) {
			for b.Loop() {
				expect.OK(b, errors.Join(s.Convert(!opts.Encrypt), s.Convert(opts.Encrypt)))
			}
		})
	})
}
