// Package config reads ckpt's settings: the user's file, the project's, and the environment,
// each over the one before. The defaults need no file.
package config

import (
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
)

// ProjectFile is the name of the config file in the root of a work tree.
const ProjectFile = ".ckpt.yaml"

const userFile = "config.yaml"

// Config holds every setting. Settings gives their keys.
type Config struct {
	Disable bool
	// DisabledBy is the file or variable that set Disable.
	DisabledBy string
	Route      string
	// AgentType and AgentID tell parallel agents on one route apart.
	AgentType, AgentID string

	Restore    policy.Restore
	Triggers   policy.Triggers
	Writer     policy.Writer
	Layers     policy.Layers
	Files      Globs
	Watch      Watch
	Snapshot   Snapshot
	Encryption Encryption
	Quota      Quota

	RedactPatterns []string
	DriftPaths     []string
	ExportAuto     []string
}

// Watch holds the watcher's settings.
type Watch struct {
	Autostart bool
	// Idle is how long the watcher outlives the last activity of any session.
	Idle time.Duration
}

// Snapshot holds the settings of code snapshots.
type Snapshot struct {
	Enabled bool
	// Timeout bounds the snapshot before a risky command.
	Timeout time.Duration
	// MaxFileSize is the size past which an untracked file is left out.
	MaxFileSize Size
}

// Encryption holds the settings of an encrypted store. Without a KeyFile, the OS keychain has the key.
type Encryption struct {
	Enabled bool
	KeyFile string
}

// Quota holds the limits of the store. A zero is no limit.
type Quota struct {
	MaxSize    Size
	MaxAge     time.Duration
	PerSession int
}

// Default returns the settings of a user who has configured nothing.
func Default() Config {
	return Config{
		Route:    checkpoint.DefaultRoute,
		Restore:  policy.DefaultRestore(),
		Triggers: policy.DefaultTriggers(),
		Writer:   policy.DefaultWriter(),
		Layers:   policy.DefaultLayers(),
		Files:    DefaultGlobs(),
		Watch:    Watch{Autostart: true, Idle: 30 * time.Minute},
		Snapshot: Snapshot{Enabled: true, Timeout: 6 * time.Second, MaxFileSize: 10 * megabyte},
		DriftPaths: []string{
			"**/*.prisma", "**/schema.sql", "**/structure.sql", "**/schema.rb", "**/db/schema.ts",
			"**/*.graphql", "**/*.graphqls", "**/*.proto", "**/openapi.*", "**/swagger.*",
			"**/migrations/**", "**/db/migrate/**", "**/alembic/versions/**",
		},
		Quota: Quota{MaxSize: gigabyte, PerSession: 100},
	}
}
