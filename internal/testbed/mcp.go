package testbed

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/tidwall/gjson"
)

// MCP speaks JSON-RPC to a real `ckpt mcp`, byte for byte as the test words it.
type MCP struct {
	// Instructions are the server's. Meta is sent as the _meta of each call.
	Instructions, Meta string

	t   testing.TB
	in  io.Writer
	out *bufio.Reader
}

// MCP starts a server until the test ends, and greets it as the real clients do.
func (h *Home) MCP(flags ...string) *MCP {
	h.T.Helper()
	return h.MCPWith(h.Command(Binary("ckpt"), append([]string{"mcp"}, flags...)...))
}

// MCPWith is MCP with any command that starts a server.
func (h *Home) MCPWith(cmd *exec.Cmd) *MCP {
	h.T.Helper()
	cmd.Stderr = os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		h.T.Fatal(err)
	}
	h.T.Cleanup(func() {
		_ = in.Close()
		if err := cmd.Wait(); err != nil {
			h.T.Error("the server did not end cleanly:", err)
		}
	})
	c := &MCP{Meta: "{}", t: h.T, in: in, out: bufio.NewReader(out)}
	c.Request("server/discover", "{}")
	reply := c.Request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	c.Instructions = reply.Get("result.instructions").Str
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

// Request sends a request and returns the reply.
func (c *MCP) Request(method, params string) gjson.Result {
	c.t.Helper()
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	line, err := c.out.ReadString('\n')
	if err != nil {
		c.t.Fatal(err)
	}
	return gjson.Parse(line)
}

// Try calls a tool, which may fail.
func (c *MCP) Try(tool, arguments string) (text string, failed bool) {
	c.t.Helper()
	reply := c.Request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s,"_meta":%s}`, tool, arguments, c.Meta))
	return reply.Get("result.content.0.text").Str + reply.Get("error.message").Str, reply.Get("result.isError").Bool() || reply.Get("error").Exists()
}

// Call calls a tool, which must succeed, and returns its text.
func (c *MCP) Call(tool, arguments string) string {
	c.t.Helper()
	text, failed := c.Try(tool, arguments)
	if failed {
		c.t.Fatalf("%s %.200s: %s", tool, arguments, text)
	}
	return text
}

// Descriptions returns what a client sends to the model about the server with every request.
func (c *MCP) Descriptions() string {
	return c.Instructions + c.Request("tools/list", "{}").Get("result.tools.#.[name,description,inputSchema]").Raw
}
