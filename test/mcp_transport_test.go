package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

// The input ends at once and without a newline, as it does for a script that pipes its calls in.
func TestMCPAnswersEveryLineWhateverCameBefore(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	remember := func(text string) string {
		return fmt.Sprintf(`"jsonrpc":"2.0","method":"tools/call","params":{"name":"remember","arguments":{"text":%q}}`, text)
	}
	huge := remember(strings.Repeat("x", 17<<20))
	result := h.Exec(strings.Join([]string{
		`{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\r",
		"",
		"not JSON",
		`{"id":"cut","jsonrpc":"2.0","method":`,
		`{"id":"id first",` + huge + `}`,
		`{` + huge + `,"id":"id last"}`,
		`{"id":"good",` + remember("The ledger is append-only") + `}`,
	}, "\n"), testbed.Binary("ckpt"), "mcp")
	if result.Code != 0 || strings.Count(result.Stdout, "\n") != 6 {
		t.Fatalf("%+v", result)
	}
	replies := map[string]string{}
	for line := range strings.Lines(result.Stdout) {
		replies[gjson.Get(line, "id").Raw] = line
	}
	for id, want := range map[string]string{
		`"hello"`: "instructions", `null`: "cannot read", `"cut"`: "cannot read", `"id first"`: "too large", `"id last"`: "too large", `"good"`: `"result"`,
	} {
		testbed.Has(t, replies[id], want)
	}
	testbed.Has(t, h.Ckpt("recall", "ledger"), "append-only")
}

func TestMCPOutlivesAMessageThatItCannotRead(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	save := func(id int, value string) string {
		return fmt.Sprintf(`{"method":"tools/call","params":{"name":"workflow_checkpoint_save","arguments":{"context":{"a":%s}}},"jsonrpc":"2.0","id":%d}`, value, id)
	}
	// A script may write all its requests and close its end at once.
	result := h.Exec(strings.Join([]string{
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		"not json", "", save(1, strings.Repeat("[", 2000)+strings.Repeat("]", 2000)), save(2, `"`+strings.Repeat("x", 17<<20)+`"`), save(3, "7"),
	}, "\r\n"), testbed.Binary("ckpt"), "mcp")
	testbed.Has(t, result.Stdout, `"id":null,"error"`, `"id":1,"error"`, `"id":2,"error"`, "4 MB", `"id":3,"result"`)
	if result.Code != 0 || len(h.Checkpoints()) != 1 {
		t.Errorf("%+v", result)
	}
}
