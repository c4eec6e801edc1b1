package codex

import (
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// wrappers are the elements that the client and its apps add to the user's side.
var wrappers = []string{
	"environment_context", "user_instructions", "INSTRUCTIONS", "skill", "user_shell_command", "hook_prompt",
	"turn_aborted", "subagent_notification", "user_action", "image", "heartbeat", "system_instruction", "system-instruction",
	"goal_context", "codex_internal_context", "in-app-browser-context", "recommended_plugins",
}

// said is the latest message, which some releases write both as an event and as an item.
type said struct {
	Text   record.ID `json:"text"`
	AsItem bool      `json:"as_item,omitempty"`
}

// repeats reports whether the text is the other form of the message before it.
func (d *decoder) repeats(text string, asItem bool) bool {
	previous := d.Said
	d.Said = said{Text: record.Hash(text), AsItem: asItem}
	if previous.Text == d.Said.Text && previous.AsItem != asItem {
		d.Said = said{}
		return true
	}
	return false
}

func (d *decoder) userMessage(parts []string, asItem bool) {
	text := typed(parts)
	if d.repeats(text, asItem) {
		return
	}
	request, plan := d.splitPlan(text)
	mark := "-"
	if objective, isGoal := strings.CutPrefix(request, "/goal "); isGoal && record.Changed(&d.Goal, strings.TrimSpace(objective)) == "" ||
		d.Owed && record.Hash(request) == d.Goal {
		request = "" // The goal's own record has given it.
	}
	if request != "" {
		queued := d.Running && d.Asked
		d.emit(session.Event{Kind: session.Prompt, Text: request, Queued: queued})
		if d.Asked = true; !queued {
			mark = "p"
		}
	}
	d.noteSent(mark)
	if plan != "" {
		d.emit(session.Event{Kind: session.Plan, Text: plan})
	}
}

func (d *decoder) noteSent(mark string) {
	const maxSent = 256
	d.Sent = d.Sent[max(len(d.Sent)-maxSent, 0):] + mark
}

// goal reports an objective set with /goal. The client repeats it whenever its use of tokens changes.
func (d *decoder) goal(goal record.Value) {
	objective := strings.TrimSpace(goal.Member("objective").Text())
	if status := goal.Member("status").Text(); status != "active" && status != "" {
		return
	}
	if record.Changed(&d.Goal, objective) == "" || d.Said.Text == d.Goal {
		return
	}
	queued := d.Running && d.Asked
	d.emit(session.Event{Kind: session.Prompt, Text: objective, Queued: queued})
	if d.Owed = true; !queued {
		d.noteSent("g")
	}
}

// summary reports a compaction that the client made itself. The server's is encrypted, and has no message.
func (d *decoder) summary(message string) {
	if strings.HasPrefix(message, "Another language model ") {
		_, message, _ = strings.Cut(message, "\n")
	}
	if message = strings.TrimSpace(message); message != "" && message != "(no summary available)" {
		d.emit(session.Event{Kind: session.Summary, Text: message})
	}
}

// typed returns what the user typed.
func typed(parts []string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool {
		return record.StartsWithAny(part, "# AGENTS.md instructions", "Another language model started to solve this problem")
	})
	for i, part := range parts {
		parts[i] = withoutSkillLink(withoutContext(part))
	}
	if text := record.Typed(parts, wrappers); !record.IsLocalCommand(text) {
		return text
	}
	return ""
}

// withoutContext drops what the editor and desktop apps put above a request, under headings such as
// "# Files mentioned by the user:". The shorter heading may be the user's own, so it counts only below one of those.
func withoutContext(text string) string {
	if !strings.Contains(text, "## My request") {
		return text
	}
	if _, request, found := strings.Cut("\n"+text, "\n## My request for Codex:"); found {
		return request
	}
	context, request, found := strings.Cut("\n"+text, "\n## My request:")
	first, _, _ := strings.Cut(strings.TrimSpace(context), "\n")
	if first = strings.TrimSpace(first); found && (first == "" || first[0] == '<' || first[0] == '#' && strings.HasSuffix(first, ":")) {
		return request
	}
	return text
}

// withoutSkillLink turns the apps' "[$name](path) request" into the "$name request" that the user typed.
func withoutSkillLink(text string) string {
	rest, linked := strings.CutPrefix(strings.TrimSpace(text), "[$")
	name, rest, _ := strings.Cut(rest, "](")
	if _, request, closed := strings.Cut(rest, ")"); linked && closed && !strings.ContainsAny(name, " \n") {
		return "$" + name + request
	}
	return text
}

// splitPlan recognises the prompts that the clients send when the user approves a plan.
func (d *decoder) splitPlan(text string) (request, plan string) {
	const approval = "Implement the plan."
	proposal := d.Proposal
	d.Proposal = ""
	if text == approval {
		return text, proposal
	}
	if plan, found := strings.CutPrefix(text, "PLEASE IMPLEMENT THIS PLAN:"); found {
		return approval, strings.TrimSpace(plan)
	}
	return text, ""
}

// propose holds a plan until the user's next message. Until then it is only something that the agent said.
func (d *decoder) propose(plan string) {
	if plan = strings.TrimSpace(plan); plan != "" {
		d.Proposal = strings.Clone(plan)
		d.emit(session.Event{Kind: session.Prose, Text: plan})
	}
}

// mailContent returns what one agent wrote to another, which some releases record as the words of the one that got it.
func mailContent(text string) record.Value {
	if mail := record.Value(text); strings.HasPrefix(text, `{"author":`) && mail.Member("recipient").Present() {
		return mail.Member("content")
	}
	return ""
}

func (d *decoder) agentMessage(text string, asItem bool) {
	text = strings.TrimSpace(record.WithoutElements(text, []string{"proposed_plan", "oai-mem-citation"}))
	if text != "" && !mailContent(text).Present() && !d.repeats(text, asItem) {
		d.emit(session.Event{Kind: session.Prose, Text: text})
	}
}

func (d *decoder) plainMessage(message record.Value, asItem bool) {
	content := message.Member("content")
	switch message.Member("role").Text() {
	case "assistant":
		d.agentMessage(content.Texts(), asItem)
	case "user":
		if dir := record.Inner(record.Inner(content.Texts(), "environment_context"), "cwd"); dir != "" && d.Cwd == "" {
			d.Cwd = strings.Clone(dir)
			d.emit(session.Event{Kind: session.Setting, Dir: dir})
		}
		d.userMessage(content.Parts(), asItem)
	}
}

func (d *decoder) endTurn(outcome session.Outcome) {
	// A compaction or a command of the user's own is a turn to the client, but not to the session.
	if d.Asked || d.Owed || !d.Running {
		d.giveUpOnRunning()
		d.emit(session.Event{Kind: session.TurnEnd, Outcome: outcome})
	}
	d.Running, d.Asked, d.Owed = false, false, false
}

// rollBack undoes the user's last messages, of which a Rewind counts only those that opened a turn.
func (d *decoder) rollBack(messages int) {
	kept := len(d.Sent)
	for ; kept > 0 && messages > 0; kept-- {
		if d.Sent[kept-1] != 'g' {
			messages--
		}
	}
	if turns := len(d.Sent) - kept - strings.Count(d.Sent[kept:], "-"); turns > 0 {
		d.emit(session.Event{Kind: session.Rewind, Turns: turns})
	}
	d.Sent, d.Proposal = d.Sent[:kept], ""
}
