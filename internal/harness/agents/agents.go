// Package agents lists the coding agents that ckpt supports.
package agents

import (
	"fmt"
	"os"
	"strings"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/antigravity"
	"ckpt/internal/harness/claude"
	"ckpt/internal/harness/codex"
	"ckpt/internal/harness/copilot"
	"ckpt/internal/harness/gemini"
	"ckpt/internal/harness/opencode"
	"ckpt/internal/harness/xcode"
)

// client is a product that ckpt can be installed in.
type client struct {
	// agent is nil for a product that speaks the formats of others.
	agent harness.Agent
	setup func() harness.Setup
}

// clients is the one list of them.
func clients() []client {
	return []client{
		{claude.Agent{}, claude.Setup},
		{codex.Agent{}, codex.Setup},
		{gemini.Agent{}, gemini.Setup},
		{opencode.Agent{}, opencode.Setup},
		{copilot.Agent{}, copilot.Setup},
		{antigravity.Agent{}, antigravity.Setup},
		{nil, xcode.Setup},
	}
}

// All returns every agent whose transcripts ckpt reads.
func All() []harness.Agent {
	var all []harness.Agent
	for _, c := range clients() {
		if c.agent != nil && c.agent.Traits().Transcripts != "" {
			all = append(all, c.agent)
		}
	}
	return all
}

// Named returns the agent with the given name.
func Named(name string) (harness.Agent, error) {
	var names []string
	for _, c := range clients() {
		if c.agent == nil {
			continue
		}
		if c.agent.Name() == name {
			return c.agent, nil
		}
		names = append(names, c.agent.Name())
	}
	return nil, fmt.Errorf("unknown agent %q; use one of %s", name, strings.Join(names, ", "))
}

// Setups says where ckpt goes in the settings of each client.
func Setups() []harness.Setup {
	var setups []harness.Setup
	for _, c := range clients() {
		setups = append(setups, c.setup())
	}
	return setups
}

// Folders returns the names of the folders that hold the clients' own files.
func Folders() []string {
	var folders []string
	for _, agent := range All() {
		folders = append(folders, agent.Traits().Folder)
	}
	return folders
}

// Modified returns when the transcript at path, a file or a session in a database, last changed, and whether it exists.
func Modified(path string) (time.Time, bool) {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime(), true
	}
	for _, agent := range All() {
		if database, ok := agent.(harness.Database); ok {
			if updated, found := database.Updated(path); found {
				return updated, true
			}
		}
	}
	return time.Time{}, false
}
