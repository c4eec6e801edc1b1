package policy_test

import (
	"testing"

	"ckpt/internal/policy"
)

func TestSourceCodeIsNoCommonFile(t *testing.T) {
	for file, common := range map[string]bool{
		"CHANGELOG.md": true, "docs/Readme.rst": true, "CHANGES": true, "web/package-lock.json": true, "Cargo.lock": true, "requirements.txt": true,
		"store/changes.go": false, "tools/changelog.py": false, "readme.test.ts": false, "docs/limits.md": false, "Makefile": false,
	} {
		if policy.IsCommonFile(file) != common {
			t.Errorf("%s should be common: %v", file, common)
		}
	}
}
