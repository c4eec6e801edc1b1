package workspace

import (
	"ckpt/internal/brief"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/transcript"
)

func (ws *Workspace) Reader(agent harness.Agent) transcript.Reader {
	return transcript.Reader{Agent: agent, Clean: ws.Clean, Deadline: ws.ReadUntil, Skim: true}
}

func BriefTree(root string) brief.Tree { return brief.Tree{Root: root, AgentFolders: agents.Folders()} }

func (ws *Workspace) CompactsAt(known int) int {
	if ws.Config.Triggers.CompactsAt > 0 {
		return ws.Config.Triggers.CompactsAt
	}
	return known
}
