// Package session folds the events of any agent's transcript into bounded state. It does no I/O.
//
// State.Apply keeps the conversation as Messages, and what events show as Files, Failures, Jobs and
// tasks. State.Rank scores the sentences and files for a brief.
package session

import (
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
)

// Kind says what happened, and so which fields of an Event are set.
type Kind uint8

// The kinds of event.
const (
	// Setting sets Dir, Branch, Model, Parent and Headless; an empty field keeps its value.
	Setting Kind = iota + 1
	// Prompt is Text that the user typed, without the client's wrappers. A slash command that
	// starts work arrives as "/name arguments", without its body. Queued marks one sent mid-turn, and
	// Relayed one that came through a channel. What the client marks as pasted is between PasteStart and PasteEnd.
	Prompt
	// Answer is the user's choice, Text, in reply to the agent's question, Subject.
	Answer
	// Rejection is the user refusing the tool call described by Subject; Text is their reason, if any.
	Rejection
	// Prose is Text that the agent wrote to the user.
	Prose
	// Plan is a plan in Markdown, Text, that the user approved.
	Plan
	// TaskList replaces the agent's task list with Tasks.
	TaskList
	// TaskChange adds Tasks or updates them by id; an empty title or status keeps its value.
	TaskChange
	// Edit is a successful change to the file Subject. Deleted marks its removal.
	Edit
	// Command is the finished shell command Subject, with its Outcome and its output in Text.
	Command
	// Usage reports Tokens in the context (0: unchanged), the tokens Spent since the last Usage,
	// and the Window that the client reports (0: unknown).
	Usage
	// Compaction is the client shrinking its context to Tokens (0: unknown).
	Compaction
	// TurnEnd closes the turn; Outcome is Interrupted or Failed if the agent did not finish.
	// Some formats never send it, so the next Prompt closes a turn too.
	TurnEnd
	// Rewind discards the last Turns prompts that were not Queued, and all that followed them.
	Rewind
	// Noted adds Items and Tasks that were written down on purpose: in a project file, a save
	// or an import. Retracted lists the ids of items that their file no longer holds.
	Noted
	// Inherited adds the Items and Tasks of the checkpoint that this session continues.
	Inherited
	// Unknown is a transcript record of the unrecognised type Subject.
	Unknown
	// Summary is the Text in which the client summed up the conversation for a compaction.
	Summary
	// JobStart is work that goes on after its tool call has returned: the command Subject or, with
	// Delegated, a subagent's task. Job is the id by which the agent can ask after it.
	JobStart
	// JobEnd says that the Job is over. A command's result comes as a Command.
	JobEnd
	// Condensed gives the Items that the writer made of the session Through a mark.
	Condensed
	// ToolCall is the agent calling any tool, which shows that the message before it did not close the turn.
	ToolCall
	// ToolError is the Text with which the MCP or web tool Subject failed. Only search uses it.
	ToolError
)

// The lines around the part of a prompt that the client knows to have been pasted.
const (
	PasteStart = prose.PasteStart
	PasteEnd   = prose.PasteEnd
)

// Outcome is how a command or a turn ended.
type Outcome uint8

// The outcomes. A transcript that does not say leaves Unreported.
const (
	Unreported Outcome = iota
	Succeeded
	Failed
	Interrupted
)

// Event is one thing that happened in a session, in no agent's own terms.
// Its strings may share memory with a transcript line: clone what is kept.
type Event struct {
	Kind    Kind
	At      time.Time
	Subject string
	Text    string
	Outcome Outcome

	Job string
	// Note is what a Prompt told one of ckpt's skills to keep. It is no part of the conversation.
	Note string

	Queued, Relayed    bool
	Deleted, Delegated bool
	// Subagent marks the work of a subagent, of which only Edit, Command and Usage count.
	Subagent bool

	Tokens, Spent, Window int
	Turns                 int

	Dir, Branch, Model string
	// Parent is the id of the session that this one was forked or resumed from.
	Parent   string
	Headless bool

	Items     []checkpoint.Item
	Tasks     []checkpoint.Task
	Through   Mark
	Retracted []string
	// Phases names the phases of a tracker that a Noted event completed. Its Tasks are only the
	// rows that changed, so they cannot tell.
	Phases []string
}
