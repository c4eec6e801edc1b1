package claude

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

const (
	settingsFile      = "settings.json"
	localSettingsFile = "settings.local.json"
)

// managedFiles lists the administrator's settings, the weakest first. Those that come from a server,
// a macOS profile or the Windows registry are not among them.
func managedFiles(getenv harness.Getenv) []string {
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = `C:\Program Files\ClaudeCode`
	}
	// The client knows this variable, though 2.1.358 does not heed it. It keeps tests off the machine's own files.
	dir = cmp.Or(getenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH"), dir)
	return append([]string{filepath.Join(dir, "managed-settings.json")}, record.Find(dir, "managed-settings.d/*.json")...)
}

// managedBan names the administrator's setting that keeps ckpt's hooks from running, if there is one.
func managedBan(asPlugin bool, getenv harness.Getenv) string {
	files := record.ReadSettings("", managedFiles(getenv)...)
	bans := []string{"disableAllHooks", "allowManagedHooksOnly"}
	if !asPlugin {
		bans = append(bans, "strictPluginOnlyCustomization")
	}
	for _, key := range bans {
		value, path := record.Strongest(files, key)
		if value.Type == gjson.True || slices.ContainsFunc(value.Array(), func(kind gjson.Result) bool { return kind.Str == "hooks" }) {
			return key + " in " + path
		}
	}
	return ""
}
