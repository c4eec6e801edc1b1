package codex

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// memo is all that one line's meaning needs from the lines before it.
type memo struct {
	// Thread is the id in the file's own header. A later header opens a copy of the parent's history.
	Thread  string `json:"thread,omitempty"`
	Copying bool   `json:"copying,omitempty"`
	// Inherited is the ordinal below which a subagent's file repeats its parent's history.
	Inherited int       `json:"inherited,omitempty"`
	Cwd       string    `json:"cwd,omitempty"`
	Model     record.ID `json:"model,omitempty"`

	// Total and Context are the last token counts, which the client repeats.
	Total   int `json:"total,omitempty"`
	Context int `json:"context,omitempty"`

	// Itemised says that the client writes a typed item for every command and patch.
	Itemised bool   `json:"itemised,omitempty"`
	Calls    []call `json:"calls,omitempty"`
	// Reported lists the calls whose output has given their event, should a typed record follow.
	Reported []record.ID `json:"reported,omitempty"`

	// Running says that a turn has started, and Asked that it has had its prompt.
	Running bool `json:"running,omitempty"`
	Asked   bool `json:"asked,omitempty"`
	// Sent has a character for each of the user's latest messages: 'p' if it opened a turn as a Prompt.
	// A goal that did so is no message to the client, and has 'g'.
	Sent string `json:"sent,omitempty"`
	Said said   `json:"said,omitzero"`
	// Evented says that the file has events for its messages. Until then its response items stand in for them.
	Evented bool `json:"evented,omitempty"`
	// Proposal is a plan that waits for the user's approval.
	Proposal string `json:"proposal,omitempty"`

	// Goal is the objective last set with /goal, and Owed says that no turn has ended since.
	Goal record.ID `json:"goal,omitempty"`
	Owed bool      `json:"owed,omitempty"`

	// Agents lists the subagents that are running.
	Agents []string `json:"agents,omitempty"`

	Unknowns record.Unknowns `json:"unknowns,omitempty"`
}

type decoder struct {
	memo
	record.Spawns
	subagent bool

	// The line in hand, and where its events go.
	row  record.Value
	sink func(session.Event)
}

// NewDecoder implements harness.Agent.
func (Agent) NewDecoder(source harness.Source, saved []byte) harness.Decoder {
	return &decoder{memo: record.Load[memo](saved), subagent: source.Subagent}
}

func (d *decoder) Memo() []byte { return record.Save(d.memo) }

func (d *decoder) Decode(line []byte, emit func(session.Event)) {
	row := record.Line(line)
	d.row, d.sink = row, emit
	if d.inherits(row) {
		return
	}
	kind, payload := row.Member("type").Text(), row.Get("payload")
	if payload == "" {
		d.bare(kind, row)
		return
	}
	switch kind {
	case "event_msg":
		d.event(payload)
	case "response_item":
		if !d.Evented && payload.Member("type").Text() == "message" {
			d.plainMessage(payload, true)
		}
		d.responseItem(payload)
	case "session_meta":
		d.header(payload)
	case "turn_context":
		d.turnContext(payload)
	case "compacted":
		d.Context = 0
		d.emit(session.Event{Kind: session.Compaction})
		d.summary(payload.Member("message").Text())
	case "world_state", "inter_agent_communication":
	default:
		if record.CarriesMessage(payload) {
			d.Unknowns.Report(kind, d.emit)
		}
	}
}

func (d *decoder) emit(event session.Event) {
	event.At, event.Subagent = d.row.Member("timestamp").Time(), d.subagent
	d.sink(event)
}

// inherits reports whether a line of a subagent's file repeats its parent's history. Without
// ordinals, that ends at the first turn younger than the thread: both ids start with their time.
func (d *decoder) inherits(row record.Value) bool {
	if d.Inherited > 0 {
		ordinal := row.Member("ordinal")
		return ordinal != "" && ordinal.Int() < d.Inherited
	}
	if d.Copying {
		d.Copying = row.Get("payload.turn_id").Text() < d.Thread
	}
	return d.Copying
}

// bare decodes a line of the oldest rollouts: a response item with no envelope and no event beside it.
func (d *decoder) bare(kind string, row record.Value) {
	switch kind {
	case "":
		if isBareHeader(row) {
			d.header(row)
		}
	case "message":
		d.plainMessage(row, false)
	case "function_call", "function_call_output", "local_shell_call", "reasoning":
		d.responseItem(row)
	default:
		// An envelope that was cut short has no payload either.
		if record.CarriesMessage(row) && json.Valid([]byte(row)) {
			d.Unknowns.Report(kind, d.emit)
		}
	}
}

