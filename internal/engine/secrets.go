package engine

import (
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// KnowingSecrets returns a workspace that also redacts the secrets which the user has given in the work tree's live
// sessions. It is for text that does not come through a transcript, such as a save or a note.
func KnowingSecrets(ws *workspace.Workspace) (*workspace.Workspace, error) {
	rows, err := ws.LiveWhere(store.SessionFilter{Tree: ws.Place.Tree})
	knowing := *ws
	for _, row := range rows {
		l, _ := ledger.Read(row)
		if agent, unknown := agents.Named(row.Agent); unknown == nil && ledger.Grown(row) {
			// The secret may be in this very turn. Whoever folds the session reports a fault.
			_, _ = ws.Reader(agent).Read(row.Transcript, &l.Position, discard{})
		}
		knowing.Redactor = knowing.Redactor.Knowing(l.Position.Secrets)
	}
	return &knowing, err
}

type discard struct{}

func (discard) Apply(session.Event) {}
func (discard) Restart()            {}
