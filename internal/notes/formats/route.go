package formats

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ckpt/internal/checkpoint"
)

const (
	defaultAgentType = "executor"
	maxSummaryRef    = 200
	// MaxHistory is the number of checkpoints, or of sessions, that an export lists.
	MaxHistory = 50
	// maxFrontMatter and maxKeys bound the YAML, whose parser is slow on huge input.
	maxFrontMatter = 4 << 20
	maxKeys        = 1000
)

type routeFile struct {
	Header struct {
		Version        prose `yaml:"version"`
		Route          prose `yaml:"route"`
		AgentType      prose `yaml:"agent_type"`
		Created        prose `yaml:"created"`
		LastCheckpoint prose `yaml:"last_checkpoint"`
		Count          count `yaml:"checkpoint_count"`
		Tokens         count `yaml:"tokens_at_checkpoint"`
		Consumed       count `yaml:"total_tokens_consumed"`
	} `yaml:"context_checkpoint"`
	Decisions []decision `yaml:"decisions"`
	Work      struct {
		Task   prose `yaml:"current_task"`
		Phase  prose `yaml:"current_phase"`
		Status prose `yaml:"work_status"`
	} `yaml:"active_work"`
	History   []historyEntry `yaml:"checkpoint_history"`
	Extension extension      `yaml:"ckpt,omitempty"`
}

type decision struct {
	ID        prose `yaml:"id"`
	Decision  prose `yaml:"decision"`
	Rationale prose `yaml:"rationale,omitempty"`
}

// UnmarshalYAML also takes a decision that is plain text.
func (d *decision) UnmarshalYAML(node *yaml.Node) error {
	type fields decision
	if node.Decode((*fields)(d)) != nil || d.Decision == "" && d.ID == "" {
		d.Decision = prose(flatten(node))
	}
	return nil
}

type historyEntry struct {
	ID        prose `yaml:"checkpoint_id" json:"id"`
	Timestamp prose `yaml:"timestamp" json:"timestamp"`
	Tokens    count `yaml:"tokens" json:"tokens"`
	Summary   prose `yaml:"summary_ref" json:"summary"`
	KeyEvents texts `yaml:"key_events" json:"events"`
}

// Events is for the template.
func (h historyEntry) Events() []string { return h.KeyEvents.strings() }

func exportRoute(s Source) (string, error) {
	saved := s.Checkpoint
	c, p, w := carriedBy(saved), newPile(saved.Items), workOf(saved)
	var file routeFile
	h := &file.Header
	h.Version, h.Route, h.AgentType = schemaVersion, prose(saved.Route), prose(cmp.Or(saved.AgentType, defaultAgentType))
	h.Created, h.LastCheckpoint = prose(formatTime(cmp.Or(s.Since, saved.Created))), prose(formatTime(saved.Created))
	if created := parseTime(string(c.Created)); !created.IsZero() && created.Before(cmp.Or(s.Since, saved.Created)) {
		h.Created = prose(formatTime(created))
	}
	h.Tokens, h.Consumed = count(saved.Tokens), count(max(saved.Consumed, saved.Tokens))
	file.Work.Task = prose(p.take(goal).joined())
	file.Work.Phase, file.Work.Status = prose(cmp.Or(c.Phase, w.phase)), prose(cmp.Or(c.Status, w.status))
	file.Decisions = numbered(p.take(decisions, deadEnds), c.DecisionIDs)
	file.Extension = p.rest(saved.Tasks)
	var foreign bool
	if file.History, foreign = history(s.Recent, c.History); foreign {
		h.Count = count(c.Count)
	}
	h.Count += count(s.Count)

	var front strings.Builder
	encoder := yaml.NewEncoder(&front)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(file), encoder.Close()); err != nil {
		return "", err
	}
	return execute("route", struct {
		FrontMatter, Route string
		History            []historyEntry
	}{hideRules(front.String()), saved.Route, file.History})
}

// hideRules escapes each "---", so that even a reader which splits the file there finds all of the
// front matter. All text is in double quotes, where YAML reads \x2d as a dash.
func hideRules(front string) string { return strings.ReplaceAll(front, "---", `--\x2d`) }

// numbered keeps the ids that imported decisions came with, and counts on from the highest.
func numbered(list texts, given map[string]string) []decision {
	last := 0
	for _, id := range given {
		n, _ := strconv.Atoi(strings.TrimPrefix(id, "DEC-"))
		last = max(last, n)
	}
	out := make([]decision, len(list))
	for i, e := range list {
		id := given[checkpoint.LineID(e.text)]
		if id == "" {
			last++
			id = "DEC-" + strconv.Itoa(last)
		}
		out[i] = decision{ID: prose(id), Decision: prose(e.text)}
	}
	return out
}

// history lists the route's checkpoints, then those of an imported file. That is foreign unless it
// was exported from this very route.
func history(recent []checkpoint.Meta, imported []historyEntry) (entries []historyEntry, foreign bool) {
	for _, meta := range recent {
		events := texts{{text: string(meta.Trigger)}}
		entries = append(entries, historyEntry{
			prose(meta.ID), prose(formatTime(meta.Created)), count(meta.Tokens), prose(meta.Summary), events,
		})
	}
	foreign = true
	for _, entry := range imported {
		if slices.ContainsFunc(recent, func(meta checkpoint.Meta) bool { return meta.ID == string(entry.ID) }) {
			foreign = false
		} else {
			entries = append(entries, entry)
		}
	}
	for i := range entries {
		if runes := []rune(entries[i].Summary); len(runes) > maxSummaryRef {
			entries[i].Summary = prose(runes[:maxSummaryRef])
		}
	}
	return entries, foreign
}
