package harness

import (
	"cmp"
	"path/filepath"
	"time"
)

// Setup describes where ckpt goes in one product's settings. It is data: package install edits.
type Setup struct {
	// Name is the value of `ckpt install --agent`.
	Name string
	// Programs are the names of the product's binaries, by which it is found on PATH.
	Programs []string
	// Sites are the clients that the product has at the given place. Most products have one.
	Sites func(Place) []Site
}

// Place is whose settings are meant.
type Place struct {
	// Home is the user's home folder.
	Home string
	// Project is the root of a work tree, or empty for the user's own settings.
	Project string
	Getenv  Getenv
}

// Dir returns the client's config folder: name in the project, or else where variable points, or
// else name in the home folder.
func (p Place) Dir(name, variable string) string {
	if p.Project != "" {
		return filepath.Join(p.Project, name)
	}
	return cmp.Or(p.Getenv(variable), filepath.Join(p.Home, name))
}

// Site is one client's settings.
type Site struct {
	Title string
	// Agent is the name of the Agent that understands the client's hooks.
	Agent string
	// Signs are files or folders of which one exists if the client has been used.
	Signs []string
	Hooks HookFile
	// ServerFile lists MCP servers: as Servers says if it is JSON, under mcp_servers if TOML.
	ServerFile string
	Servers    ServerList
	Permits    Permits
	Skills     SkillFiles
	// Advice is what the user still has to do or know once ckpt is installed.
	Advice string
	// Review, if not nil, reads the client's own verdict on the hooks.
	Review func() (Verdict, error)
}

// ServerList is how a JSON file lists MCP servers. The zero value is the usual way.
type ServerList struct {
	// Key is the top-level key that holds them, if not mcpServers.
	Key string
	// Type, if set, is the "type" that an entry must have.
	Type string
	// OneList says that "command" lists the program and its arguments, and that there is no "args".
	OneList bool
}

// ScriptCommand starts the line of a HookFile's Script that names the hook's program and its arguments, as a JSON array.
const ScriptCommand = "const command = "

// HookFile is a JSON file that lists hooks by event, or a script for a client that has no such file.
type HookFile struct {
	Path string
	// Script, if set, is the whole file: JavaScript that runs the hook. The other fields then do not apply.
	Script string
	// Key is the top-level key that holds the events.
	Key   string
	Hooks []Hook
	// TimeoutUnit is what a timeout of 1 means.
	TimeoutUnit time.Duration
	// Flat says that an event lists handlers, not groups of them.
	Flat bool
	// Comments and BOM say that the client still reads a file that has comments, or a byte order mark.
	Comments, BOM bool
	// Windows is the shell that runs the hooks there. Elsewhere it is a POSIX one.
	Windows Shell
}

// Shell is a syntax for command lines.
type Shell uint8

// The shells.
const (
	POSIX Shell = iota
	PowerShell
	Cmd
	// NoShell gives the program and its arguments apart.
	NoShell
)

// Hook is one event that ckpt listens to.
type Hook struct {
	Event, Matcher string
	Timeout        time.Duration
}

// The client's limits lie above the hook's own deadlines, so they only end a hung process.
const (
	HookTimeout = 10 * time.Second
	// ExitTimeout is the most that Codex allows while it is ending or interrupted.
	ExitTimeout = 3 * time.Second
)

// CommonHooks are the hooks that Claude Code and Codex share, and with them the plugin.
// Codex asks for a new approval when one changes.
func CommonHooks(guardedTools string) []Hook {
	return []Hook{
		{Event: "SessionStart", Timeout: HookTimeout},
		{Event: "PreToolUse", Matcher: guardedTools, Timeout: HookTimeout},
		{Event: "PreCompact", Timeout: HookTimeout},
		{Event: "Stop", Timeout: HookTimeout},
		{Event: "Interrupt", Timeout: ExitTimeout},
		{Event: "SessionEnd", Timeout: ExitTimeout},
		{Event: "SubagentStart", Timeout: HookTimeout},
	}
}

// SkillFile is the pattern of a skill's path below a folder of skills.
const SkillFile = "*/SKILL.md"

// SkillFiles says where skills go.
type SkillFiles struct {
	// Own is where ckpt writes. A pattern that ends in .toml takes a prompt command.
	Own Pattern
	// Rivals are the other places in which the user may have a skill that ckpt's would hide.
	Rivals []Pattern
}

// Pattern is a path below Dir in which * stands for a skill's name.
type Pattern struct{ Dir, Name string }

// Registered is a hook as it stands in a HookFile.
type Registered struct {
	Event, Matcher, Command string
	Timeout                 int
	// Group and Handler are its position in the event's list and in that group.
	Group, Handler int
}

// Verdict is what a client's settings say about running hooks.
type Verdict struct {
	// Off names the setting that turns all hooks off, if one does.
	Off string
	// Disabled names the setting that turns off the hooks with a command, for each such command.
	Disabled map[string]string
	// Plugin says that ckpt is enabled as a plugin, and PluginUnreviewed that its hooks await approval.
	Plugin, PluginUnreviewed bool
	// Approval is nil in a client that runs hooks without the user's approval.
	Approval func(Registered) Approval
}

// Approval is what the user has said about the hook at one position of a HookFile.
type Approval uint8

// Revoked is a hook that was switched off, or has changed since it was approved.
const (
	Unreviewed Approval = iota
	Revoked
	Approved
)
