package record

import "strings"

// IsLocalName reports whether a slash command is one that the clients answer by themselves, and that never asks for work.
func IsLocalName(command string) bool {
	switch command {
	case "/compact", "/compress", "/clear", "/new", "/exit", "/quit", "/resume", "/rewind", "/model", "/effort", "/fast", "/context", "/cost", "/usage",
		"/status", "/stats", "/help", "/config", "/settings", "/permissions", "/approvals", "/login", "/logout", "/auth", "/mcp", "/hooks", "/plugin",
		"/reload-plugins", "/theme", "/export", "/copy", "/rename", "/tools", "/about":
		return true
	}
	return false
}

// IsLocalCommand reports whether typed text is such a command. With more words it may be a request
// that starts with a path, as "/status returns 500" does, unless they are advice for a compaction.
func IsLocalCommand(text string) bool {
	name, arguments, _ := strings.Cut(text, " ")
	return IsLocalName(name) && (!strings.ContainsAny(arguments, " \n") || name == "/compact" || name == "/compress")
}
