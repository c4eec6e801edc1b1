package doctor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/sys/errlog"
	"ckpt/internal/sys/wording"
)

const (
	errorWindow = 7 * 24 * time.Hour
	mostErrors  = 5
)

// checkLogs only warns: a failure that lasts is found by the other checks, and a past one may be mended.
func (x *exam) checkLogs() {
	const area = "errors"
	dir := x.Engine.Paths.Logs()
	entries := errlog.Since(dir, x.Engine.Now().Add(-errorWindow))
	counts := map[string]int{}
	var latest []errlog.Entry
	for _, entry := range slices.Backward(entries) {
		if counts[entry.Message]++; counts[entry.Message] == 1 {
			latest = append(latest, entry)
		}
	}
	if len(latest) == 0 {
		x.note(area, OK, "none logged in the last week", "")
	}
	for i, entry := range latest[:min(len(latest), mostErrors)] {
		remedy := ""
		if i == min(len(latest), mostErrors)-1 {
			remedy = fmt.Sprintf("Mend the cause if it is recent. The next hook catches up on what was missed. %s logged this week in %s.", wording.Count(len(entries), "error"), dir)
		}
		message, _, _ := strings.Cut(entry.Message, "; goroutine ")
		x.note(area, Warning, fmt.Sprintf("%s, %s, last %s: %s", entry.Log, wording.Count(counts[entry.Message], "time"), x.age(entry.At), message), remedy)
	}
}
