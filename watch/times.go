package watch

import (
	"time"
)

func (l *loop) nextTime() time.Time {
	next := l.beatAt
	consider := func(at time.Time) {
		if !at.IsZero() && at.Before(next) {
			next = at
		}
	}
	consider(l.pollAt)
	consider(l.reloadAt)
	consider(l.choresAt)
	if !l.writer.busy {
		consider(l.writer.at)
	}
	if end := l.lastActivity.Add(l.ws.Config.Watch.Idle); end.After(time.Now()) {
		consider(end)
	}
	for _, s := range l.sessions {
		consider(s.next)
	}
	return next
}

// soon brings a time forward to at most delay from now.
func soon(at *time.Time, delay time.Duration) {
	if limit := time.Now().Add(delay); at.IsZero() || limit.Before(*at) {
		*at = limit
	}
}

// due reports whether a time has come, and then clears it.
func due(at *time.Time) bool {
	if at.IsZero() || time.Now().Before(*at) {
		return false
	}
	*at = time.Time{}
	return true
}
