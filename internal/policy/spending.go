package policy

import "time"

// Spending is what the writer has used in all sessions, and how its last call went.
type Spending struct {
	// Calls and Tokens are those of Day, a local date.
	Day    string `json:"day"`
	Calls  int    `json:"calls"`
	Tokens int    `json:"tokens"`
	// Failures counts the calls that failed in a row. The watcher makes none before RetryAt.
	Failures int       `json:"failures,omitempty"`
	RetryAt  time.Time `json:"retry_at,omitzero"`
	// LastError is why the last brief that was due was not written.
	LastError   string    `json:"last_error,omitempty"`
	LastErrorAt time.Time `json:"last_error_at,omitzero"`
}

const firstBackOff, rateLimitBackOff, longestBackOff = time.Minute, 30 * time.Minute, 4 * time.Hour

// On returns the spending as it stands at a time.
func (s Spending) On(now time.Time) Spending {
	if day := now.Format(time.DateOnly); day != s.Day {
		s.Day, s.Calls, s.Tokens = day, 0, 0
	}
	if s.RetryAt.Sub(now) > longestBackOff { // The clock was set back.
		s.RetryAt = time.Time{}
	}
	return s
}

// Affords reports whether a call of this size fits the day's cap.
func (w Writer) Affords(s Spending, tokens int) bool {
	return w.DailyTokens == 0 || s.Tokens+tokens <= w.DailyTokens
}

// Fail records a failed call. The wait doubles with each in a row.
func (s *Spending) Fail(rateLimited bool, now time.Time) {
	const mostDoublings = 10
	wait := firstBackOff << min(max(s.Failures, 0), mostDoublings)
	if rateLimited {
		wait = max(wait, rateLimitBackOff)
	}
	s.Failures, s.RetryAt = s.Failures+1, now.Add(min(wait, longestBackOff))
}
