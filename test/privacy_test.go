package test

import (
	"strings"
	"testing"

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
