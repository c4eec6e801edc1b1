// Package mcp answers agents' tool calls as an MCP server on standard input and output.
// Its descriptions are short because a client sends them with every request to the model.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/config"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/sys/plainjson"
)

const instructions = "Memory across compactions and sessions. Save a checkpoint at milestones, remember lasting facts, " +
	"and recall or load when earlier work is missing from your context."

// Server serves one client.
type Server struct {
	Options workspace.Options
	Version string
	// Client is the agent that started the server, and ClientPID its process.
	Client    string
	ClientPID int

	// mu serialises calls, which the SDK may make at once, on the one open store.
	mu   sync.Mutex
	base *workspace.Workspace
	// paged is the last reply that had to be cut.
	paged paged
}

// Serve answers requests until the client closes its end.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var snapshots sync.WaitGroup
	defer snapshots.Wait()
	s.Options.Background = snapshots.Go
	server := sdk.NewServer(&sdk.Implementation{Name: "ckpt", Version: s.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	err := errors.Join(s.addCheckpointTools(server), s.addMemoryTools(server), s.addAuditTool(server), s.addUndoTool(server))
	if err != nil {
		return err
	}
	err = server.Run(ctx, newLines(in, out))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.base != nil {
		err = errors.Join(err, s.base.Close())
	}
	return err
}

// call is one use of a tool.
type call struct {
	*workspace.Workspace
	// target is what the client itself tells of its session.
	target caller.Target
	// client is empty if ckpt does not know the one that is calling.
	client harness.Traits
}

// access says what a tool does to the store. Codex runs a tool unasked only if it is annotated so.
type access bool

const (
	reads access = true
	adds  access = false
)

// addTool registers a tool whose arguments decode into In. The SDK's typed helper is not used
// because it decodes them into a map first, which reorders keys and rounds large numbers.
func addTool[In any](s *Server, server *sdk.Server, name, description string, use access, handle func(call, In) (string, error)) error {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: customSchemas()})
	if err != nil {
		return fmt.Errorf("describe %s: %w", name, err)
	}
	if use == reads {
		properties := map[string]*jsonschema.Schema{pageArgument: {Type: "integer"}}
		maps.Copy(properties, schema.Properties)
		schema.Properties = properties
		schema.PropertyOrder = append(schema.PropertyOrder, pageArgument)
	}
	no := false
	tool := &sdk.Tool{
		Name: name, Description: description, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: bool(use), DestructiveHint: &no, OpenWorldHint: &no},
	}
	server.AddTool(tool, func(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		texts, err := s.inPages(request, use, func(arguments json.RawMessage) (string, error) {
			var in In
			if err := decode(arguments, &in); err != nil {
				return "", fmt.Errorf("%w; %s takes %s", err, name, strings.Join(schema.PropertyOrder, ", "))
			}
			return s.run(request, func(c call) (string, error) { return handle(c, in) })
		})
		if err != nil {
			texts = []string{"ckpt: " + err.Error()}
		}
		result := &sdk.CallToolResult{IsError: err != nil}
		for _, text := range texts {
			result.Content = append(result.Content, &sdk.TextContent{Text: text})
		}
		return result, nil
	})
	return nil
}

// decode refuses an unknown argument, whose content would otherwise be lost without a word.
func decode(arguments json.RawMessage, into any) error {
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(string(arguments), "{}")))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func encode(value any) (string, error) { return plainjson.Encode(value, "", "") }

// run gives a call a workspace with the settings as they are now, in the place of the calling session.
func (s *Server) run(request *sdk.CallToolRequest, handle func(call) (string, error)) (string, error) {
	var err error
	if s.base == nil {
		if s.base, err = workspace.New(s.Options, ""); err != nil {
			return "", err
		}
	}
	defer s.base.Rest()
	env := s.Options.Env
	ws, err := s.base.For(cmp.Or(agents.Project(env.Get), "."), env)
	if err != nil {
		return "", err
	}
	if err := ws.Problems.Between(config.Invalid, config.Invalid); err != nil {
		return "", err
	}
	snapshots.Migrate(ws)
	defer upkeep.AfterSaves(ws)
	target := caller.Target{Client: cmp.Or(s.Client, caller.AnyClient), ClientPID: s.ClientPID, Current: agents.Session(request.Params.Meta)}
	off := ws.Off(target.Current)
	if ws, err = caller.InSession(ws, target); err != nil {
		return "", err
	}
	if off = cmp.Or(off, ws.Off("")); off != nil {
		return "", fmt.Errorf("%w, so nothing is stored or restored; go on without it", off)
	}
	client, _ := greeted(request)
	return handle(call{ws, target, client})
}
