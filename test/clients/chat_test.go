//go:build clients

package clients

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// chatAPI is OpenAI's chat completions API, as one client uses it.
type chatAPI struct {
	// asksForSummary is in the first or the last message of a request for a summary.
	asksForSummary string
	tool           func(step) (name string, args object)
}

func (api chatAPI) purpose(_ *http.Request, body gjson.Result) purpose {
	switch {
	case strings.Contains(body.Get("messages.0").Raw+body.Get("messages.@reverse.0").Raw, api.asksForSummary):
		return forSummary
	case body.Get("tools.#").Int() > 0:
		return forTurn
	}
	return forChore
}

func (api chatAPI) respond(w http.ResponseWriter, body gjson.Result, _ purpose, s step, id int) {
	message, reason := object{"role": "assistant", "content": s.say}, "stop"
	if s.usesTool() {
		name, args := api.tool(s)
		call := object{"index": 0, "id": fmt.Sprint("call_", id), "type": "function", "function": object{"name": name, "arguments": encode(args)}}
		message["tool_calls"], reason = []object{call}, "tool_calls"
	}
	response := func(choice object) object {
		choice["index"] = 0
		return object{"id": fmt.Sprint("chat-", id), "created": 1, "model": body.Get("model").Str, "choices": []object{choice}}
	}
	last := response(object{"delta": object{}, "message": message, "finish_reason": reason})
	last["usage"] = object{"prompt_tokens": s.tokens, "completion_tokens": 50, "total_tokens": s.tokens + 50}
	if !body.Get("stream").Bool() {
		sendJSON(w, last)
		return
	}
	sendEvents(w, response(object{"delta": message}), last)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
