package copilot

import (
	"cmp"
	"strconv"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Limits implements harness.Limiter.
func (Agent) Limits(_ string, _ int, getenv harness.Getenv) harness.Limits {
	if share, _ := strconv.ParseFloat(getenv("COPILOT_BACKGROUND_COMPACTION_THRESHOLD"), 64); 0 < share && share <= 1 {
		return harness.Limits{Share: share}
	}
	return harness.Limits{}
}

// CompactsAt implements harness.Agent. The client starts to compact at a share of the largest prompt.
func (Agent) CompactsAt(_ string, window int, _ bool, limits harness.Limits) int {
	const usualShare = 0.8
	return int(float64(window) * cmp.Or(limits.Share, usualShare))
}

func review(path string) (verdict harness.Verdict) {
	const key = "disableAllHooks"
	if off, _ := record.Strongest(record.ReadSettings(key, path), key); off.Bool() {
		verdict.Off = key + " in " + path
	}
	return verdict
}
