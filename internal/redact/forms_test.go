package redact_test

import (
	"os"
	"strings"
	"testing"

	"ckpt/internal/redact"
)

// The forms were written after the rules, to measure them. Rules that are mended to fit one need new forms.
// In a form, {P} is a password, {K} a key and ⏎ a line break.
func TestUnseenForms(t *testing.T) {
	data, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	hides := func(form string, secrets ...string) int {
		for _, secret := range secrets {
			cleaned := new(redact.Redactor).Clean(strings.NewReplacer("{P}", secret, "{K}", secret, "⏎", "\n").Replace(strings.TrimSpace(form)))
			if strings.Contains(cleaned, secret[:6]) || strings.Contains(cleaned, secret[len(secret)-6:]) {
				return 0
			}
		}
		return 1
	}
	var forms, hidden, passwords, plain int
	for form := range strings.Lines(string(data)) {
		if forms++; strings.Contains(form, "{K}") {
			hidden += hides(form, "d41f8a07c3be4e95a1620b7f9c58e3d2", "Qm7ZpL2vXa9RkT4wYc8NbE1sHu6J")
			continue
		}
		hidden += hides(form, "Blue7Falcon!", "winter2031", "xK4#mQ9vTz")
		passwords, plain = passwords+1, plain+hides(form, "butterscotch")
	}
	t.Logf("hidden in %d of %d forms; a plain word in %d of %d", hidden, forms, plain, passwords)
	if hidden < 69 || plain < 30 {
		t.Error("that is fewer than docs/measurements.md says")
	}
}
