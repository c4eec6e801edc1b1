package redact_test

import (
	"os"
	"strings"
	"testing"

	"ckpt/internal/redact"
	"ckpt/internal/testbed/expect"
)

// cleanAll cleans the messages of a conversation, which are parted by → and start with the user's. The last is
// the user's too.
func cleanAll(conversation string) string {
	var c redact.Conversation
	messages := strings.Split(conversation, "→")
	for i, message := range messages {
		clean := c.FromUser
		if i%2 == 1 && i < len(messages)-1 {
			clean = c.FromAgent
		}
		messages[i] = new(redact.Redactor).Clean(clean(message))
	}
	return strings.Join(messages, "→")
}

// In a form, {P} is a password, {K} a key and ⏎ a line break. The unseen forms were written after the rules, to
// measure them. If the rules are changed to fit those, they join the tuned ones and new ones are written.
func TestForms(t *testing.T) {
	for name, least := range map[string][2]int{"tuned": {201, 135}, "unseen": {98, 59}} {
		hides := func(form string, secrets ...string) int {
			for _, secret := range secrets {
				cleaned := cleanAll(strings.NewReplacer("{P}", secret, "{K}", secret, "⏎", "\n").Replace(strings.TrimSpace(form)))
				if strings.Contains(cleaned, secret[:6]) || strings.Contains(cleaned, secret[len(secret)-6:]) {
					t.Logf("missed %s in %s", secret, strings.TrimSpace(form))
					return 0
				}
			}
			return 1
		}
		var forms, hidden, passwords, plain int
		for form := range strings.Lines(string(expect.Must(os.ReadFile("testdata/" + name + "-forms.txt")))) {
			if forms++; strings.Contains(form, "{K}") {
				hidden += hides(form, "d41f8a07c3be4e95a1620b7f9c58e3d2", "Qm7ZpL2vXa9RkT4wYc8NbE1sHu6J")
				continue
			}
			hidden += hides(form, "Blue7Falcon!", "winter2031", "xK4#mQ9vTz")
			words := []string{"butterscotch"}
			if name == "unseen" {
				words = []string{"marmalade", "penguin"}
			}
			passwords, plain = passwords+1, plain+hides(form, words...)
		}
		t.Logf("%s: hidden in %d of %d forms; plain words in %d of %d", name, hidden, forms, plain, passwords)
		if hidden < least[0] || plain < least[1] {
			t.Errorf("that is fewer than %v", least)
		}
	}
}

// These sentences talk about secrets and give none.
func TestHarmlessSentences(t *testing.T) {
	var sentences, alarms int
	for line := range strings.Lines(string(expect.Must(os.ReadFile("testdata/harmless.txt")))) {
		if sentences++; cleanAll(line) != line {
			alarms++
			t.Log(cleanAll(line))
		}
	}
	if t.Logf("a false alarm in %d of %d", alarms, sentences); alarms > 2 {
		t.Error("that is more than before")
	}
}
