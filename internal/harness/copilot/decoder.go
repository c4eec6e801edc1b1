package copilot

import (
	"cmp"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// memo is all that one line's meaning needs from the lines before it.
type memo struct {
	Dir   string    `json:"dir,omitempty"`
	Model record.ID `json:"model,omitempty"`
	// Answered says that the latest response called no tool, so that the turn ends with it.
	Answered bool   `json:"answered,omitempty"`
	Calls    []call `json:"calls,omitempty"`
	Jobs     []job  `json:"jobs,omitempty"`
	// Awaited is the call of the job whose id is session.Awaited.
	Awaited record.ID `json:"awaited,omitempty"`

	Unknowns record.Unknowns `json:"unknowns,omitempty"`
}

type decoder struct {
	memo
	source harness.Source
	// tasks is nil until the task list has been read.
	tasks []checkpoint.Task

	// The time of the line in hand, the subagent that wrote it, if one did, and where its events go.
	at       time.Time
	subagent string
	sink     func(session.Event)
}

// NewDecoder implements harness.Agent.
func (Agent) NewDecoder(source harness.Source, saved []byte) harness.Decoder {
	return &decoder{memo: record.Load[memo](saved), source: source}
}

func (d *decoder) Memo() []byte { return record.Save(d.memo) }

func (d *decoder) emit(event session.Event) {
	event.At, event.Subagent = d.at, d.subagent != ""
	d.sink(event)
}

func (d *decoder) Decode(line []byte, emit func(session.Event)) {
	row := record.Line(line)
	kind := row.Member("type").Text()
	// These are most of the bytes: copies of the system prompt, of the history, and of all that hooks were told.
	if record.StartsWithAny(kind, "hook.", "model.", "system.message") {
		return
	}
	var data record.Value
	d.at, d.subagent, d.sink = time.Time{}, "", emit
	for key, value := range row.Members() {
		switch key {
		case "data":
			data = value
		case "timestamp":
			d.at = value.Time()
		case "agentId":
			d.subagent = value.Text()
		}
	}
	switch family, _, _ := strings.Cut(kind, "."); {
	case d.work(kind, data), d.subagent != "", d.conversation(kind, data):
	case family == "session", family == "assistant", family == "skill", family == "permission":
	case record.CarriesMessage(row) || record.CarriesMessage(data):
		d.Unknowns.Report(kind, d.emit)
	}
}

// work decodes the records that count for a subagent too, and reports whether this is one.
func (d *decoder) work(kind string, data record.Value) bool {
	switch kind {
	case "session.usage_record":
		d.usage(data.Member("usage"))
	case "tool.execution_start", "tool.user_requested":
		d.called(data)
	case "tool.execution_complete":
		d.completed(data)
	case "system.notification":
		d.notified(data.Member("kind"))
	case "subagent.started", "subagent.completed", "subagent.failed":
		d.delegated(kind == "subagent.started", data)
	default:
		return false
	}
	return true
}

// conversation decodes the session's own records, and reports whether this is one.
func (d *decoder) conversation(kind string, data record.Value) bool {
	switch kind {
	case "session.start":
		d.Dir = strings.Clone(data.Get("context.cwd").Text())
		d.emit(session.Event{Kind: session.Setting, Dir: d.Dir, Branch: data.Get("context.branch").Text()})
	case "session.resume":
		d.endJobs()
		d.moved(data.Member("context"))
	case "session.context_changed":
		d.moved(data)
	case "session.info":
		d.forked(data)
	case "user.message":
		d.prompt(data)
	case "assistant.message":
		d.Answered = data.Get("toolRequests.0") == ""
		d.prose(data.Member("content").Text())
	case "session.task_complete":
		d.prose(data.Member("summary").Text())
	case "assistant.turn_end": // The client calls each request a turn.
		if d.Answered {
			d.endTurn(session.Succeeded)
		}
	case "abort":
		d.endTurn(session.Interrupted)
	case "session.error":
		d.endTurn(session.Failed)
	case "permission.completed":
		d.judged(data)
	case "session.compaction_complete":
		d.compacted(data)
	case "session.context_cleared":
		d.emit(session.Event{Kind: session.Compaction})
	default:
		return false
	}
	return true
}

func (d *decoder) moved(context record.Value) {
	d.Dir = cmp.Or(strings.Clone(context.Member("cwd").Text()), d.Dir)
	if branch := context.Member("branch").Text(); branch != "" {
		d.emit(session.Event{Kind: session.Setting, Branch: branch})
	}
}

// forked reads `Forked from "TITLE" (ID) as "TITLE" (ID).`, which alone names a fork's parent.
func (d *decoder) forked(data record.Value) {
	before, _, found := strings.Cut(data.Member("message").Text(), `) as "`)
	if found && data.Member("infoType").Text() == "fork" {
		d.emit(session.Event{Kind: session.Setting, Parent: before[strings.LastIndexByte(before, '(')+1:]})
	}
}

// prompt passes over a message that names another source, such as a skill or an agent.
func (d *decoder) prompt(data record.Value) {
	if source := data.Member("source").Text(); source != "" && source != "user" || data.Member("isAutopilotContinuation").True() {
		return
	}
	wrappers := []string{"system_reminder", "system_notification", "current_datetime"}
	if text := record.Typed([]string{data.Member("content").Text()}, wrappers); text != "" {
		d.emit(session.Event{Kind: session.Prompt, Text: text, Queued: data.Member("delivery").Text() == "steering"})
	}
}

func (d *decoder) prose(text string) {
	if text = strings.TrimSpace(text); text != "" {
		d.emit(session.Event{Kind: session.Prose, Text: text})
	}
}

func (d *decoder) endTurn(outcome session.Outcome) {
	d.Answered = false
	d.endJob(session.Awaited)
	d.emit(session.Event{Kind: session.TurnEnd, Outcome: outcome})
}

func (d *decoder) usage(usage record.Value) {
	event := session.Event{Kind: session.Usage, Spent: usage.Member("inputTokens").Int() + usage.Member("outputTokens").Int()}
	// The other requests, such as for a summary, have a context of their own.
	if usage.Member("interactionType").Text() == "conversation-agent" && d.subagent == "" {
		event.Tokens, event.Window = event.Spent, usage.Member("maxPromptTokens").Int()
		if model := record.Changed(&d.Model, usage.Member("model").Text()); model != "" {
			d.emit(session.Event{Kind: session.Setting, Model: model})
		}
	}
	if event.Spent > 0 {
		d.emit(event)
	}
}

func (d *decoder) compacted(data record.Value) {
	if outcome := data.Member("outcome").Text(); !data.Member("success").True() || outcome != "" && outcome != "applied" {
		return
	}
	parts := data.Member("systemTokens").Int() + data.Member("conversationTokens").Int() + data.Member("toolDefinitionsTokens").Int()
	d.emit(session.Event{Kind: session.Compaction, Tokens: cmp.Or(parts, data.Member("postCompactionTokens").Int())})
	if summary := strings.TrimSpace(data.Member("summaryContent").Text()); summary != "" {
		d.emit(session.Event{Kind: session.Summary, Text: summary})
	}
}
