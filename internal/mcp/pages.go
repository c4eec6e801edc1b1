package mcp

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
)

const (
	pageArgument = "page"
	// pageBytes fits most clients: Claude Code takes 25,000 tokens, of which none is shorter than a byte,
	// and Codex and Gemini CLI take about 40,000 bytes.
	pageBytes = 24_000
	// noteBytes is the room for the line that follows a page, and leastPageBytes keeps a page worth its call.
	noteBytes, leastPageBytes = 200, 300
)

// paged is a reply in pages. It is kept because the same call would soon give another text:
// the latest checkpoint changes, and so does its age.
type paged struct {
	call  string
	pages []string
}

// inPages returns the texts of a tool's result: the reply or, if that is too long for the client,
// one page of it and a line about the others.
func (s *Server) inPages(request *sdk.CallToolRequest, use access, reply func(arguments json.RawMessage) (string, error)) ([]string, error) {
	arguments, page := request.Params.Arguments, 1
	if use == reads {
		var err error
		if arguments, page, err = cutPage(arguments); err != nil {
			return nil, err
		}
	}
	call, pages := request.Params.Name+string(arguments), s.paged.pages
	if page == 1 || call != s.paged.call {
		text, err := reply(arguments)
		if err != nil || use == adds {
			return []string{text}, err
		}
		if client, _ := greeted(request); client.ObjectsOnly && !strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
			text = `{"result":` + text + "}"
		}
		if pages = split(text, s.pageLimit(request)); len(pages) > 1 {
			s.paged = paged{call, pages}
		}
	}
	switch {
	case page > len(pages):
		return nil, fmt.Errorf("there is no page %d: the reply has %d", page, len(pages))
	case len(pages) == 1:
		return pages, nil
	case page == len(pages):
		return []string{pages[page-1], fmt.Sprintf("\n[Page %d of %[1]d.]", page)}, nil
	}
	note := fmt.Sprintf("\n[Page %d of %d. The text goes on exactly where it stops: repeat the call with page: %d.]", page, len(pages), page+1)
	return []string{pages[page-1], note}, nil
}

// cutPage takes the page out of a call's arguments, and returns the others in one fixed order.
func cutPage(arguments json.RawMessage) (rest json.RawMessage, page int, err error) {
	fields := map[string]json.RawMessage{}
	if decode(arguments, &fields) != nil {
		return arguments, 1, nil // The tool says what is wrong with them.
	}
	if given, found := fields[pageArgument]; found && (json.Unmarshal(given, &page) != nil || page < 0) {
		return nil, 0, fmt.Errorf("page: %.40s is not a number from 1", given)
	}
	delete(fields, pageArgument)
	rest, err = json.Marshal(fields)
	return rest, max(page, 1), err
}

// pageLimit returns the most bytes that the client takes. It is 0 for a script, which gets a reply whole.
func (s *Server) pageLimit(request *sdk.CallToolRequest) int {
	client, known := greeted(request)
	if !known && s.Client == "" {
		return 0
	}
	if tokens, err := strconv.Atoi(s.Options.Env.Get(client.ReplyTokensVariable)); err == nil && tokens > 0 {
		return min(pageBytes, max(tokens-noteBytes, leastPageBytes))
	}
	if client.ReplyBytes > 0 {
		return client.ReplyBytes - noteBytes
	}
	return pageBytes
}

// greeted returns the client by the name that it gave, which holds even if the server was registered by hand.
func greeted(request *sdk.CallToolRequest) (harness.Traits, bool) {
	if info := request.ClientInfo(); info != nil {
		return agents.Greeting(info.Name)
	}
	return harness.Traits{}, false
}

// split cuts a text between characters. Codex measures a reply as a JSON string, so what is escaped
// there counts twice, once the allowance that its larger limit gives is used up.
func split(text string, limit int) (pages []string) {
	for limit > 0 {
		end, escaped := 0, 0
		for end < len(text) && end < limit && end+escaped < limit*3/2 {
			if b := text[end]; b == '"' || b == '\\' || b < ' ' {
				escaped++
			}
			end++
		}
		if end == len(text) {
			break
		}
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[end]); back++ {
			end--
		}
		pages, text = append(pages, text[:end]), text[end:]
	}
	return append(pages, text)
}
