package codex

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"ckpt/internal/harness"
	"ckpt/internal/sys/textfile"

	"ckpt/internal/sys/plainjson"
)

type userConfig struct {
	Features struct{ Hooks *bool }
	Plugins  map[string]struct{ Enabled *bool }
	Hooks    struct {
		State map[string]struct {
			Enabled *bool
			Hash    string `toml:"trusted_hash"`
		}
	}
}

func reviewConfig(path, hookFile string) (harness.Verdict, error) {
	var config userConfig
	text, err := textfile.Read(path)
	if err == nil {
		err = toml.Unmarshal([]byte(text), &config)
	}
	// Codex resolves links in the name of its home folder.
	resolved, _ := filepath.EvalSymlinks(filepath.Dir(hookFile))
	verdict := harness.Verdict{Approval: func(hook harness.Registered) harness.Approval {
		return max(config.approval(hookFile, hook), config.approval(filepath.Join(resolved, filepath.Base(hookFile)), hook))
	}}
	if switchedOff(config.Features.Hooks) {
		verdict.Off = "hooks = false under [features] in " + path
	}
	for name, plugin := range config.Plugins {
		verdict.Plugin = verdict.Plugin || strings.HasPrefix(name, "ckpt@") && !switchedOff(plugin.Enabled)
	}
	verdict.PluginUnreviewed = verdict.Plugin
	for key := range config.Hooks.State {
		verdict.PluginUnreviewed = verdict.PluginUnreviewed && !strings.HasPrefix(key, "ckpt@")
	}
	return verdict, err
}

func switchedOff(setting *bool) bool { return setting != nil && !*setting }

func (c userConfig) approval(file string, hook harness.Registered) harness.Approval {
	state, reviewed := c.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(hook.Event), hook.Group, hook.Handler)]
	switch {
	case !reviewed:
		return harness.Unreviewed
	case state.Hash != fingerprint(hook) || switchedOff(state.Enabled):
		return harness.Revoked
	}
	return harness.Approved
}

// fingerprint is the hash by which Codex notices that an approved hook has changed: SHA-256 of its
// definition as compact JSON with sorted keys, which the fields' order gives.
func fingerprint(hook harness.Registered) string {
	type handler struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
		Type    string `json:"type"`
	}
	definition := struct {
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}{snakeCase(hook.Event), []handler{{Command: hook.Command, Timeout: hook.Timeout, Type: "command"}}, hook.Matcher}
	text, _ := plainjson.Encode(definition, "", "") // Plain data always encodes.
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
