package harness

// Moment is the point in a session at which a hook runs.
type Moment uint8

// The moments. ckpt has nothing to do at Other.
const (
	Other Moment = iota
	Start
	// BeforeRequest is a prompt or a tool result on its way to the model. It is the chance to
	// restore in a client that announces no compaction, or ignores context given at a Start.
	BeforeRequest
	BeforeCommand
	BeforeCompact
	TurnEnd
	End
	// SubagentStart is the start of a subagent's context: its first, or the one after a compaction.
	SubagentStart
)

// Cause says why a session started or ended.
type Cause string

// The causes. An End has Clear, Resume or none.
const (
	Startup Cause = "startup"
	Resume  Cause = "resume"
	Clear   Cause = "clear"
	Compact Cause = "compact"
	Fork    Cause = "fork"
)

// Signal is a hook payload in no agent's own terms.
type Signal struct {
	// Event is the client's name for the hook.
	Event   string
	Moment  Moment
	Cause   Cause
	Session string
	// Transcript is the session's own transcript, or empty if the payload does not name it.
	Transcript string
	// Dir is the folder that the session was started in, and Cwd the one that it is in now.
	Dir, Cwd string
	// Subagent marks a hook that ran inside a subagent of Session.
	Subagent bool
	// PID is the client's process, or 0 where that cannot be known.
	PID      int
	Headless bool
	Model    string
	Window   int

	// Command is the shell command that is about to run.
	Command string
	// PowerShell says that Command is known to be for that shell.
	PowerShell bool
	// LastMessage is the agent's closing message, which may not be in the transcript yet.
	LastMessage string
	// Unfinished marks a TurnEnd that was an interrupt or an API error.
	Unfinished bool

	// Permit marks a question whether one of the UnattendedTools may run. Encode then says yes.
	Permit bool

	// CanInject says that Reply.Context would reach the model, and CanNotify that Reply.Notice
	// would reach the user and not the model.
	CanInject, CanNotify bool
}

// Reply is ckpt's answer to a Signal.
type Reply struct {
	Context string
	Notice  string
}

// MaxContextBytes is the longest Reply.Context that every client passes on whole.
const MaxContextBytes = 10_000
