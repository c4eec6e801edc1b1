package test

import (
	"os"
	"testing"
	"time"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// records appends steps that are dated now, and returns once a write would be dated after them.
func (c coder) records(steps ...synth.Step) {
	c.session.At = time.Now().UTC()
	c.session.Do(steps...)
	testbed.Eventually(c.T, "the file clock passes the transcript", func() bool {
		info, err := os.Stat(c.Write("../clock", "tick"))
		return err == nil && info.ModTime().After(c.session.At.Add(time.Millisecond))
	})
}

func TestUndoLeavesFilesThatWereDeletedLater(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		c := newCoder(h, agent)
		c.shell("for f in taken named by-agent by-user; do echo $f > $f; done; echo taken > list")
		const command = "rm named $(cat list)"
		c.hears(command)
		c.records(synth.Run(command, "", 0))
		c.shell("rm by-agent")
		c.records(synth.Run("rm by-agent", "", 0))
		c.save()
		c.shell("rm by-user")
		testbed.Has(t, c.Ckpt("undo", "--yes"), "Changed 2 files", "by-agent (changed or deleted after", "by-user (changed or deleted after")
		c.wantFiles("taken", "taken\n", "named", "named\n", "by-agent", "", "by-user", "")
	})
}

func TestUndoLeavesEditsThatFollowedASync(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("mkdir site; for f in overwritten deleted edited removed; do echo old > site/$f; done")
	const command = "rsync -a --delete ../built/ site/"
	c.session.Hook(c.session.OnCommand(command))
	// The command waits for approval while a checkpoint is saved. Its work is done here, so that the test needs no rsync.
	c.Write("notes", "meanwhile\n")
	c.save()
	c.waitForTheFileClock()
	c.shell("echo synced > site/overwritten; rm site/deleted")
	c.records(synth.Run(command, "", 0))
	c.shell("echo later > site/edited; rm site/removed")
	c.records(synth.Run("rm site/removed", "", 0))
	c.Ckpt("undo", "--yes")
	c.wantFiles("site/overwritten", "old\n", "site/deleted", "old\n", "site/edited", "later\n", "site/removed", "", "notes", "meanwhile\n")
}

func TestUndoStepsBackPastTheRemovalOfAFolder(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("mkdir lib; echo a > lib/a; echo b > lib/b; echo lib/a > list")
	for _, command := range []string{"rm $(cat list)", "rm -r lib"} {
		c.hears(command)
		c.records(synth.Run(command, "", 0))
	}
	c.Ckpt("undo", "--yes")
	c.wantFiles("lib/a", "", "lib/b", "b\n")
	c.Ckpt("undo", "--yes")
	c.wantFiles("lib/a", "a\n")
}
