package claude

import (
	"strconv"
	"strings"

	"ckpt/internal/harness"
)

// Context sizes in tokens.
const (
	smallWindow = 200_000
	largeWindow = 1_000_000
	// interactiveWindow is the part of a large window that the terminal client fills by default.
	interactiveWindow = 400_000
	// reserve is kept free for the summary.
	reserve = 33_000
)

// CompactsAt implements harness.Agent.
func (Agent) CompactsAt(model string, window int, headless bool, getenv harness.Getenv) int {
	if window == 0 {
		window = windowOf(model)
	}
	chosen, err := strconv.Atoi(getenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW"))
	switch {
	case err == nil && chosen > reserve:
		window = min(window, chosen)
	case strings.Contains(model, "haiku-4-5"):
		// This model compacts only when the API refuses the prompt.
		return window
	case !headless && !strings.HasSuffix(model, "[1m]"):
		window = min(window, interactiveWindow)
	}
	return max(window-reserve, 0)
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
