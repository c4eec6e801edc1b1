package gemini

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// readSettings returns the weakest first: the administrator's defaults, those in the .gemini of each root,
// and the administrator's overrides.
func readSettings(word string, getenv harness.Getenv, roots ...string) []record.Settings {
	overrides := "/etc/gemini-cli/settings.json"
	switch runtime.GOOS {
	case "darwin":
		overrides = "/Library/Application Support/GeminiCli/settings.json"
	case "windows":
		overrides = `C:\ProgramData\gemini-cli\settings.json`
	}
	overrides = cmp.Or(getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), overrides)
	paths := []string{cmp.Or(getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(overrides), "system-defaults.json"))}
	for _, root := range roots {
		if root != "" {
			paths = append(paths, filepath.Join(root, ".gemini", "settings.json"))
		}
	}
	return record.ReadSettings(word, append(paths, overrides)...)
}

// Limits implements harness.Limiter. The project's settings count, since hooks run only where it is trusted.
func (Agent) Limits(dir string, _ int, getenv harness.Getenv) harness.Limits {
	home, _ := record.Home(getenv, "GEMINI_CLI_HOME", "")
	threshold, _ := record.Strongest(readSettings("compressionThreshold", getenv, home, dir), "model.compressionThreshold")
	return harness.Limits{Share: min(max(threshold.Float(), 0), 1)}
}

// CompactsAt implements harness.Agent.
func (Agent) CompactsAt(_ string, window int, _ bool, limits harness.Limits) int {
	const usualWindow, usualShare = 1 << 20, 0.5
	return int(float64(cmp.Or(window, usualWindow)) * cmp.Or(limits.Share, usualShare))
}

// review reads the settings that apply at a place.
func review(at harness.Place) harness.Verdict {
	files := readSettings("hooksConfig", at.Getenv, cmp.Or(at.Getenv("GEMINI_CLI_HOME"), at.Home), at.Project)
	verdict := harness.Verdict{Disabled: map[string]string{}}
	for _, file := range files { // The client joins their lists.
		for _, command := range file.Get("hooksConfig.disabled").Array() {
			verdict.Disabled[command.Str] = "hooksConfig.disabled in " + file.Path
		}
	}
	if enabled, path := record.Strongest(files, "hooksConfig.enabled"); enabled.Type == gjson.False {
		verdict.Off = "hooksConfig.enabled in " + path
	}
	return verdict
}
