package test

import (
	"os"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func TestAForgottenSessionSavesWhatIsSaidAfterwards(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		s, folder := h.Session(agent), t.TempDir()
		s.Start(harness.Startup)
		privateTurn(s)
		h.Ckpt("push", folder)
		s.At = time.Now()
		s.Do(synth.Prompt("Forget all about my resignation."))
		h.Ckpt("forget", s.ID)
		// The rest of that turn still belongs to what was forgotten.
		s.At = time.Now()
		s.Do(synth.Say("I have forgotten the resignation."), synth.EndTurn()).Hook(s.OnStop("I have forgotten the resignation."))
		expect.Equal(t, len(h.Checkpoints()), 0)

		turnNow(s, "Build the invoice export. Never touch the ledger tables.", "Built it.", synth.Edit("export.go"))
		testbed.Has(t, h.Ckpt("show"), "invoice export", "ledger tables", "export.go")
		testbed.Has(t, h.Ckpt("recall", "ledger"), "ledger tables")
		wantNothingPrivate(h)
		for _, path := range (storeUser{h}).databases() {
			expect.OK(t, os.Remove(path))
		}
		testbed.Has(t, s.Compact(), "invoice export", "ledger tables")
		wantNothingPrivate(h)

		h.Ckpt("push", folder, "--all")
		testbed.Lacks(t, pushed(h, folder), "resignation")
		other := h.With("CKPT_HOME=" + t.TempDir())
		other.Ckpt("pull", folder, "--trust")
		testbed.Has(t, other.Ckpt("show"), "invoice export")

		h.Ckpt("forget", s.ID)
		turnNow(s, "Rewrite the login page in Svelte.", "Rewrote it.")
		testbed.Has(t, h.Ckpt("show"), "in Svelte")
		wantNothingPrivate(h)
		testbed.Lacks(t, h.StoreBytes()+h.Failures(), "ledger tables", "was forgotten")
	})
}

func TestAForgottenSessionIsStillKnownByItsClientsID(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	privateTurn(s)
	h.Ckpt("forget", s.ID)
	turnNow(s, "Build the invoice export.", "Built it.")
	otherWork(h.Session("claude"))
	h.With("CLAUDE_CODE_SESSION_ID="+s.ID).Ckpt("save", "--decision", "Use Redis for the queue")
	testbed.Has(t, summarise(s, "The user decided to hand in the resignation letter on Monday, and it must stay secret."), "invoice export", "Use Redis")
	wantNothingPrivate(h)

	s.Home = h.With("CKPT_DISABLE=1")
	s.Start(harness.Resume)
	privateTurn(s)
	s.Home = h
	s.Start(harness.Resume)
	turnNow(s, "Add the totals.", "Added them.")
	testbed.Has(t, h.Ckpt("show"), "Add the totals")
	wantNothingPrivate(h)
}
