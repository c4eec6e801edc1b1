package codex

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/sys/textfile"
)

const configFile = "config.toml"

// systemFile returns the path of one of the administrator's files.
func systemFile(name string, getenv harness.Getenv) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(cmp.Or(getenv("ProgramData"), `C:\ProgramData`), "OpenAI", "Codex", name)
	}
	return filepath.Join("/etc/codex", name)
}

// settings is what ckpt reads in any of Codex's files.
type settings struct {
	Limit       int  `toml:"model_auto_compact_token_limit"`
	ManagedOnly bool `toml:"allow_managed_hooks_only"`
	Features    struct{ Hooks *bool }
	Projects    map[string]struct {
		Trust string `toml:"trust_level"`
	}
}

// readSettings returns nothing for a file that cannot be read, or that does not hold word.
func readSettings(word, path string) (s settings) {
	if text, _ := textfile.Read(path); !strings.Contains(text, word) || toml.Unmarshal([]byte(text), &s) != nil {
		return settings{}
	}
	return s
}

// Limits implements harness.Limiter. What is given with --config or --profile cannot be seen.
func (Agent) Limits(dir string, _ int, getenv harness.Getenv) harness.Limits {
	limit := func(path string) int { return max(readSettings("model_auto_compact_token_limit", path).Limit, 0) }
	home, err := record.Home(getenv, "CODEX_HOME", ".codex")
	if err != nil {
		return harness.Limits{}
	}
	user, folders, project := filepath.Join(home, configFile), projectFolders(dir), 0
	for _, folder := range folders {
		project = cmp.Or(project, limit(filepath.Join(folder, ".codex", configFile)))
	}
	if project != 0 {
		projects := readSettings("trust_level", user).Projects
		if !slices.ContainsFunc(folders, func(folder string) bool { return projects[folder].Trust == "trusted" }) {
			project = 0
		}
	}
	return harness.Limits{Tokens: cmp.Or(limit(systemFile("managed_config.toml", getenv)), project, limit(user), limit(systemFile(configFile, getenv)))}
}

// projectFolders returns dir and the folders above it, as far as its repository's root.
func projectFolders(dir string) []string {
	var folders []string
	for folder := dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if root, _ := record.Exists(filepath.Join(folder, ".git")); root {
			return folders
		}
	}
	return []string{dir}
}

// CompactsAt implements harness.Agent. Codex compacts at 90% of a window of which it reports 95%, or sooner if told to.
func (Agent) CompactsAt(_ string, window int, _ bool, limits harness.Limits) int {
	usual := window * 90 / 95
	return min(cmp.Or(usual, limits.Tokens), cmp.Or(limits.Tokens, usual))
}

// managedBan names the administrator's setting that keeps ckpt's hooks from running, if there is one.
func managedBan(getenv harness.Getenv) string {
	for _, name := range []string{"requirements.toml", "managed_config.toml"} {
		path := systemFile(name, getenv)
		switch s := readSettings("hooks", path); {
		case s.ManagedOnly:
			return "allow_managed_hooks_only in " + path
		case switchedOff(s.Features.Hooks):
			return "hooks = false under [features] in " + path
		}
	}
	return ""
}
