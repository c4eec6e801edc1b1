package render_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ckpt/internal/engine"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/render"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestABriefGivesItsAge(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	saved := h.Save(ws, "Ported the parser")
	h.Wait(73 * time.Hour)
	testbed.Has(t, expect.Must(render.Checkpoint(ws, saved, 0)).Text, saved.ID, "3 days ago", "Ported the parser")
}

func TestALoadDropsTheLargestKeyThatIsNotCritical(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws, long := h.Open(), strings.Repeat("word ", 400)
	context := fmt.Sprintf(`{"step":3,"draft":%q,"outline":%q}`, long+long, long+long+long)
	expect.Must(engine.SaveNow(ws, engine.Save{Context: []byte(context), CriticalKeys: []string{"outline"}}))
	loaded := expect.Must(render.Load(ws, "", caller.Target{}, 1900))
	expect.Equal(t, len(loaded.Dropped), 1)
	expect.Equal(t, loaded.Dropped[0].Key, "draft")
	testbed.Has(t, string(loaded.Context), `"step":3`, `"outline"`)
}
