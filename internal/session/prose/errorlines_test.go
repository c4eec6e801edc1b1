package prose

import (
	"fmt"
	"strings"
	"testing"

	"ckpt/internal/testbed/expect"
)

func TestErrorLines(t *testing.T) {
	for _, test := range []struct {
		output string
		failed bool
		want   []string
	}{
		{"Compiling\r\n10%\r50%\rerror[E0432]: unresolved   import\r\n --> src/a.rs:3:5\r\nmore\r\n", false, []string{"error[E0432]: unresolved import", "--> src/a.rs:3:5"}},
		{"Unhandled exception. System.IndexOutOfRangeException: too far\n", false, []string{"Unhandled exception. System.IndexOutOfRangeException: too far"}},
		{"✓ reports an Error: when empty\ntest result: ok. 3 passed; 0 failed\nFailed: 0\n", true, []string{}},
		{"a.go:12: return err\nwe handle errors here\n", false, []string{}},
		{"a.go:12: undefined: x\nsome errors remain\n", true, []string{"a.go:12: undefined: x", "some errors remain"}},
		{"fatal: no upstream\n\nfatal: no upstream\n", true, []string{"fatal: no upstream"}},
	} {
		expect.Equal(t, ErrorLines(test.output, test.failed, 5), test.want)
	}
}

func TestErrorsAreNotCrowdedOutByWarnings(t *testing.T) {
	var output strings.Builder
	for i := range 30 {
		fmt.Fprintf(&output, "warning: unused variable v%d\n", i)
	}
	expect.Equal(t, ErrorLines(output.String()+"TypeError: x is null\n", false, 2), []string{"warning: unused variable v0", "TypeError: x is null"})
}
