package claude

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/sys/process"
)

// leastWindow is the smallest that the client compacts in.
const leastWindow = 100_000

// Limits implements harness.Limiter. The client passes the variables of its settings on to hooks.
func (Agent) Limits(dir string, pid int, getenv harness.Getenv) harness.Limits {
	var limits harness.Limits
	args := process.Args(pid)
	for _, settings := range compactionSettings(dir, option(args, "--settings"), getenv) {
		if !settings.Loose {
			apply(&limits, settings.Result)
		}
	}
	size := option(args, "--autocompact")
	if thousands, err := strconv.Atoi(size); err == nil && thousands <= largeWindow/1000 {
		size += "k"
	}
	if window, given := parseWindow(size); given {
		limits.Window, limits.ByModel = window, nil
	}
	if window, _ := strconv.Atoi(getenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); window > 0 {
		limits.Window, limits.ByModel = max(window, leastWindow), nil
	}
	if percent, _ := strconv.ParseFloat(getenv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"), 64); 0 < percent && percent <= 100 {
		limits.Share = percent / 100
	}
	if isOn(getenv("CLAUDE_CODE_DISABLE_1M_CONTEXT")) {
		limits.MaxWindow = smallWindow
	}
	limits.Off = limits.Off || isOn(getenv("DISABLE_AUTO_COMPACT")) || isOn(getenv("DISABLE_COMPACT"))
	return limits
}

// compactionSettings returns the weakest first. given is the value of --settings: JSON, or a file.
func compactionSettings(dir, given string, getenv harness.Getenv) []record.Settings {
	const word = `"autoCompact`
	var all []record.Settings
	if home, err := record.Home(getenv, "CLAUDE_CONFIG_DIR", ".claude"); err == nil {
		all = record.ReadSettings(word, filepath.Join(home, settingsFile))
	}
	all = append(all, record.ReadSettings(word, filepath.Join(dir, ".claude", settingsFile), filepath.Join(dir, ".claude", localSettingsFile))...)
	switch {
	case gjson.Valid(given):
		all = append(all, record.Settings{Result: gjson.Parse(given)})
	case filepath.IsAbs(given):
		all = append(all, record.ReadSettings(word, given)...)
	case given != "":
		all = append(all, record.ReadSettings(word, filepath.Join(dir, given))...)
	}
	return append(all, record.ReadSettings(word, managedFiles(getenv)...)...)
}

// apply lays one file over the weaker ones. Its window for all models also replaces theirs for single models.
func apply(limits *harness.Limits, settings gjson.Result) {
	if enabled := settings.Get("autoCompactEnabled"); enabled.IsBool() {
		limits.Off = !enabled.Bool()
	}
	if window, given := parseWindow(settings.Get("autoCompactWindow").String()); given {
		limits.Window, limits.ByModel = window, nil
	}
	for model, own := range settings.Get("modelSettings").ForEach {
		if window, given := parseWindow(own.Get("autoCompactWindow").String()); given {
			if limits.ByModel == nil {
				limits.ByModel = map[string]int{}
			}
			limits.ByModel[canonical(model.Str)] = window
		}
	}
}

// parseWindow reads "auto" or a size such as 150000, 150k or 1m. The client takes too small a size for "auto".
func parseWindow(text string) (window int, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	size, _ := strconv.ParseFloat(strings.NewReplacer("k", "e3", "m", "e6").Replace(text), 64)
	if size >= leastWindow {
		return int(min(size, math.MaxInt32)), true
	}
	return harness.AutoWindow, text == "auto" || size > 0
}

// option returns the last value of an option on a command line.
func option(args []string, name string) (value string) {
	for i, arg := range args {
		if rest, found := strings.CutPrefix(arg, name+"="); found {
			value = rest
		} else if arg == name && i+1 < len(args) {
			value = args[i+1]
		}
	}
	return value
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
