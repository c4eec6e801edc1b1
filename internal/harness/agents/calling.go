package agents

import (
	"ckpt/internal/harness"
	"ckpt/internal/harness/claude"
)

// Auto is the --agent of the plugin's hooks, which more than one client runs.
const Auto = "auto"

// Calling returns the agent that sent a hook payload. The plugin is Claude Code's unless another client claims the payload.
func Calling(name string, payload []byte) (harness.Agent, error) {
	if name != Auto {
		return Named(name)
	}
	for _, agent := range All() {
		if claimer, ok := agent.(harness.Claimer); ok && claimer.Claims(payload) {
			return agent, nil
		}
	}
	return claude.Agent{}, nil
}

// Project returns the folder that a client names in the environment of its MCP server, or "".
func Project(getenv harness.Getenv) string {
	for _, agent := range All() {
		if variable := agent.Traits().ProjectVariable; variable != "" && getenv(variable) != "" {
			return getenv(variable)
		}
	}
	return ""
}

// Session returns the session that a client names in the _meta of an MCP call, or "".
func Session(meta map[string]any) string {
	for _, agent := range All() {
		for _, key := range agent.Traits().SessionKeys {
			if id, _ := meta[key].(string); id != "" {
				return id
			}
		}
	}
	return ""
}

// Greeting returns the client that gives itself this name to an MCP server, if ckpt knows it.
func Greeting(name string) (harness.Traits, bool) {
	for _, agent := range All() {
		if traits := agent.Traits(); name != "" && traits.MCPName == name {
			return traits, true
		}
	}
	return harness.Traits{}, false
}

// Sandbox returns the client in whose sandboxed shell this process runs, if there is one.
func Sandbox(getenv harness.Getenv) (harness.Traits, bool) {
	for _, agent := range All() {
		if traits := agent.Traits(); traits.Sandboxed && getenv(agent.SessionVariable()) != "" {
			return traits, true
		}
	}
	return harness.Traits{}, false
}

// Gauge decodes the input of a status bar's command, as the first client that finds anything in it.
func Gauge(payload []byte, getenv harness.Getenv) (gauge harness.Gauge) {
	for _, agent := range All() {
		if gauger, ok := agent.(harness.Gauger); ok && gauge == (harness.Gauge{}) {
			gauge = gauger.Gauge(payload, getenv)
		}
	}
	return gauge
}
