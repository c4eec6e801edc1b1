package mcp

import (
	"cmp"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/memory"
	"ckpt/internal/store"
)

func (s *Server) addMemoryTools(server *sdk.Server) error {
	return errors.Join(
		addTool(s, server, "remember", "Keep a lasting note for this project.", adds, call.remember),
		addTool(s, server, "recall", "Search notes, checkpoints and past sessions.", reads, call.recall),
	)
}

type rememberArguments struct {
	Text     string `json:"text" jsonschema:"category: text [tags: a, b]"`
	Category string `json:"category,omitempty"`
	Tags     texts  `json:"tags,omitempty"`
	Example  string `json:"example,omitempty"`
	Critical bool   `json:"critical,omitempty" jsonschema:"Pin into every brief"`
	Global   bool   `json:"global,omitempty" jsonschema:"For all projects"`
}

func (c call) remember(in rememberArguments) (string, error) {
	note, err := memory.Remember(c.Workspace, checkpoint.Note{
		Text: in.Text, Category: in.Category, Tags: in.Tags, Example: in.Example, Critical: in.Critical, Origin: checkpoint.FromAgent,
	}, in.Global)
	return memory.DescribeNote(note), err
}

type recallArguments struct {
	Query    string `json:"query" jsonschema:"Words, or \"recent\""`
	Tag      string `json:"tag,omitempty"`
	Category string `json:"category,omitempty"`
	Route    string `json:"route,omitempty"`
	Since    string `json:"since,omitempty" jsonschema:"7d or a date"`
	Limit    int    `json:"limit,omitempty"`
}

func (c call) recall(in recallArguments) (text string, err error) {
	query := store.Query{Text: in.Query, Tag: in.Tag, Category: in.Category, Route: in.Route, Limit: cmp.Or(max(in.Limit, 0), memory.UsualHits)}
	if in.Since != "" {
		if query.Since, err = config.ParseSince(in.Since, c.Now()); err != nil {
			return "", fmt.Errorf("since: %w", err)
		}
	}
	hits, err := memory.Recall(c.Workspace, query)
	return memory.DescribeHits(hits), err
}
