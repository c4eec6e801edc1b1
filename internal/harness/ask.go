package harness

// Asker is an Agent whose client can put one question to its model, on the user's own login.
type Asker interface {
	// Call says how to run the client with no tools, hooks or MCP servers.
	Call(Question) (Call, error)
	// Answer reads what the client printed. It gives the Tokens even with an error, where they are known.
	Answer(output string) (Answer, error)
	// EndpointVariables names the environment variables that decide where the client sends its requests, and who pays.
	EndpointVariables() []string
}

// Role takes the place of a client's system prompt, which is many times the size of a question.
const Role = "You write handoff notes for coding agents. You have no tools. Answer in plain Markdown."

// Question is a prompt about one of the client's sessions.
type Question struct {
	Prompt string
	// Model is the user's choice, and SessionModel the session's. Either may be empty.
	Model, SessionModel string
	Transcript          string
	// Dir is the empty folder in which the client will run.
	Dir    string
	Getenv Getenv
}

// Call is one run of a program.
type Call struct {
	Args  []string
	Input string
	// Env is added to the environment, from which the variables in Unset are taken out.
	Env, Unset []string
	// Files are put into the folder first, by slash-separated name.
	Files map[string]string
	// Traces, if set, lists what calls from this folder have left in the client's own.
	Traces func() []string
}

// Answer is a model's reply, and the tokens that went in and out, or 0 if they are not known.
type Answer struct {
	Text   string
	Tokens int
}
