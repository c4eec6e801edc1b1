package config

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ckpt/internal/policy"
)

// Who may set a key: the values of Setting.Project.
const anyone, userOnly = true, false

const disableKey, redactKey = "disable", "redact.patterns"

// Setting binds a key to its field in a Config.
type Setting struct {
	Key string
	// Value points to the field.
	Value any
	// Project says that a project's file, which is untrusted, may set the key.
	Project bool
	// check judges the field once it is set.
	check func() error
}

// Settings lists every key, bound to c, in the order of `ckpt config` and the manual.
func (c *Config) Settings() []Setting { return c.settings(nil) }

func (c *Config) settings(formats []string) []Setting {
	name := func(value *string) func() error {
		return func() error {
			*value = norm.NFC.String(*value) // An accent can be typed in two ways.
			return CheckName(*value)
		}
	}
	globs := func() error { return c.Files.Validate() }
	settings := []Setting{
		{disableKey, &c.Disable, anyone, nil},
		{"restore.budget", &c.Restore.Budget, userOnly, func() error { return CheckBudget(c.Restore.Budget) }},
		{"restore.mode", &c.Restore.Mode, userOnly, choice(&c.Restore.Mode, policy.Inject, policy.Pointer, policy.Off)},
		{"restore.max_age", &c.Restore.MaxAge, userOnly, nil},
		patterns(redactKey, &c.RedactPatterns, anyone),
		{"writer.enabled", &c.Writer.Enabled, userOnly, nil},
		{"writer.command", (*words)(&c.Writer.Command), userOnly, nil},
		{"writer.model", &c.Writer.Model, userOnly, nil},
		{"writer.timeout", &c.Writer.Timeout, userOnly, c.checkWriterTimeout},
		{"writer.daily_tokens", &c.Writer.DailyTokens, userOnly, nil},
		{"writer.pause", &c.Writer.Pause, userOnly, nil},
		{"writer.headless", &c.Writer.Headless, userOnly, nil},
		{"snapshot.enabled", &c.Snapshot.Enabled, userOnly, nil},
		{"snapshot.timeout", &c.Snapshot.Timeout, userOnly, nil},
		{"snapshot.max_file_size", &c.Snapshot.MaxFileSize, userOnly, nil},
		{"encryption.enabled", &c.Encryption.Enabled, userOnly, nil},
		{"encryption.key_file", &c.Encryption.KeyFile, userOnly, nil},
		{"quota.max_size", &c.Quota.MaxSize, userOnly, nil},
		{"quota.max_age", &c.Quota.MaxAge, userOnly, nil},
		{"quota.per_session", &c.Quota.PerSession, userOnly, nil},

		// These are seldom changed.
		{"route", &c.Route, anyone, name(&c.Route)},
		{"agent.type", &c.AgentType, userOnly, name(&c.AgentType)},
		{"agent.id", &c.AgentID, userOnly, name(&c.AgentID)},
		{"triggers.token_interval", &c.Triggers.TokenInterval, anyone, nil},
		{"triggers.context_size", &c.Triggers.ContextSize, anyone, nil},
		{"triggers.shares", &c.Triggers.Shares, anyone, c.checkShares},
		{"triggers.compacts_at", &c.Triggers.CompactsAt, anyone, nil},
		{"triggers.time", &c.Triggers.Time, anyone, nil},
		{"triggers.task", &c.Triggers.Task, anyone, nil},
		{"triggers.phase", &c.Triggers.Phase, anyone, nil},
		{"triggers.commit", &c.Triggers.Commit, anyone, nil},
		{"triggers.fixed", &c.Triggers.Fixed, anyone, nil},
		{"triggers.files", &c.Triggers.Files, anyone, nil},
		{"triggers.thoughts", &c.Triggers.Thoughts, anyone, nil},
		{"triggers.wear", &c.Triggers.Wear, anyone, nil},
		{"triggers.risky", &c.Triggers.Risky, anyone, nil},
		patterns("triggers.risky_patterns", &c.Triggers.RiskyPatterns, anyone),
		{"triggers.advice", &c.Triggers.Advice, anyone, nil},
		{"files.thoughts", &c.Files.Thoughts, anyone, globs},
		{"files.trackers", &c.Files.Trackers, anyone, globs},
		{"files.handoffs", &c.Files.Handoffs, anyone, globs},
		{"drift.paths", &c.DriftPaths, anyone, nil},
		{"export.auto", &c.ExportAuto, userOnly, func() error { return checkFormats(c.ExportAuto, formats) }},
		{"watch.autostart", &c.Watch.Autostart, userOnly, nil},
		{"watch.idle", &c.Watch.Idle, userOnly, nil},
	}
	layer := func(key string, rule *policy.LayerRule) {
		settings = append(settings,
			Setting{key + ".strategy", &rule.Strategy, userOnly, func() error { return c.Layers.Validate() }},
			patterns(key+".patterns", &rule.Patterns, userOnly))
	}
	layer("layers.critical", &c.Layers.Critical)
	layer("layers.important", &c.Layers.Important)
	layer("layers.useful", &c.Layers.Useful)
	layer("layers.ephemeral", &c.Layers.Ephemeral)
	return settings
}

// regexps is a list of regular expressions. Unlike other lists, one text is never split at commas.
type regexps []string

func patterns(key string, list *[]string, project bool) Setting {
	return Setting{key, (*regexps)(list), project, func() error {
		for i, pattern := range *list {
			// The pattern itself may be a secret, so the error does not repeat it.
			if _, err := regexp.Compile(pattern); err != nil {
				return fmt.Errorf("pattern %d is not a regular expression in Go's syntax", i+1)
			}
			if strings.Contains(pattern, "\b") { // No text holds one, so the pattern would silently never match.
				return fmt.Errorf(`pattern %d holds a backspace, which is what YAML makes of \b in double quotes; use single quotes`, i+1)
			}
		}
		return nil
	}}
}
