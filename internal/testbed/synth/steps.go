package synth

import "ckpt/internal/checkpoint"

// Step is one thing that happens in a session. It changes nothing but the transcript.
type Step func(*Session)

// Prompt is the user starting a turn.
func Prompt(text string) Step { return func(s *Session) { s.dialect.prompt(text) } }

// Queued is a message that the user sends in mid-turn. Gemini CLI holds it until the turn ends, so there it is a Prompt.
func Queued(text string) Step { return func(s *Session) { s.dialect.queue(text) } }

// Say is the agent writing to the user.
func Say(text string) Step { return func(s *Session) { s.dialect.say(text) } }

// Ask is the agent asking a question with its tool for that, and the user answering.
func Ask(question, answer string) Step { return func(s *Session) { s.dialect.ask(question, answer) } }

// Edit is the agent changing a file. A relative path is taken from the session's Dir.
func Edit(path string) Step { return func(s *Session) { s.dialect.edit(s.absolute(path)) } }

// Run is the agent running a shell command.
func Run(command, output string, exitCode int) Step {
	return func(s *Session) { s.dialect.run(command, output, exitCode) }
}

// Read is a tool result that tells ckpt nothing, as the bulk of a real transcript does.
func Read(path, content string) Step {
	return func(s *Session) { s.dialect.read(s.absolute(path), content) }
}

// Tasks is the agent replacing its task list.
func Tasks(tasks ...checkpoint.Task) Step { return func(s *Session) { s.dialect.tasks(tasks) } }

// Usage is a response that brings the context to this size, which later responses keep.
func Usage(tokens int) Step {
	return func(s *Session) {
		s.tokens = tokens
		s.dialect.usage()
	}
}

// Injected is context that a hook gave to the model, as the client records it.
func Injected(text string) Step { return func(s *Session) { s.dialect.inject(text) } }

// Compact is the client shrinking its context to this size. Gemini CLI reports that with the next response.
func Compact(tokens int) Step {
	return func(s *Session) {
		s.tokens = tokens
		s.dialect.compact()
	}
}

// EndTurn is the agent finishing. Gemini CLI writes nothing for it.
func EndTurn() Step { return func(s *Session) { s.dialect.endTurn(false) } }

// Interrupt is the user stopping the agent.
func Interrupt() Step { return func(s *Session) { s.dialect.endTurn(true) } }

// Rewind is the user discarding their last turns. In Claude Code it shows with the next Prompt.
// Codex's is the form that stays in one file.
func Rewind(turns int) Step { return func(s *Session) { s.dialect.rewind(turns) } }
