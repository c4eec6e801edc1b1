package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/resume"
)

const usualListLength = 20

func (s *Server) addCheckpointTools(server *sdk.Server) error {
	return errors.Join(
		addTool(s, server, "workflow_checkpoint_save", "Save a checkpoint. All fields are optional.", adds, call.save),
		addTool(s, server, "workflow_checkpoint_load", "Load a checkpoint's brief and context; by default the latest.", reads, call.load),
		addTool(s, server, "workflow_checkpoint_list", "List checkpoints, newest first.", reads, call.list),
		addTool(s, server, "workflow_mark_critical", "Pin one text, note or context key so that it is never dropped.", adds, call.markCritical),
	)
}

type saveArguments struct {
	Message   string          `json:"message,omitempty"`
	Goal      string          `json:"goal,omitempty"`
	Done      texts           `json:"done,omitempty"`
	Decisions texts           `json:"decisions,omitempty"`
	NextSteps texts           `json:"nextSteps,omitempty"`
	Blockers  texts           `json:"blockers,omitempty"`
	Context   json.RawMessage `json:"context,omitempty" jsonschema:"Any state, up to 4 MB; load returns it exactly"`
	which
}

// entry describes a checkpoint to an agent.
type entry struct {
	CheckpointID string             `json:"checkpointId"`
	SessionID    string             `json:"sessionId"`
	WorkflowID   string             `json:"workflowId,omitempty"`
	Route        string             `json:"route"`
	Trigger      checkpoint.Trigger `json:"trigger"`
	Created      string             `json:"created"`
	Summary      string             `json:"summary,omitempty"`
}

func describe(meta checkpoint.Meta) entry {
	return entry{meta.ID, meta.Session, meta.Workflow, meta.Route, meta.Trigger, meta.Created.UTC().Format(time.RFC3339), meta.Summary}
}

func (c call) save(in saveArguments) (string, error) {
	saved, err := engine.SaveNow(c.Workspace, engine.Save{
		Target: c.aim(in.which).target, Origin: checkpoint.FromAgent, Message: in.Message, Goal: in.Goal,
		Done: in.Done, Decisions: in.Decisions, NextSteps: in.NextSteps, Blockers: in.Blockers, Context: in.Context,
	})
	if err != nil {
		return "", err
	}
	return encode(describe(saved.Meta))
}

type loadArguments struct {
	CheckpointID string `json:"checkpointId,omitempty"`
	Budget       int    `json:"budget,omitempty" jsonschema:"Tokens; the least important is dropped first"`
	Continue     *bool  `json:"continue,omitempty" jsonschema:"This session goes on with that work"`
	which
}

func (c call) load(in loadArguments) (string, error) {
	if in.Budget != 0 {
		if err := config.CheckBudget(in.Budget); err != nil {
			return "", fmt.Errorf("budget: %w", err)
		}
	}
	loaded, err := render.Load(c.Workspace, in.CheckpointID, c.aim(in.which).target, in.Budget)
	if err != nil {
		return "", err
	}
	// A workflow keeps to itself, so loading its state is not taken to mean more.
	if meant := in.Continue != nil && *in.Continue; meant || in.Continue == nil && in.WorkflowID == "" {
		c.Warn(resume.Adopt(c.Workspace, c.target, loaded.ID, meant))
	}
	return encode(struct {
		entry
		Brief   string              `json:"brief"`
		Context json.RawMessage     `json:"context,omitempty"`
		Dropped []render.DroppedKey `json:"dropped,omitempty"`
	}{describe(loaded.Meta), loaded.Brief.Text, loaded.Context, loaded.Dropped})
}

type listArguments struct {
	Limit int `json:"limit,omitempty"`
	which
}

func (c call) list(in listArguments) (string, error) {
	metas, err := render.ListFor(c.Workspace, c.aim(in.which).target, cmp.Or(max(in.Limit, 0), usualListLength))
	if err != nil {
		return "", err
	}
	entries := []entry{}
	for _, meta := range metas {
		entries = append(entries, describe(meta))
	}
	return encode(entries)
}

type markArguments struct {
	Text       string `json:"text,omitempty"`
	NoteID     string `json:"noteId,omitempty"`
	ContextKey string `json:"contextKey,omitempty"`
	which
}

func (c call) markCritical(in markArguments) (string, error) {
	var note checkpoint.Note
	var err error
	switch all := in.Text + in.NoteID + in.ContextKey; all {
	case "":
		return "", errors.New("give one of text, noteId and contextKey")
	case in.Text:
		origin := memory.OriginOfPin(c.Workspace, c.target, in.Text)
		note, err = memory.Remember(c.Workspace, checkpoint.Note{Text: in.Text, Critical: true, Origin: origin}, false)
	case in.NoteID:
		note, err = memory.PinNote(c.Workspace, in.NoteID)
	case in.ContextKey:
		saved, err := engine.PinKey(c.Workspace, in.ContextKey, c.aim(in.which).target)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Pinned the context key %q in %s", c.Clean(in.ContextKey), saved.ID), nil
	default:
		return "", errors.New("give only one of text, noteId and contextKey in a call")
	}
	return memory.DescribeNote(note), err
}
