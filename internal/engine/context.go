package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// The limits of a saved context object.
const (
	MaxContextBytes = 4 << 20
	MaxContextDepth = 200
)

func cleanContext(ws *workspace.Workspace, raw json.RawMessage) (json.RawMessage, error) {
	raw = bytes.TrimSpace(raw)
	switch {
	case len(raw) == 0 || string(raw) == "null":
		return nil, nil
	case len(raw) > MaxContextBytes:
		return nil, fmt.Errorf("context is %d bytes, over the limit of %d MB; save less, or save where to find it", len(raw), MaxContextBytes>>20)
	case raw[0] != '{':
		return nil, errors.New(`context must be a JSON object, such as {"step": 3}`)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	for depth := 0; depth > 0 || decoder.InputOffset() == 0; {
		token, err := decoder.Token()
		switch {
		case err != nil:
			return nil, fmt.Errorf("context is not valid JSON: %w", err)
		case token == json.Delim('{') || token == json.Delim('['):
			if depth++; depth > MaxContextDepth {
				return nil, fmt.Errorf("context is nested deeper than the limit of %d levels; flatten it", MaxContextDepth)
			}
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
	if decoder.InputOffset() != int64(len(raw)) {
		return nil, errors.New("context has text after its JSON object; give one object")
	}
	return ws.Redactor.CleanJSON(raw), nil
}

// keepToWorkflow stops a checkpoint from carrying on the context of another workflow of its session.
// It gets its own workflow's last one instead, or none.
func keepToWorkflow(db *store.Store, saved *checkpoint.Checkpoint) error {
	if saved.ContextFrom != "" {
		if holder, err := db.Checkpoint(saved.ContextFrom); err == nil && (holder.Workflow == "" || holder.Workflow == saved.Workflow) {
			return nil
		}
	}
	last, err := workspace.Optional(db.Latest(store.Filter{Tree: saved.Tree, Route: saved.Route, Workflow: saved.Workflow}))
	if saved.ContextFrom = ""; last != nil {
		saved.ContextFrom = render.ContextHolder(last)
	}
	return err
}

// PinKey makes a key of the target's context critical: no budget drops it, and briefs show it.
func PinKey(ws *workspace.Workspace, key string, target caller.Target) (*checkpoint.Checkpoint, error) {
	loaded, err := render.Load(ws, "", target, 0)
	if err != nil {
		return nil, err
	}
	value := gjson.GetBytes(loaded.Context, gjson.Escape(key))
	if !value.Exists() {
		return nil, fmt.Errorf("the saved context has no key %.80q; save a context that has it first", key)
	}
	return SaveNow(ws, Save{Target: target, Origin: checkpoint.FromAgent, Context: loaded.Context, CriticalKeys: []string{key}})
}
