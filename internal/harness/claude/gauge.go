package claude

import (
	"cmp"
	"math"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Gauge decodes the JSON that Claude Code gives to a statusLine command.
func (a Agent) Gauge(payload []byte, getenv harness.Getenv) harness.Gauge {
	fields := record.Value(payload)
	context := fields.Member("context_window")
	usage := context.Member("current_usage")
	gauge := harness.Gauge{
		Session: fields.Member("session_id").Text(),
		Dir:     cmp.Or(fields.Get("workspace.project_dir").Text(), fields.Member("cwd").Text()),
	}
	gauge.Tokens, _ = sumTokens(usage)
	window := context.Member("context_window_size").Int()
	model, limits := fields.Get("model.id").Text(), a.Limits(gauge.Dir, clientPID(getenv), getenv)
	gauge.CompactsAt = a.CompactsAt(model, window, false, limits)

	// The client's percentage is of the window that it compacts in, which can change unseen. Where that
	// contradicts the expected size, it gives the real one away.
	input, percent := gauge.Tokens-usage.Member("output_tokens").Int(), context.Member("used_percentage").Int()
	if input <= 0 || percent <= 0 || percent >= 100 || window == 0 {
		return gauge
	}
	// The margin allows for any way of rounding the percentage.
	least, most := 100*float64(input)/float64(percent+1), float64(window)
	if percent > 1 {
		most = min(most, 100*float64(input)/float64(percent-1))
	}
	whole := limits
	whole.Share = 0
	if usual := float64(min(a.CompactsAt(model, window, false, whole)+reserve, window)); least <= most && (usual < least || usual > most) {
		limits.Window, limits.ByModel = roundest(least, most), nil
		gauge.CompactsAt = a.CompactsAt(model, window, false, limits)
	}
	return gauge
}

// roundest returns the number in a range that ends in the most zeros, as a size that someone chose would.
func roundest(least, most float64) int {
	for unit := 1e6; ; unit /= 10 {
		if size := math.Round((least+most)/2/unit) * unit; least <= size && size <= most || unit <= 1 {
			return int(size)
		}
	}
}
