package checkpoint

import (
	"hash/crc32"
	"strings"
)

// Section is a heading of the brief.
type Section string

// The sections of a brief.
const (
	Goal      Section = "goal"
	Rules     Section = "rules"
	Decisions Section = "decisions"
	Done      Section = "done"
	Failing   Section = "failing"
	Next      Section = "next"
	Files     Section = "files"
	// Conversation holds excerpts of messages, which claim nothing but that they were said.
	Conversation Section = "conversation"
)

// Sections lists the sections in the order in which they are shown.
func Sections() []Section {
	return []Section{Goal, Rules, Decisions, Done, Failing, Next, Files, Conversation}
}

// Origin says whose words an item holds. Only the user's are restored as a rule.
type Origin string

// The origins of an item.
const (
	FromUser   Origin = "user"
	FromAgent  Origin = "agent"
	FromTool   Origin = "tool"
	FromFile   Origin = "file"
	FromImport Origin = "import"
)

// Layer says how hard an item resists compression.
type Layer string

// The layers, from the one that is never lost to the one that is never stored.
const (
	Critical  Layer = "critical"
	Important Layer = "important"
	Useful    Layer = "useful"
	Ephemeral Layer = "ephemeral"
)

// Layers lists the layers in that order.
func Layers() []Layer { return []Layer{Critical, Important, Useful, Ephemeral} }

// SourceSave is the Source of an item that was given to an explicit save.
const SourceSave = "save"

// ReasonImported is the Reason of an item that was imported from a file.
const ReasonImported = "imported"

// Kind says what an item was made of. What was written down on purpose has none.
type Kind string

// The kinds of message.
const (
	KindPrompt Kind = "prompt"
	// KindRelayed is a prompt that came through a channel, and KindRemark what the user wrote in reply to a tool call.
	KindRelayed Kind = "relayed"
	KindRemark  Kind = "remark"
	KindAnswer  Kind = "answer"
	KindReply   Kind = "reply"
	KindPlan    Kind = "plan"
	KindSummary Kind = "summary"
	// KindNote is something written down, and KindTasks a task list, that may no longer hold.
	KindNote  Kind = "note"
	KindTasks Kind = "tasks"
	// KindHandoff is a line of the writer's.
	KindHandoff Kind = "written"
)

// The kinds of line that events give.
const (
	KindTurn    Kind = "turn"
	KindJob     Kind = "job"
	KindGit     Kind = "git"
	KindBranch  Kind = "branch"
	KindCommit  Kind = "commit"
	KindPush    Kind = "push"
	KindCheck   Kind = "check"
	KindFailure Kind = "failure"
	KindTask    Kind = "task"
	KindFile    Kind = "file"
	// KindReturn tells of a rewind or an undo of files.
	KindReturn Kind = "return"
)

// ByUser reports whether a message of this kind stands on the user's side of the conversation.
func (k Kind) ByUser() bool {
	return k == KindPrompt || k == KindRelayed || k == KindRemark || k == KindAnswer
}

// Item is one bullet of a brief.
type Item struct {
	Section Section `json:"section"`
	Kind    Kind    `json:"kind,omitempty"`
	Text    string  `json:"text"`
	Origin  Origin  `json:"origin"`
	Layer   Layer   `json:"layer,omitempty"`
	// Score ranks the item; higher is better.
	Score float32 `json:"score,omitempty"`
	// Source names where the text was found, such as "prompt 3" or "THOUGHTS.md".
	Source string `json:"source,omitempty"`
	// Reason says why the item has this section and layer.
	Reason string `json:"reason,omitempty"`
	// Explicit marks what someone wrote down on purpose. It is never cut to fit a checkpoint.
	Explicit bool `json:"stated,omitempty"`
	// Pinned items are in every brief, even past its budget.
	Pinned bool `json:"pinned,omitempty"`
	// External marks what the session's transcript does not hold: it was saved, read or inherited.
	External bool `json:"carried,omitempty"`
	// Inherited marks what came from the checkpoint that the session continues.
	Inherited bool `json:"inherited,omitempty"`
	// Provenance is set if the item was inherited, or given to a save.
	Provenance Provenance `json:"giver,omitempty"`
	// Field is the field of an imported file that the item exports back to.
	Field string `json:"field,omitempty"`
	// Key is a hash of the command or file that the item tells of, by which a later session finds it outdated.
	Key uint32 `json:"key,omitempty"`
	// Order is a message's place in the conversation. Where a number is missing, so is a message.
	Order int `json:"order,omitempty"`
	// Turn is the turn of a message, or of the writer's lines.
	Turn int `json:"turn,omitempty"`
	// Spans are the sentences of a message, of which a brief may show only some.
	Spans []Span `json:"spans,omitempty"`
}

// ID names the item by its wording, so that a forgotten line stays forgotten after a refold.
func (i Item) ID() string { return LineID(i.Text) }

// DeletedMark follows the name in the line of a file that was deleted.
const DeletedMark = " (deleted)"

// KeyOf returns the Key of an item that tells of a command or a file.
func KeyOf(subject string) uint32 { return crc32.ChecksumIEEE([]byte(subject)) }

// Plain is a text without the letter case and spacing by which repeats of it may differ.
func Plain(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// LineID names a text regardless of its letter case and spacing.
func LineID(text string) string { return "l-" + shortID(Plain(text)) }

// IsLineID reports whether id has the form that LineID gives.
func IsLineID(id string) bool { return strings.HasPrefix(id, "l-") && len(id) == len(LineID("")) }
