package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/config"
	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/render"
	"ckpt/internal/harness"
	"ckpt/internal/store"
)

func (s *Server) addMemoryTools(server *sdk.Server) error {
	return errors.Join(
		addTool(s, server, "remember", "Keep a lasting note for this project.", adds, call.remember),
		addTool(s, server, "recall", "Search notes and past sessions, or open a hit.", reads, call.recall),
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
	origin := checkpoint.FromAgent
	if in.Critical {
		origin = memory.OriginOfPin(c.Workspace, c.target, in.Text)
	}
	// Such a client has not asked the user about this call, but does for the tool that only pins.
	unasked := in.Critical && origin == checkpoint.FromAgent && c.client.AddsUnasked
	note, err := memory.Remember(c.Workspace, checkpoint.Note{
		Text: in.Text, Category: in.Category, Tags: in.Tags, Example: in.Example, Critical: in.Critical && !unasked, Origin: origin,
	}, in.Global)
	if unasked && !note.Critical {
		return fmt.Sprintf("%s, but not pinned. To pin it, call %s with that noteId, which asks the user.", memory.DescribeNote(note), harness.PinTool), err
	}
	return memory.DescribeNote(note), err
}

type recallArguments struct {
	Query    string `json:"query,omitempty" jsonschema:"Words, or \"recent\""`
	ID       string `json:"id,omitempty" jsonschema:"Hit to open"`
	File     string `json:"file,omitempty" jsonschema:"Work that changed it"`
	Tag      string `json:"tag,omitempty"`
	Category string `json:"category,omitempty"`
	Route    string `json:"route,omitempty"`
	Since    string `json:"since,omitempty" jsonschema:"7d or a date"`
	Limit    int    `json:"limit,omitempty"`
}

func (c call) recall(in recallArguments) (text string, err error) {
	if in.ID != "" {
		return c.open(in.ID)
	}
	query := store.Query{Text: in.Query, File: in.File, Tag: in.Tag, Category: in.Category, Route: in.Route, Limit: cmp.Or(max(in.Limit, 0), memory.UsualHits)}
	if in.Since != "" {
		if query.Since, err = config.ParseSince(in.Since, c.Now()); err != nil {
			return "", fmt.Errorf("since: %w", err)
		}
	}
	hits, err := memory.Recall(c.Workspace, query, memory.ThisProject)
	if len(hits) == 0 {
		return memory.NothingFound, err
	}
	for _, hit := range hits {
		text += hit.Heading(memory.ThisProject) + "\n" + memory.Indented(hit.Snippet)
	}
	return text + "For more around a hit, call recall with its id.\n", err
}

func (c call) open(id string) (string, error) {
	opened, err := memory.Open(c.Workspace, strings.TrimSpace(id), 0, memory.ThisProject)
	switch {
	case err != nil:
		return "", err
	case opened.Note != nil:
		return memory.DescribeWholeNote(*opened.Note), nil
	case opened.Conversation != nil:
		return opened.Conversation.Describe("recall with id"), nil
	}
	text, err := render.Checkpoint(c.Workspace, opened.Checkpoint, brief.FullBudget)
	return strings.TrimRight(text.Text, "\n") + "\n\n" + memory.HowToResume(c.Workspace, opened.Checkpoint), err
}
