// Package harness is the contract between ckpt and a coding agent. All that is particular to one
// agent lives in one package below this one.
package harness

import (
	"time"

	"ckpt/internal/session"
)

// Getenv looks up an environment variable.
type Getenv func(string) string

// Agent speaks one client's hook and transcript formats.
type Agent interface {
	// Name is the value of --agent.
	Name() string
	// SessionVariable is the environment variable that names the current session in the agent's own shell.
	SessionVariable() string
	// Traits returns the same facts at every call.
	Traits() Traits
	// Signal decodes a hook payload. One that is not this client's is a Signal of the Other moment.
	Signal(payload []byte, getenv Getenv) (Signal, error)
	// Encode returns what the hook prints, which is nothing unless the client accepts a reply.
	Encode(Signal, Reply) []byte
	// CompactsAt returns the context size at which the client compacts by itself, or 0 if unknown.
	// window is the size that the client reported, or 0.
	CompactsAt(model string, window int, headless bool, limits Limits) int

	// Recognises reports whether a line near the start of a transcript is in the client's format.
	Recognises(line []byte) bool
	// TimeOf returns the time of a transcript line, or the zero time.
	TimeOf(line []byte) time.Time
	// Sources lists the files that hold the session whose transcript was last seen at path: its own
	// in reading order, and then its subagents'. It is empty while the transcript does not exist.
	Sources(path string) ([]Source, error)
	// NewDecoder returns a decoder for one source that goes on from memo, which is nil at its start.
	NewDecoder(source Source, memo []byte) Decoder
	// SessionsOf returns the ids that a transcript's name and first lines give to its session, the likeliest first.
	SessionsOf(path string) []string
	// History lists the transcripts of the client's past sessions.
	History(getenv Getenv) ([]Recorded, error)
}

// Traits are the plain facts about a client. What does not apply to it is zero.
type Traits struct {
	// Title is the client's name in a sentence.
	Title string
	// Folder is the name of the folder that holds the client's own files, which are no part of the work.
	Folder string
	// Transcripts is where a person usually finds its transcripts.
	Transcripts string
	// ProjectVariable is the environment variable that names the project to hooks and MCP servers.
	ProjectVariable string
	// SessionKeys are the keys of an MCP call's _meta that may name its session, the best first.
	SessionKeys []string
	// MCPName is what the client calls itself when it greets an MCP server.
	MCPName string
	// ReplyTokensVariable is the environment variable by which a user changes how long a tool's reply may be.
	ReplyTokensVariable string
	// ReplyBytes is the longest reply that the client gives to its model whole, if that is less than in most.
	ReplyBytes int
	// ObjectsOnly says that the client refuses a tool's reply that is JSON but no object.
	ObjectsOnly bool
	// AddsUnasked says that the client runs any tool that is described as only adding, without asking.
	AddsUnasked bool
	// Sandboxed says that the client keeps its agent's shell out of the store.
	Sandboxed bool
	// Erases says that a rewind deletes from the transcript, so that what it has lost no longer holds.
	Erases bool
	// FolderOption, in a client that can run itself and its hooks in a sandbox, lets them write one more folder.
	FolderOption string
	// SkillPrefix is what a person types before the name of a skill.
	SkillPrefix string
}

// Source is one file of a session.
type Source struct {
	// Key identifies the source even after it is moved or compressed.
	Key  string
	Path string
	// End is the offset at which a rewind or fork left the source, or 0 to read it all.
	End      int64
	Subagent bool
	// Updated is when a source in a Database last changed, and Journal a file that changes with it.
	Updated time.Time
	Journal string
}

// Recorded is a past session.
type Recorded struct {
	Session, Path string
}

// Decoder turns transcript lines into events.
type Decoder interface {
	// Decode emits the events of one whole line, which is valid only during the call. It marks
	// those of a subagent, and leaves it to the caller which of them count.
	Decode(line []byte, emit func(session.Event))
	// Memo returns the bounded JSON that a later decoder needs to go on from here.
	Memo() []byte
}

// Spawner is a Decoder of a format in which only the transcript names its subagents' files.
type Spawner interface {
	// Spawned returns the keys of the subagents that were named since the last call.
	Spawned() []string
}

// Delegator is an Agent whose decoders are Spawners.
type Delegator interface {
	// Subagent finds the source with the given key, for the session whose transcript is at path.
	Subagent(path, key string) (Source, bool)
}

// Claimer is an Agent whose client runs the plugin's hooks, as Claude Code does.
type Claimer interface {
	// Claims reports whether the client sent a hook payload.
	Claims(payload []byte) bool
}
