package test

import (
	"slices"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/testbed"
)

const queueLine = "Use the walrus broker for the queue"

func TestAForgottenLineCanBeGivenAgain(t *testing.T) {
	t.Parallel()
	for name, give := range map[string]func(*testbed.Home){
		"save":     func(h *testbed.Home) { h.Ckpt("save", "--decision", queueLine) },
		"longer":   func(h *testbed.Home) { h.Ckpt("save", "--decision", queueLine+" after all") },
		"remember": func(h *testbed.Home) { h.Ckpt("remember", "--critical", queueLine) },
		"global":   func(h *testbed.Home) { h.Ckpt("remember", "--critical", "--global", queueLine) },
		"MCP":      func(h *testbed.Home) { h.MCP().Call("workflow_checkpoint_save", `{"decisions":["`+queueLine+`"]}`) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			h.Ckpt("save", "--decision", queueLine, "--next", "Write the docs")
			for range 2 {
				h.Ckpt("forget", "--line", "walrus")
				testbed.Lacks(t, h.Ckpt("show")+h.Ckpt("recall", "broker")+h.StoreBytes(), "walrus")
				give(h)
				h.Ckpt("prune") // It reads the tombstones again from their blobs.
				h.Ckpt("save", "--next", "Ship it")
				testbed.Has(t, h.Ckpt("show"), queueLine)
				testbed.Has(t, h.Ckpt("recall", "broker"), "walrus")
			}
		})
	}
}

func TestAFileDoesNotBringAForgottenLineBack(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--decision", queueLine)
	h.Ckpt("forget", "--line", "walrus")
	notes := h.Write("notes.md", "## Decisions\n- "+queueLine+"\n- Keep the giraffe table\n")
	h.Ckpt("save", "--thoughts", notes)
	h.Ckpt("import", notes)
	testbed.Has(t, h.Ckpt("show"), "giraffe")
	testbed.Lacks(t, h.Ckpt("show"), "walrus")
}

func TestWhatIsGivenAgainOutlastsSharing(t *testing.T) {
	t.Parallel()
	here, there, folder := testbed.NewHome(t), testbed.NewHome(t), t.TempDir()
	exchange := func(from, to *testbed.Home) {
		from.Ckpt("push", folder, "--name", "shop")
		from.Ckpt("pull", folder, "--name", "shop", "--trust")
		to.Ckpt("pull", folder, "--name", "shop", "--trust")
	}
	const note = "Deploy from the zeppelin branch"
	for range 2 {
		here.Ckpt("save", "--decision", queueLine, "--next", "Write the docs")
		id := remember(here, "--critical", note).ID
		exchange(here, there)
		testbed.Has(t, here.Ckpt("show"), queueLine, note)
		testbed.Has(t, there.Ckpt("show"), queueLine, note)

		there.Ckpt("forget", "--line", "walrus")
		there.Ckpt("forget", id)
		exchange(there, here)
		testbed.Lacks(t, here.Ckpt("show")+there.Ckpt("show")+here.StoreBytes()+there.StoreBytes(), "walrus", "zeppelin")
	}
}

func TestForgettingTheLineOfAPulledPinRemovesIt(t *testing.T) {
	t.Parallel()
	here, there, folder := testbed.NewHome(t), testbed.NewHome(t), t.TempDir()
	there.MCP().Call("workflow_mark_critical", `{"text":"`+queueLine+`"}`)
	there.Ckpt("save", "--next", "Write the docs")
	there.Ckpt("push", folder, "--name", "shop", "--from", "laptop")
	here.Ckpt("pull", folder, "--name", "shop", "--trust")
	testbed.Has(t, here.Ckpt("show"), "(from laptop) "+queueLine)
	here.Ckpt("forget", "--line", "walrus")
	testbed.Lacks(t, here.Ckpt("show"), "walrus")
}

func TestForgettingAPinnedLineForgetsItsNote(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("remember", "--critical", "Write British English")
	h.Ckpt("forget", "--line", "British")
	testbed.Lacks(t, h.Ckpt("recall", "English"), "British")
}

func TestForgetALine(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	s.Turn("Always indent with seven spaces.", "Understood.")
	testbed.Has(t, h.Ckpt("recall", "indent"), "seven spaces")
	testbed.Has(t, h.Ckpt("forget", "--line", "indent with seven"), "Forgot line")
	if strings.Contains(h.StoreBytes(), "seven spaces") {
		t.Error("the store still holds the line")
	}
	h.Write(s.Path, "\n"+h.Read(s.Path)) // Every offset moves, so all is folded again.
	brief := s.Compact()
	testbed.Has(t, brief, standingRule)
	testbed.Lacks(t, brief+h.Ckpt("show", "--explain")+h.Ckpt("recall", "indent"), "seven spaces")

	type line struct{ ID, Text string }
	kept := testbed.JSON[struct{ Kept []line }](h, "show", "--explain").Kept
	h.Ckpt("forget", kept[slices.IndexFunc(kept, func(l line) bool { return strings.Contains(l.Text, standingRule) })].ID)
	testbed.Lacks(t, s.Compact(), standingRule)
	testbed.Has(t, h.Try("forget", "--line", "no such words").Stderr, "0 lines", "--explain")
}

func TestForgetANoteACheckpointAndASession(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("forget", remember(h, "--critical", "Deploy from the zeppelin branch").ID)
	h.Ckpt("save", "--decision", "Keep the walrus operator")
	mistake := testbed.JSON[checkpoint.Meta](h, "save", "--decision", "Drop the giraffe table")
	h.Ckpt("forget", mistake.ID)
	h.Ckpt("save", "--next", "Write the docs")
	shown := h.Ckpt("show") + h.Ckpt("recall", "zeppelin giraffe")
	testbed.Has(t, shown, "walrus")
	testbed.Lacks(t, shown, "zeppelin", "giraffe")

	s := workedSession(h, "claude")
	h.Ckpt("forget", s.ID)
	testbed.Lacks(t, s.Compact()+h.Ckpt("recall", "invoice")+h.Ckpt("list")+h.Failures(), "nvoice", s.ID)

	h.Ckpt("forget", mistake.Session)
	h.Ckpt("save", "--next", "Start again")
	testbed.Lacks(t, h.Ckpt("show"), "walrus")
	testbed.Has(t, h.Try("forget", "nothing-like-it").Stderr, "nothing-like-it", "ckpt list")
}
