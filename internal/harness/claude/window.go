package claude

import (
	"cmp"
	"strings"

	"ckpt/internal/harness"
)

// Context sizes in tokens.
const (
	smallWindow = 200_000
	largeWindow = 1_000_000
	// interactiveWindow is the part of a large window that the terminal client fills by default.
	interactiveWindow = 400_000
	// reserve is kept free for the summary. A share is one of the window without replyReserve.
	reserve      = 33_000
	replyReserve = 20_000
)

// CompactsAt implements harness.Agent.
func (Agent) CompactsAt(model string, window int, headless bool, limits harness.Limits) int {
	window = cmp.Or(window, windowOf(model))
	window = min(window, cmp.Or(limits.MaxWindow, window))
	chosen, forModel := limits.ByModel[canonical(model)]
	if !forModel {
		chosen = limits.Window
	}
	switch {
	case limits.Off:
		return window
	case chosen > 0:
		window = min(window, chosen)
	case strings.Contains(model, "haiku-4-5"):
		// This model compacts only when the API refuses the prompt.
		return window
	case (!headless || chosen == harness.AutoWindow) && !strings.HasSuffix(model, "[1m]"):
		window = min(window, interactiveWindow)
	}
	at := window - reserve
	if limits.Share > 0 {
		at = min(at, int(limits.Share*float64(window-replyReserve)))
	}
	return max(at, 0)
}

// canonical drops what a provider, a date or a window adds to a model's name.
func canonical(model string) string {
	model = strings.ToLower(model[max(strings.LastIndex(model, "claude-"), 0):])
	for _, suffix := range []string{"[", "@", "-20", "-v"} {
		model, _, _ = strings.Cut(model, suffix)
	}
	return model
}

func windowOf(model string) int {
	if model == "" {
		return 0
	}
	for _, family := range []string{"claude-3", "-4-0", "-4-1", "-4-2025", "-4-5", "-4-6"} {
		if strings.Contains(model, family) && !strings.HasSuffix(model, "[1m]") {
			return smallWindow
		}
	}
	return largeWindow
}
