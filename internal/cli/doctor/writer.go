package doctor

import (
	"fmt"

	"ckpt/internal/engine/writing"
	"ckpt/internal/sys/wording"
)

func (x *exam) checkWriter() {
	const area = "writer"
	if x.ws == nil {
		return
	}
	w := writing.WriterStatus(x.ws)
	use := fmt.Sprintf("%s and %d tokens today", wording.Count(w.Calls, "call"), w.Tokens)
	if w.DailyTokens > 0 {
		use += fmt.Sprintf(", of at most %d", w.DailyTokens)
	}
	switch {
	case !w.InUse(x.Engine.Now()):
		x.note(area, OK, "off, so no model is called; `ckpt install --writer` turns it on", "")
	case w.LastError != "":
		x.note(area, Warning, fmt.Sprintf("%s; last error, %s: %s", use, x.age(w.LastErrorAt), w.LastError),
			"Sessions get the plain brief meanwhile. `ckpt show --write` tries again now.")
	case !w.Enabled:
		x.note(area, OK, "off; on request, "+use, "")
	case !x.config.Watch.Autostart:
		x.note(area, Warning, "on, but only the watcher calls it; "+use, "Set watch.autostart to true, or run ckpt-watch yourself.")
	default:
		x.note(area, OK, "on; "+use, "")
	}
}
