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
		{"Traceback (most recent call last):\n  File \"a.py\", line 3\n    run()\ndb.Gone: the row left\n", false, []string{"db.Gone: the row left"}},
		{"thread 'main' panicked at a.rs:9:3:\nindex too far\n", false, []string{"thread 'main' panicked at a.rs:9:3:", "index too far"}},
		{"{\"error\":\"slow_down\"}\n{\"error\":null}\nconnect ECONNRESET\nSegmentation fault\n", false, []string{`{"error":"slow_down"}`, "connect ECONNRESET", "Segmentation fault"}},
		{"FEHLER: Relation fehlt\nОШИБКА: нет таблицы\nHTTP/1.1 200 OK\nHTTP/2 502\napi 0/1 CrashLoopBackOff\n", false, []string{"FEHLER: Relation fehlt", "ОШИБКА: нет таблицы", "HTTP/2 502", "api 0/1 CrashLoopBackOff"}},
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
