//go:build linux

package speed

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/store/keys"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
)

var (
	transcripts = flag.String("transcripts", "", "a glob of transcripts to join to each size, in place of generated ones")
	client      = flag.String("agent", "claude", "the client whose transcripts are used")
	megabytes   = flag.String("megabytes", "1,10,100,1000", "the sizes of the transcripts")
	checkpoints = flag.String("checkpoints", "10,100000", "the sizes of the stores")
)

// eachSize runs a benchmark for every number in a flag's list.
func eachSize(b *testing.B, name, list string, run func(b *testing.B, size int)) {
	for size := range strings.SplitSeq(list, ",") {
		b.Run(name+"="+size, func(b *testing.B) { run(b, expect.Must(strconv.Atoi(size))) })
	}
}

// longSession returns a session with a transcript of about this many megabytes, which ckpt has not seen.
func longSession(h *testbed.Home, size int) *testbed.Session {
	s := h.Session(*client)
	if *transcripts == "" {
		check(s.Generate(uint64(size), int64(size)<<20))
		return s
	}
	var sessions [][]byte
	for _, path := range expect.Must(filepath.Glob(*transcripts)) {
		if agent, err := transcript.Identify(path, agents.All()); err == nil && agent.Name() == *client {
			sessions = append(sessions, expect.Must(os.ReadFile(path)))
		}
	}
	if len(sessions) == 0 {
		h.T.Fatalf("%s holds no transcript of %s", *transcripts, *client)
	}
	// Each round gets ids of its own, or its rows would be taken for repeats and rewinds.
	ids := regexp.MustCompile(`"(?:[0-9a-f]{8}-[0-9a-f]{4}|(?:msg|toolu|call)_\w{4})`)
	ends := make([][][]int, len(sessions))
	for i, left := 0, size<<20; left > 0; i++ {
		round, n := fmt.Sprintf("%03x", i/len(sessions)), i%len(sessions)
		if ends[n] == nil {
			ends[n] = ids.FindAllIndex(sessions[n], -1)
		}
		for _, id := range ends[n] {
			copy(sessions[n][id[1]-len(round):], round)
		}
		data := sessions[n]
		if left < len(data) {
			data = data[:left+bytes.IndexByte(data[left:], '\n')+1]
		}
		check(s.Write(data))
		left -= max(len(data), 1)
	}
	return s
}

// followedSession returns a long session that ckpt has read to its end.
func followedSession(h *testbed.Home, size int) *testbed.Session {
	s := longSession(h, size)
	s.Start(harness.Startup)
	h.Ckpt("recall", "anything") // This reads whatever the hook's deadline left.
	s.Hook(s.OnStop(""))
	return s
}

// addPast adds checkpoints like the session's latest to its work tree, in sessions that are over.
// One session in twenty was killed, and so never ended.
func addPast(h *testbed.Home, count, perSession int) {
	like := testbed.JSON[checkpoint.Checkpoint](h, "show")
	db := expect.Must(store.Open(store.Options{Dir: h.Store, Now: time.Now, LockTimeout: time.Minute, Key: keys.Source(h.Store, keyFile(h))}))
	defer func() { check(db.Close()) }()
	session := expect.Must(db.Session(like.Session))
	for i := range count {
		at := time.Now().Add(time.Duration(i-count-24*60) * time.Minute)
		session.ID, session.Transcript, session.Version, session.Active, session.Ended = fmt.Sprint("past-", at.Unix()/60/int64(perSession)), "", 0, at, at
		if i/perSession%20 == 0 {
			session.Ended = time.Time{}
		}
		saved := like
		saved.ID, saved.Session, saved.Created, saved.Tokens = checkpoint.NewID(at), session.ID, at, 1000*(1+i%300)
		saved.Work.ID = checkpoint.WorkIDOf(session.ID)
		saved.Items = like.Items[min(i%3, len(like.Items)):]
		change := store.Change{Checkpoint: &saved}
		if _, err := db.Session(session.ID); err != nil {
			change.Session = &session
		}
		check(db.Commit(change))
	}
}

func keyFile(h *testbed.Home) string { return filepath.Join(filepath.Dir(h.Dir), "key") }

// split shares a session's transcript out among a number of new sessions.
func split(whole *testbed.Session, count int) []*testbed.Session {
	data := expect.Must(os.ReadFile(whole.Path))
	sessions := make([]*testbed.Session, count)
	for i := range sessions {
		share := len(data) / (count - i)
		end := min(share+bytes.IndexByte(data[share-1:], '\n'), len(data))
		sessions[i] = whole.Home.Session(whole.Agent)
		check(sessions[i].Write(data[:end]))
		data = data[end:]
	}
	return sessions
}
