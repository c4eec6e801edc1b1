package harness

// Gauge is what a client tells the command that draws its status bar. What it leaves out is zero.
type Gauge struct {
	Session string
	// Dir is the folder that the session was started in.
	Dir string
	// Tokens is the size of the context, and CompactsAt the size at which the client compacts it.
	Tokens, CompactsAt int
}

// Gauger is an Agent whose client runs a command to draw its status bar.
type Gauger interface {
	// Gauge decodes what the client gives to that command.
	Gauge(payload []byte, getenv Getenv) Gauge
}
