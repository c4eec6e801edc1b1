package brief

import (
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
)

// Classify gives the layer of one key of a saved context: by the user's patterns, else by the key's name.
func Classify(key, value string, layers policy.Layers) checkpoint.Layer {
	m := layers.Matcher()
	for _, text := range []string{key, value} {
		if layer := m.Layer(text); layer != "" {
			return layer
		}
	}
	key = strings.ToLower(key)
	names := func(stems string) bool {
		for stem := range strings.FieldsSeq(stems) {
			if strings.Contains(key, stem) {
				return true
			}
		}
		return false
	}
	switch {
	case names("critical goal objective rule constraint requirement decision blocker"):
		return checkpoint.Critical
	case names("task next todo pending progress status error fail plan file"):
		return checkpoint.Important
	case names("ephemeral scratch debug temporary tmp"):
		return checkpoint.Ephemeral
	}
	return checkpoint.Useful
}
