package harness

// PinTool is the MCP tool that puts a line into every later brief, for which a client should ask.
const PinTool = "workflow_mark_critical"

// SaveTool is the one of the UnattendedTools that does more than read.
const SaveTool = "workflow_checkpoint_save"

// UnattendedTools are the MCP tools that an agent may call without asking. None of them pins or changes a file.
func UnattendedTools() []string {
	return []string{"recall", "workflow_checkpoint_list", "workflow_checkpoint_load", SaveTool}
}

// Permits says how a client is told to allow the UnattendedTools. It sets List, Text, Hooks or ServerKeys,
// or nothing if the client has no such setting at this place.
type Permits struct {
	// Path is the file that holds List or Text.
	Path string
	// List leads to a JSON list that takes each tool's name after Prefix.
	List   []string
	Prefix string
	// Text is all of a file that is ckpt's own. Its comments start with #.
	Text string
	// Hooks, if it has a Path, is a file of hooks that the client asks before it asks the user.
	Hooks HookFile
	// ServerKeys are dotted keys with their values, for the server's table in a TOML ServerFile. They are
	// left out if the user has set any of the server's keys that are named in Rivals.
	ServerKeys [][2]string
	Rivals     []string
}