func (d *decoder) header(meta record.Value) {
	if d.Thread != "" {
		d.Copying = d.subagent && d.Inherited == 0
		return
	}
	d.Thread = strings.Clone(meta.Member("id").Text())
	d.Inherited = meta.Member("subagent_history_start_ordinal").Int()
	d.Cwd = strings.Clone(meta.Member("cwd").Text())
	d.emit(session.Event{
		Kind:     session.Setting,
		Dir:      d.Cwd,
		Branch:   meta.Member("git").Member("branch").Text(),
		Parent:   meta.Member("forked_from_id").Text(),
		Headless: meta.Member("source").Text() == "exec" || meta.Member("originator").Text() == "codex_exec",
	})
}

func (d *decoder) turnContext(context record.Value) {
	d.Cwd = strings.Clone(cmp.Or(context.Member("cwd").Text(), d.Cwd))
	if model := record.Changed(&d.Model, context.Member("model").Text()); model != "" {
		d.emit(session.Event{Kind: session.Setting, Model: model})
	}
}

func (d *decoder) event(event record.Value) {
	kind := event.Member("type").Text()
	d.Evented = d.Evented || slices.Contains([]string{"task_started", "turn_started", "item_completed", "user_message", "agent_message"}, kind)
	switch kind {
	case "token_count":
		d.usage(event.Get("info"))
	case "item_completed":
		d.item(event.Get("item"))
	case "user_message":
		d.userMessage([]string{event.Member("message").Text()}, false)
	case "agent_message":
		d.agentMessage(event.Member("message").Text(), false)
	case "exec_command_end":
		d.commandEnded(event.Member("call_id").Text(), event)
	case "patch_apply_end":
		d.patchEnded(event.Member("call_id").Text(), event)
	case "mcp_tool_call_end":
		result := event.Member("result").Member("Ok")
		d.toolEnded(event.Member("call_id").Text(), event.Member("invocation"), result, event.Get("result.Err"), result.Present() && !result.Member("isError").True())
	case "thread_goal_updated":
		d.goal(event.Member("goal"))
	case "thread_goal_cleared":
		d.Goal = 0
	case "sub_agent_activity":
		d.agentActivity(event)
	case "collab_agent_spawn_end":
		d.Spawn(event.Member("new_thread_id").Text())
		d.startAgent(event.Member("new_thread_id").Text(), event.Member("prompt").Text())
	case "collab_agent_interaction_end":
		d.startAgent(event.Member("receiver_thread_id").Text(), event.Member("prompt").Text())
	case "collab_waiting_end":
		d.agentStatuses(event.Member("statuses"))
	case "collab_close_end":
		d.endAgent(event.Member("receiver_thread_id").Text())
	case "task_started", "turn_started":
		d.Running, d.Asked = true, false
	case "task_complete", "turn_complete":
		if event.Member("error").Present() {
			d.endTurn(session.Failed)
		} else {
			d.endTurn(session.Succeeded)
		}
	case "turn_aborted":
		d.endTurn(session.Interrupted)
	case "thread_rolled_back":
		d.rollBack(event.Member("num_turns").Int())
	}
}

func (d *decoder) item(item record.Value) {
	switch item.Member("type").Text() {
	case "UserMessage":
		d.Itemised = true
		d.userMessage(item.Member("content").Parts(), true)
	case "AgentMessage":
		d.Itemised = true
		d.agentMessage(item.Member("content").Texts(), true)
	case "CommandExecution":
		d.Itemised = true
		d.commandEnded(item.Member("id").Text(), item)
	case "FileChange":
		d.Itemised = true
		d.patchEnded(item.Member("id").Text(), item)
	case "McpToolCall":
		result := item.Member("result")
		d.toolEnded(item.Member("id").Text(), item, result, item.Get("error.message"), item.Member("status").Text() == "completed" && !result.Member("isError").True())
	// Releases that itemise nothing else write the rest.
	case "Plan":
		d.propose(item.Member("text").Text())
	case "SubAgentActivity":
		d.agentActivity(item)
	case "CollabAgentToolCall":
		for thread := range item.Member("receiver_thread_ids").Elements() {
			d.Spawn(thread.Text())
		}
		d.agentStatuses(item.Member("agents_states"))
	}
}

// usage counts a response once. The cumulative total tells a new count from a repeat, but is not
// itself used: it starts again, or does not, after a resume or a fork.
func (d *decoder) usage(info record.Value) {
	var total, context, window int
	for key, value := range info.Members() {
		switch key {
		case "total_token_usage":
			total = value.Member("total_tokens").Int()
		case "last_token_usage":
			context = value.Member("total_tokens").Int()
		case "model_context_window":
			window = value.Int()
		}
	}
	if context == 0 || total == d.Total && context == d.Context {
		return
	}
	event := session.Event{Kind: session.Usage, Tokens: context, Window: window}
	if total != d.Total {
		event.Spent = context
	}
	d.Total, d.Context = total, context
	d.emit(event)
}
