package workspace

import (
	"ckpt/internal/brief"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/transcript"
)

// Reader reads an agent's transcripts with this workspace's redaction and deadline.
func (ws *Workspace) Reader(agent harness.Agent) transcript.Reader {
	return transcript.Reader{Agent: agent, Clean: ws.Clean, Deadline: ws.ReadUntil, Skim: true}
}

// BriefTree tells the brief which paths are the project's, and which an agent's own.
func BriefTree(root string) brief.Tree { return brief.Tree{Root: root, AgentFolders: agents.Folders()} }

// CompactsAt returns the user's setting, or else the size that is known from the client.
func (ws *Workspace) CompactsAt(known int) int {
	if ws.Config.Triggers.CompactsAt > 0 {
		return ws.Config.Triggers.CompactsAt
	}
	return known
}
