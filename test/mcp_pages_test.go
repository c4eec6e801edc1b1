package test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

func TestMCPGivesAnAgentALongReplyInPages(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{"word ", "日本語", "\"\"\"", "\\\\", "🙂", "\n"}
	var text strings.Builder
	for text.Len() < 200_000 {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	context, _ := json.Marshal(map[string]string{"text": text.String()})
	c := h.MCP("--agent", "claude")
	c.Call("workflow_checkpoint_save", `{"goal":"Ship the importer","context":`+string(context)+`}`)
	if whole := h.MCP().Call("workflow_checkpoint_load", "{}"); gjson.Get(whole, "context").Raw != string(context) {
		t.Errorf("a script got %d bytes", len(whole))
	}

	var joined strings.Builder
	for page, more := 1, true; more; page++ {
		content := c.Request("tools/call", fmt.Sprintf(`{"name":"workflow_checkpoint_load","arguments":{"page":%d}}`, page)).Get("result.content")
		part := content.Get("0.text")
		if len(part.Str) > 24_000 || len(content.Raw) > 38_000 || !utf8.ValidString(part.Str) {
			t.Errorf("page %d has %d bytes, and %d as JSON", page, len(part.Str), len(content.Raw))
		}
		joined.WriteString(part.Str)
		more = strings.Contains(content.Get("1.text").Str, fmt.Sprint("page: ", page+1))
		// The latest checkpoint changes while the pages are read.
		c.Call("workflow_checkpoint_save", fmt.Sprintf(`{"context":{"read":%d}}`, page))
	}
	if gjson.Get(joined.String(), "context").Raw != string(context) {
		t.Errorf("the pages join to %d other bytes", joined.Len())
	}
	for arguments, want := range map[string]string{`{"page":99}`: "no page 99", `{"page":"two"}`: "not a number", `{"page":-1}`: "not a number"} {
		if text, failed := c.Try("workflow_checkpoint_load", arguments); !failed || !strings.Contains(text, want) {
			t.Errorf("%s: %.200s", arguments, text)
		}
	}
}

func TestMCPAnswersBatchesWhereTheProtocolHasThem(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	const calls = `[{"jsonrpc":"2.0","id":1,"method":"ping"}, 7, {"jsonrpc":"2.0","id":1,"method":"ping"}, {"jsonrpc":"2.0","id":2,"method":"none"},` +
		`{"jsonrpc":"2.0","id":"note","method":"tools/call","params":{"name":"remember","arguments":{"text":"The ledger is append-only"}}}]`
	serve := func(version string, lines ...string) (replies []gjson.Result) {
		hello := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + version + `","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
		for line := range strings.Lines(h.Exec(hello+"\n"+strings.Join(lines, "\n"), testbed.Binary("ckpt"), "mcp").Stdout) {
			if reply := gjson.Parse(line); reply.Get("id").Raw != "0" {
				replies = append(replies, reply)
			}
		}
		return replies
	}
	refused := serve("2025-06-18", notification, calls)
	if len(refused) != 1 || refused[0].Get("error.code").Int() != -32600 {
		t.Errorf("in a version without batches: %v", refused)
	}
	testbed.Lacks(t, h.Try("recall", "ledger").Stdout, "append-only")

	replies := serve("2025-03-26", "["+notification+"]", "[]", calls)
	if len(replies) != 2 || replies[0].Get("error.code").Int() != -32600 || replies[1].Get("#").Int() != 5 || replies[1].Get("#.error|#").Int() != 3 {
		t.Fatalf("%v", replies)
	}
	testbed.Has(t, replies[1].Get(`#(id=="note").result`).Raw, "Remembered")
}
