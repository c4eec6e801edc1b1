package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// MinBudget is the smallest budget in which a brief says anything.
const MinBudget = 50

const maxNameLength = 100

// choice returns a check that puts the value into lower case, and refuses one that is not allowed.
func choice[T ~string](value *T, allowed ...T) func() error {
	return func() error {
		if *value = T(strings.ToLower(string(*value))); !slices.Contains(allowed, *value) {
			return fmt.Errorf("%q is not one of %v", *value, allowed)
		}
		return nil
	}
}

// CheckBudget refuses a token budget that is too small for a brief.
func CheckBudget(budget int) error {
	if budget < MinBudget {
		return fmt.Errorf("%d tokens hold no brief; give at least %d", budget, MinBudget)
	}
	return nil
}

func (c *Config) checkShares() error {
	if slices.ContainsFunc(c.Triggers.Shares, func(share int) bool { return share < 1 || share > 100 }) {
		return errors.New("give percentages from 1 to 100, such as [35, 70, 80]")
	}
	return nil
}

// CheckName keeps route and agent names safe as file names and as words in a shell command.
func CheckName(name string) error {
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for part := range strings.SplitSeq(name, "/") {
		odd := strings.ContainsFunc(part, func(r rune) bool {
			return !plain(r) && !unicode.In(r, unicode.Mn, unicode.Mc) && !strings.ContainsRune("._-", r)
		})
		if odd || strings.IndexFunc(part, plain) != 0 || len(name) > maxNameLength {
			return fmt.Errorf("%.120q is not a name; use up to %d letters, digits, '.', '_', '-' and '/', starting with a letter or digit",
				name, maxNameLength)
		}
	}
	return nil
}

func checkFormats(names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, strings.ToLower(name)) {
			return fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
