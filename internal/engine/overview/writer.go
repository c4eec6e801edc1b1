package overview

import (
	"time"

	"ckpt/internal/policy"
)

// Writer describes the writer, and what it has spent today in the whole store.
type Writer struct {
	Enabled bool `json:"enabled"`
	// DailyTokens is the cap, or 0.
	DailyTokens int `json:"daily_tokens"`
	policy.Spending
}

// InUse reports whether the writer is on, or was asked for lately.
func (w Writer) InUse(now time.Time) bool {
	return w.Enabled || w.Calls > 0 || now.Sub(w.LastErrorAt) < 24*time.Hour
}
