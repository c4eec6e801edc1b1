package session

import (
	"fmt"
	"regexp"

	"ckpt/internal/checkpoint"
)

// Patterns are the user's regular expressions that put a text into a layer.
type Patterns struct {
	Critical  []string `json:"critical"`
	Important []string `json:"important"`
	Useful    []string `json:"useful"`
	Ephemeral []string `json:"ephemeral"`
}

// Matcher holds compiled Patterns. A nil Matcher matches nothing.
type Matcher struct{ rules []layerPattern }

type layerPattern struct {
	layer   checkpoint.Layer
	pattern *regexp.Regexp
}

// Compile returns a matcher that ignores letter case.
func (p Patterns) Compile() (*Matcher, error) {
	var rules []layerPattern
	layers := []checkpoint.Layer{checkpoint.Critical, checkpoint.Ephemeral, checkpoint.Important, checkpoint.Useful}
	for i, sources := range [][]string{p.Critical, p.Ephemeral, p.Important, p.Useful} {
		for _, source := range sources {
			pattern, err := regexp.Compile("(?i)" + source)
			if err != nil {
				return nil, fmt.Errorf("layers.%s.patterns: %q is not a regular expression: %w", layers[i], source, err)
			}
			rules = append(rules, layerPattern{layers[i], pattern})
		}
	}
	return &Matcher{rules}, nil
}

// Layer returns the layer that a pattern gives the text, or "". Critical wins, then ephemeral.
func (m *Matcher) Layer(text string) checkpoint.Layer {
	if m == nil {
		return ""
	}
	for _, rule := range m.rules {
		if rule.pattern.MatchString(text) {
			return rule.layer
		}
	}
	return ""
}

// PatternReason is the Reason of an item that a pattern put into a layer.
func PatternReason(layer checkpoint.Layer) string {
	return "matches a pattern of the " + string(layer) + " layer"
}

// Use sets the user's patterns. Call it before Apply, so that critical text is never lost to pool limits.
func (s *State) Use(p Patterns) (err error) {
	s.matcher, err = p.Compile()
	return err
}
