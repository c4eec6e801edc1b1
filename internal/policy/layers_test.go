package policy_test

import (
	"strings"
	"testing"

	"ckpt/internal/policy"
)

func TestValidateNamesTheSetting(t *testing.T) {
	strategy, pattern := policy.DefaultLayers(), policy.DefaultLayers()
	strategy.Useful.Strategy, pattern.Critical.Patterns = "squash", []string{"("}
	for want, err := range map[string]error{"layers.useful.strategy": strategy.Validate(), "layers.critical.patterns": pattern.Validate()} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if err := policy.DefaultLayers().Validate(); err != nil {
		t.Error(err)
	}
}
