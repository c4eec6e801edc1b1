package work

import (
	"os"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/sys/process"
)

const (
	// A transcript written within freshWrite is watched for up to growthWait to see whether it grows.
	freshWrite = 2 * time.Second
	growthWait = 300 * time.Millisecond
)

// Withheld says why a new start, in the client with this pid, must not get some work unasked. It is empty if it may.
func Withheld(ws *workspace.Workspace, db *store.Store, pid int, saved checkpoint.Meta) policy.Withheld {
	if ws.Config.Restore.Expired(saved, ws.Now()) {
		return policy.TooOld
	}
	if row, err := db.Session(saved.Session); err == nil && (row.PID == 0 || row.PID != pid) && running(ws, row) {
		return policy.Running
	}
	return ""
}

// Pieces adds to some work what the given sessions tell of it. Saves by hand have no session that says when the work began.
func Pieces(ws *workspace.Workspace, work []checkpoint.Meta, sessions []store.Session, pid int) []policy.Piece {
	pieces := make([]policy.Piece, len(work))
	for i, latest := range work {
		pieces[i].Meta = latest
		if at := slices.IndexFunc(sessions, func(row store.Session) bool { return row.ID == latest.Session }); at >= 0 && latest.Agent != workspace.ManualAgent {
			row := sessions[at]
			pieces[i].Began, pieces[i].Running = row.Started, row.PID != 0 && row.PID != pid && running(ws, row)
			if row.EndCause == "" { // After /clear, some clients report the end later than the next start.
				pieces[i].Ended = row.Ended
			}
		}
	}
	return pieces
}

// running looks for evidence that a session is at work: a live client, or a transcript that grows.
func running(ws *workspace.Workspace, row store.Session) bool {
	if !row.Ended.IsZero() {
		return false
	}
	if row.PID != 0 {
		l, _ := ledger.Read(row)
		return process.Alive(row.PID, l.Birth)
	}
	before, err := os.Stat(row.Transcript)
	if err != nil || ws.Now().Sub(before.ModTime()) > freshWrite {
		return false
	}
	for waited := time.Duration(0); waited < growthWait; waited += growthWait / 10 {
		time.Sleep(growthWait / 10)
		if after, err := os.Stat(row.Transcript); err == nil && after.Size() > before.Size() {
			return true
		}
	}
	return false
}
