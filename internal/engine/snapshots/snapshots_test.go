package snapshots_test

import (
	"testing"
	"time"

	"ckpt/internal/engine/snapshots"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestALateSnapshotIsTakenOnlyWhileTheFilesAreTheCheckpoints(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*inprocess.Home)
		taken     bool
	}{
		"at once":        {func(*inprocess.Home) {}, true},
		"a minute late":  {func(h *inprocess.Home) { h.Wait(time.Minute) }, false},
		"after a commit": {func(h *inprocess.Home) { h.Git("commit", "--allow-empty", "-m", "Later") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := inprocess.NewHome(t, "")
			h.Write("parser.go", "package parser\n")
			h.Wait(5 * time.Second)
			h.Begin().Turn("Port the parser to the new lexer.", "Ported it.")
			c.meanwhile(h)
			ws := h.Open()
			expect.OK(t, snapshots.TakeRecent(ws))
			expect.Equal(t, snapshots.Last(ws, nil) != "", c.taken)
		})
	}
}

func TestDriftCountsCodeButNotNotes(t *testing.T) {
	h := inprocess.NewHome(t, "")
	h.Write("parser.go", "package parser\n")
	ws := h.Open()
	saved := h.Save(ws, "Ported the parser")
	h.Write("THOUGHTS.md", "Try a table.\n")
	drift := func() (string, bool) {
		code := snapshots.LookAt(ws)
		defer code.Close()
		return code.Drift(saved)
	}
	_, moved := drift()
	expect.Equal(t, moved, false)
	h.Write("lexer.go", "package parser\n")
	line, moved := drift()
	expect.Equal(t, moved, true)
	testbed.Has(t, line, "1 file changed since")
}
