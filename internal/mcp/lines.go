package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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

const (
	maxMessageBytes = 16 << 20
	maxBatch        = 1000
	// lastWithBatches is the last version of the protocol that has batches. Versions are dates.
	lastWithBatches = "2025-03-26"
)

// lines is the stdio transport: one message or batch to a line. The SDK's own ends the server at a message
// that it cannot read, which leaves the agent without the tools for the rest of its session, and
// drops the calls in hand when the input ends.
type lines struct {
	in *bufio.Reader
	// waiting holds the messages of the last line that are yet to be handed on.
	waiting []jsonrpc.Message
	ended   bool
	// batches says that the client asked for a version of the protocol that has them.
	batches bool

	// mu guards the rest. settled is signalled at each response and at Close.
	mu      sync.Mutex
	settled *sync.Cond
	out     io.Writer
	// unanswered holds the calls in hand, each with its batch if it came in one.
	unanswered map[jsonrpc.ID]*batch
	closed     bool
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{in: bufio.NewReaderSize(in, 64<<10), out: out, unanswered: map[jsonrpc.ID]*batch{}}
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
	for len(l.waiting) == 0 && !l.ended {
		line, more := readLine(l.in)
		l.accept(bytes.TrimSpace(line))
		l.ended = !more
	}
	if len(l.waiting) > 0 {
		message := l.waiting[0]
		l.waiting = l.waiting[1:]
		return message, nil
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
	var within *batch
	if response, ok := message.(*jsonrpc.Response); ok {
		within = l.unanswered[response.ID]
		delete(l.unanswered, response.ID)
		l.settled.Signal()
	}
	return l.send(data, within)
}

// batch gathers the answers to the calls of one line, which go out together.
type batch struct {
	answers [][]byte
	// open counts the answers that are yet to come.
	open int
}

func (l *lines) send(data []byte, within *batch) error {
	if within != nil {
		within.answers = append(within.answers, data)
		if within.open--; within.open > 0 {
			return nil
		}
		data = slices.Concat([]byte("["), bytes.Join(within.answers, []byte(",")), []byte("]"))
	}
	_, err := l.out.Write(append(data, '\n'))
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

// accept takes a line's messages, and answers what is none with an error.
func (l *lines) accept(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A failure to write shows again at the next response, and ends the server then.
	switch {
	case len(line) == 0:
	case len(line) > maxMessageBytes:
		_ = l.send(unreadable(line, jsonrpc.CodeParseError, errors.New("it is too large")), nil)
	case line[0] == '[':
		l.acceptBatch(line)
	default:
		if err := l.take(line, nil); err != nil {
			_ = l.send(unreadable(line, jsonrpc.CodeParseError, err), nil)
		}
	}
}

func (l *lines) acceptBatch(line []byte) {
	var parts []json.RawMessage
	switch err := json.Unmarshal(line, &parts); {
	case err != nil:
		_ = l.send(unreadable(nil, jsonrpc.CodeParseError, err), nil)
	case !l.batches || len(parts) == 0 || len(parts) > maxBatch:
		err = fmt.Errorf("a batch has 1 to %d messages, and needs a protocol version up to %s", maxBatch, lastWithBatches)
		_ = l.send(unreadable(nil, jsonrpc.CodeInvalidRequest, err), nil)
	default:
		var refusals [][]byte
		within := &batch{}
		for _, part := range parts {
			if err := l.take(part, within); err != nil {
				refusals = append(refusals, unreadable(part, jsonrpc.CodeInvalidRequest, err))
			}
		}
		within.open += len(refusals)
		for _, refusal := range refusals {
			_ = l.send(refusal, within)
		}
	}
}

// take queues one message, and notes the answer that it is owed.
func (l *lines) take(data []byte, within *batch) error {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return err
	}
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		if other, inHand := l.unanswered[request.ID]; inHand && cmp.Or(other, within) != nil {
			return errors.New("a call with its id is still in hand")
		}
		if l.unanswered[request.ID] = within; within != nil {
			within.open++
		}
		if request.Method == "initialize" {
			l.batches = gjson.GetBytes(request.Params, "protocolVersion").Str <= lastWithBatches
		}
	}
	l.waiting = append(l.waiting, message)
	return nil
}

// unreadable returns the error that answers a message, under its id if that can be found.
func unreadable(message []byte, code int, cause error) []byte {
	id := gjson.GetBytes(message, "id")
	if id.Type != gjson.Number && id.Type != gjson.String || !gjson.Valid(id.Raw) {
		id.Raw = ""
	}
	text, _ := encode(fmt.Sprintf("ckpt: cannot read the message: %.200s; send one JSON-RPC message to a line, with a context of up to %d MB and %d levels",
		cause, engine.MaxContextBytes>>20, engine.MaxContextDepth))
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, cmp.Or(id.Raw, "null"), code, text)
}
