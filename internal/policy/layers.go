package policy

import (
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// The strategies by which a layer is compressed.
const (
	// Keep shows a layer's lines whole, before those of any layer that is trimmed.
	Keep = "keep"
	// Trim lets a layer's lines compete by rank for the room that is left, and shortens long ones.
	Trim = "trim"
	// Drop leaves a layer out of the brief.
	Drop = "drop"
)

// Layers is the configuration section "layers".
type Layers struct {
	Critical  LayerRule `json:"critical"`
	Important LayerRule `json:"important"`
	Useful    LayerRule `json:"useful"`
	Ephemeral LayerRule `json:"ephemeral"`
}

// LayerRule says how one layer is compressed, and which texts the user puts into it.
type LayerRule struct {
	Strategy string   `json:"strategy"`
	Patterns []string `json:"patterns"`
}

// DefaultLayers keeps what is critical, trims what is important or useful, and drops the rest.
func DefaultLayers() Layers {
	return Layers{LayerRule{Strategy: Keep}, LayerRule{Strategy: Trim}, LayerRule{Strategy: Trim}, LayerRule{Strategy: Drop}}
}

// Validate names the first setting that is wrong.
func (l Layers) Validate() error {
	for _, layer := range checkpoint.Layers() {
		if s := l.Strategy(layer); s != Keep && s != Trim && s != Drop {
			return fmt.Errorf("layers.%s.strategy: %q is not keep, trim or drop", layer, s)
		}
	}
	_, err := l.Patterns().Compile()
	return err
}

// Patterns returns the user's patterns for the fold.
func (l Layers) Patterns() session.Patterns {
	return session.Patterns{
		Critical: l.Critical.Patterns, Important: l.Important.Patterns, Useful: l.Useful.Patterns, Ephemeral: l.Ephemeral.Patterns,
	}
}

// Strategy says how a layer is compressed. It takes an unknown layer to be important.
func (l Layers) Strategy(layer checkpoint.Layer) string {
	strategy, fallback := l.Important.Strategy, Trim
	switch layer {
	case checkpoint.Critical:
		strategy, fallback = l.Critical.Strategy, Keep
	case checkpoint.Useful:
		strategy = l.Useful.Strategy
	case checkpoint.Ephemeral:
		strategy, fallback = l.Ephemeral.Strategy, Drop
	}
	if strategy == "" {
		return fallback
	}
	return strings.ToLower(strategy)
}

// Matcher compiles the user's patterns. Validate has reported any that are wrong.
func (l Layers) Matcher() *session.Matcher {
	m, _ := l.Patterns().Compile()
	return m
}
