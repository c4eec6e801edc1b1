package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"ckpt/internal/engine"
)

const maxMessageBytes = 16 << 20

// lines is the stdio transport: one message to a line. The SDK's own ends the server at a message
// that it cannot read, which leaves the agent without the tools for the rest of its session, and
// drops the calls in hand when the input ends.
type lines struct {
	in *bufio.Reader

	// mu guards the rest. settled is signalled at each response and at Close.
	mu         sync.Mutex
	settled    *sync.Cond
	out        io.Writer
	unanswered map[jsonrpc.ID]bool
	closed     bool
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{in: bufio.NewReaderSize(in, 64<<10), out: out, unanswered: map[jsonrpc.ID]bool{}}
	l.settled = sync.NewCond(&l.mu)
	return l
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) { return l, nil }

func (*lines) SessionID() string { return "" }

// Close cannot interrupt a read of standard input. That ends when the client closes it.
func (l *lines) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.settled.Signal()
	return nil
}

// Read reports the end of the input only once each call has its answer.
func (l *lines) Read(context.Context) (jsonrpc.Message, error) {
	for more := true; more; {
		var line []byte
		line, more = readLine(l.in)
		if message := l.accept(line); message != nil {
			return message, nil
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.unanswered) > 0 && !l.closed {
		l.settled.Wait()
	}
	return nil, io.EOF
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err = l.out.Write(append(data, '\n'))
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(l.unanswered, response.ID)
		l.settled.Signal()
	}
	return err
}

// readLine drops the middle of a line that is too large. The id to answer to may be at either end.
func readLine(reader *bufio.Reader) (line []byte, more bool) {
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) > maxMessageBytes+reader.Size() {
			line = slices.Delete(line, maxMessageBytes, len(line)-reader.Size())
		}
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err == nil
		}
	}
}

// accept returns a line's message, or answers a line that holds none with an error.
func (l *lines) accept(line []byte) jsonrpc.Message {
	if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	var message jsonrpc.Message
	err := errors.New("it is too large")
	if len(line) <= maxMessageBytes {
		message, err = jsonrpc.DecodeMessage(line)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.refuse(line, err)
		return nil
	}
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		l.unanswered[request.ID] = true
	}
	return message
}

func (l *lines) refuse(line []byte, cause error) {
	id := gjson.GetBytes(line, "id")
	if id.Type != gjson.Number && id.Type != gjson.String || !gjson.Valid(id.Raw) {
		id.Raw = ""
	}
	text, _ := encode(fmt.Sprintf("ckpt: cannot read the message: %.200s; send one JSON-RPC message to a line, with a context of up to %d MB and %d levels",
		cause, engine.MaxContextBytes>>20, engine.MaxContextDepth))
	// A failure to write shows again at the next response, and ends the server then.
	_, _ = fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`+"\n", cmp.Or(id.Raw, "null"), jsonrpc.CodeParseError, text)
}
