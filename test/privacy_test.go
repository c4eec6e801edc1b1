package test

import (
	"fmt"
	"strings"
	"testing"

	"ckpt/internal/synth"
	"ckpt/internal/testbed"
)

func TestOnlyCkptsOwnVariablesAreRecorded(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	workedSession(h.With("CKPT_BUCKET_LOGIN=plumtree-otter"), "claude")
	if strings.Contains(h.StoreBytes(), "plumtree-otter") {
		t.Error("another program's variable is in the store")
	}
}

func TestACallersPatternsHoldInAnAgentsSession(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	workedSession(h, "claude")
	careful := h.With("CKPT_REDACT_PATTERNS=ACME-[0-9]{6}")
	careful.Ckpt("save", "--decision", "Bill ACME-123456 monthly")
	careful.MCP("--agent", "claude").Call("remember", `{"text":"Bill ACME-654321 yearly"}`)
	testbed.Lacks(t, h.Ckpt("recall", "bill"), "ACME-123456", "ACME-654321")
}

func TestASessionKeepsItsProjectsSettingsInAnotherFolder(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write(".ckpt.yaml", "redact:\n  patterns: ['ACME-[0-9]{6}']\n")
	s := workedSession(h, "codex")
	s.Dir = t.TempDir()
	s.Turn("Never bill ACME-123456 twice.", "Understood.")
	brief := h.Ckpt("show")
	testbed.Has(t, brief, "Never bill")
	testbed.Lacks(t, brief, "ACME-123456")
}

func TestASecretThatIsHandedOverIsNeitherStoredNorPushed(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		const secret = "Zq8Secret41x"
		s, folder := h.Session(agent), t.TempDir()
		for _, prompt := range []string{"Deploy it: login bob, pass %s", "Deploy with my API key:\n%s", "Deploy. Das Passwort ist %s", "Deploy, пароль %s"} {
			s.Turn(fmt.Sprintf(prompt, secret), "Deployed.")
		}
		for _, command := range []string{
			"gh secret set K --body %s", "echo %s | docker login --password-stdin", "echo %s | sudo -S make install",
			`mysql -e "CREATE USER bob IDENTIFIED BY '%s'"`, "mysql -u root -p%s shop",
		} {
			s.Turn("Go on.", "It failed.", synth.Run(fmt.Sprintf(command, secret), "error", 1))
		}
		testbed.Has(t, h.Ckpt("recall", "mysql root"), "-p[redacted] shop")
		h.Ckpt("push", folder, "--all")
		if strings.Contains(h.StoreBytes()+pushed(h, folder), secret) {
			t.Error("the secret was stored")
		}
	})
}
