package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/transcript/tail"
)

// Recognises implements harness.Agent.
func (Agent) Recognises(line []byte) bool {
	row := record.Line(line)
	switch row.Member("type").Text() {
	case "session_meta", "response_item", "event_msg", "turn_context":
		return row.Member("payload").Present()
	case "":
		return isBareHeader(row) || row.Member("record_type").Present()
	}
	return false
}

// isBareHeader recognises the first line of the oldest rollouts, which have no envelope.
func isBareHeader(row record.Value) bool {
	return row.Member("id").Present() && row.Member("timestamp").Present() && row.Member("instructions") != ""
}

// Sources implements harness.Agent. A rewind or a fork starts a file that names the part of
// another which it goes on from.
func (Agent) Sources(path string) ([]harness.Source, error) {
	path, err := relocate(path)
	if path == "" {
		return nil, err
	}
	chain := []harness.Source{{Key: rolloutID(path), Path: path}}
	for {
		header, err := readHeader(chain[0].Path)
		if err != nil {
			return nil, err
		}
		id, end := header.base, header.baseEnd
		if end == 0 || slices.ContainsFunc(chain, func(s harness.Source) bool { return s.Key == id }) {
			return chain, nil
		}
		// A base that was deleted takes its part of the history with it; the rest still counts.
		basePath := findRollout(path, id)
		if basePath == "" {
			return chain, nil
		}
		chain = slices.Insert(chain, 0, harness.Source{Key: id, Path: basePath, End: int64(end)})
	}
}

// Subagent implements harness.Delegator.
func (Agent) Subagent(path, key string) (harness.Source, bool) {
	found := findRollout(path, key)
	return harness.Source{Key: key, Path: found, Subagent: true}, found != ""
}

// rolloutHeader is what a rollout's first record says about its place among the others.
type rolloutHeader struct {
	thread   string
	subagent bool
	// base is the rollout that this one goes on from, at the offset baseEnd.
	base    string
	baseEnd int
}

func readHeader(path string) (header rolloutHeader, err error) {
	_, err = tail.Search(path, 1, func(line []byte) bool {
		for key, value := range record.Line(line).Get("payload").Members() {
			switch key {
			case "id":
				header.thread = strings.Clone(value.Text())
			case "thread_source":
				header.subagent = header.subagent || value.Text() == "subagent"
			case "source":
				header.subagent = header.subagent || value.Member("subagent").Present()
			case "history_base":
				header.base, header.baseEnd = strings.Clone(value.Member("thread_id").Text()), value.Member("end_byte_offset").Int()
			}
		}
		return true
	})
	if err != nil {
		return rolloutHeader{}, fmt.Errorf("read rollout: %w", err)
	}
	return header, nil
}

// SessionsOf implements harness.Agent.
func (Agent) SessionsOf(path string) []string {
	header, _ := readHeader(path)
	return []string{cmp.Or(header.thread, rolloutID(path))}
}

// History implements harness.Agent. A session that was rewound is listed once, by its newest file.
func (Agent) History(getenv harness.Getenv) ([]harness.Recorded, error) {
	home, err := record.Home(getenv, "CODEX_HOME", ".codex")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, dir := range []string{liveDir + "/*/*/*", liveDir, archiveDir} {
		paths = append(paths, record.Find(home, dir+"/rollout-*.jsonl*")...)
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(stem(a), stem(b)) })
	var sessions []harness.Recorded
	listed := map[string]int{}
	for _, path := range paths {
		// A file that cannot be read is listed, so that reading it tells the user why.
		header, _ := readHeader(path)
		if header.subagent {
			continue
		}
		id := cmp.Or(header.thread, rolloutID(path))
		if i, seen := listed[id]; seen {
			sessions[i].Path = path
			continue
		}
		listed[id] = len(sessions)
		sessions = append(sessions, harness.Recorded{Session: id, Path: path})
	}
	return sessions, nil
}
