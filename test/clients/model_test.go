//go:build clients

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
)

// summary is all that the model keeps of a conversation that is compacted, so that whatever else
// the next request knows comes from the client or from ckpt.
const summary = "Some work was done."

// object is a piece of a wire format that is only ever written.
type object = map[string]any

// step is one response of the model: some text, and at most one tool call.
type step struct {
	say string
	// run is a shell command.
	run string
	// write is the absolute path of a new file that gets content.
	write, content string
	// call is one of ckpt's MCP tools, called with args.
	call string
	args object
	// tool is one of the client's own, called with args.
	tool string
	// server is Claude Code's name for the MCP server, if not "ckpt", or the namespace of a tool of Codex's.
	server string
	// tokens is the context size to report, if not a small one.
	tokens int
	// stall leaves the request unanswered until the client goes away.
	stall bool
	// refuse answers with an error.
	refuse bool
	// limit answers that the usage limit is reached.
	limit bool
}

func (s step) usesTool() bool { return s.run != "" || s.write != "" || s.call != "" || s.tool != "" }

// purpose is why a client makes a request.
type purpose int

const (
	forTurn purpose = iota
	forSummary
	// forChore covers titles, suggestions and the like.
	forChore
	// forWriter is ckpt's own call.
	forWriter
	forSubagent
)

// A dialect is one vendor's API.
type dialect interface {
	purpose(r *http.Request, body gjson.Result) purpose
	// respond answers with a step. id differs for each request.
	respond(w http.ResponseWriter, body gjson.Result, why purpose, s step, id int)
}

// request is what the model received.
type request struct {
	purpose purpose
	// texts holds every string in the body, in order.
	texts []string
	body  gjson.Result
}

func (r request) String() string { return strings.Join(r.texts, "\n") }

// model is a scripted model on loopback. Each request of a turn takes the next step of its script.
type model struct {
	url     string
	dialect dialect

	mu     sync.Mutex
	script []step
	// written answers the writer.
	written  step
	requests []request
}

func newModel(t *testing.T, d dialect) *model {
	m := &model{dialect: d}
	server := httptest.NewServer(m)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || !gjson.ValidBytes(raw) {
		http.NotFound(w, r)
		return
	}
	body := gjson.ParseBytes(raw)
	why := m.dialect.purpose(r, body)
	asked := request{why, stringsIn(body), body}
	if strings.Contains(asked.String(), harness.Role) {
		asked.purpose = forWriter
	}
	if why == forTurn && strings.Contains(asked.String(), delegated) && !strings.Contains(asked.String(), delegating) {
		asked.purpose = forSubagent
	}
	next, id := m.take(asked)
	if next.refuse {
		http.Error(w, `{"error":{"code":400,"type":"invalid_request_error","message":"The model is not known."}}`, http.StatusBadRequest)
		return
	}
	if next.limit {
		w.Header().Set("X-Should-Retry", "false")
		kind := "rate_limit_error"
		if _, codex := m.dialect.(responsesAPI); codex {
			kind = "usage_limit_reached"
		}
		http.Error(w, `{"type":"error","error":{"type":"`+kind+`","message":"You have reached your usage limit."}}`, http.StatusTooManyRequests)
		return
	}
	if next.stall {
		<-r.Context().Done()
		return
	}
	if next.tokens == 0 {
		next.tokens = 20_000 + 100*id
	}
	m.dialect.respond(w, body, why, next, id)
}

func (m *model) take(r request) (next step, id int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r)
	switch {
	case r.purpose == forWriter:
		next = m.written
	case r.purpose != forTurn:
		next = step{say: summary}
	case len(m.script) == 0:
		next = step{say: "The script has run out."}
	default:
		next, m.script = m.script[0], m.script[1:]
	}
	return next, len(m.requests)
}

// play sets the script for a turn and adds a closing message if it has none. It returns that
// message, and how many requests came before the turn.
func (m *model) play(steps []step) (closing string, before int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = slices.Clone(steps)
	if len(steps) == 0 || steps[len(steps)-1].usesTool() {
		m.script = append(m.script, step{say: fmt.Sprintf("Reply number %d.", len(m.requests))})
	}
	return m.script[len(m.script)-1].say, len(m.requests)
}

// played reports whether every step has been asked for.
func (m *model) played() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.script) == 0
}

// received returns the requests with one purpose, leaving out the first so many of all requests.
func (m *model) received(why purpose, after int) []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.requests[after:]), func(r request) bool { return r.purpose != why })
}

func stringsIn(value gjson.Result) (texts []string) {
	switch value.Type {
	case gjson.String:
		return []string{value.Str}
	case gjson.JSON:
		for _, inner := range value.ForEach {
			texts = append(texts, stringsIn(inner)...)
		}
	}
	return texts
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// sendEvents writes server-sent events, each named after its "type" where it has one.
func sendEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func sendJSON(w http.ResponseWriter, value object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(value))
}
