package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/sys/wording"

	"github.com/tidwall/gjson"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// The limits of a saved context object.
const (
	MaxContextBytes = 4 << 20
	MaxContextDepth = 200
)

func (e *Engine) cleanContext(raw json.RawMessage) (json.RawMessage, error) {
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
	return e.redactor.CleanJSON(raw), nil
}

// DroppedKey is a key of a context object that was left out.
type DroppedKey struct {
	Key   string           `json:"key"`
	Layer checkpoint.Layer `json:"layer"`
}

// ContextOf returns the context object that was last saved up to a checkpoint, or nil.
func (e *Engine) ContextOf(saved *checkpoint.Checkpoint) (json.RawMessage, error) {
	if saved.Context != nil || saved.ContextFrom == "" {
		return saved.Context, nil
	}
	holder, err := optional(e.Find(saved.ContextFrom))
	if holder == nil {
		return nil, err
	}
	return holder.Context, nil
}

// keepToWorkflow stops a checkpoint from carrying on the context of another workflow of its session.
// It gets its own workflow's last one instead, or none.
func keepToWorkflow(db *store.Store, saved *checkpoint.Checkpoint) error {
	if saved.ContextFrom != "" {
		if holder, err := db.Checkpoint(saved.ContextFrom); err == nil && (holder.Workflow == "" || holder.Workflow == saved.Workflow) {
			return nil
		}
	}
	last, err := optional(db.Latest(store.Filter{Tree: saved.Tree, Route: saved.Route, Workflow: saved.Workflow}))
	if saved.ContextFrom = ""; last != nil {
		saved.ContextFrom = contextHolder(last)
	}
	return err
}

// contextHolder returns the id of the checkpoint that holds a checkpoint's context, or "".
func contextHolder(saved *checkpoint.Checkpoint) string {
	if saved.Context != nil {
		return saved.ID
	}
	return saved.ContextFrom
}

// fitContext drops keys, from the lowest layer and the largest first, until the object fits.
func (e *Engine) fitContext(saved *checkpoint.Checkpoint, budget int) (json.RawMessage, []DroppedKey) {
	type member struct {
		DroppedKey
		raw     string
		tokens  int
		dropped bool
	}
	var members []*member
	total := 0
	for key, value := range gjson.ParseBytes(saved.Context).ForEach {
		m := &member{DroppedKey: DroppedKey{key.Str, brief.Classify(key.Str, value.String(), e.Config.Layers)}, raw: key.Raw + ":" + value.Raw}
		if slices.Contains(saved.CriticalKeys, key.Str) {
			m.Layer = checkpoint.Critical
		}
		m.tokens = brief.Tokens(m.raw) + 1
		members, total = append(members, m), total+m.tokens
	}
	order := []checkpoint.Layer{checkpoint.Ephemeral, checkpoint.Useful, checkpoint.Important, checkpoint.Critical}
	var dropped []DroppedKey
	for _, m := range slices.SortedStableFunc(slices.Values(members), func(a, b *member) int {
		return cmp.Or(slices.Index(order, a.Layer)-slices.Index(order, b.Layer), b.tokens-a.tokens)
	}) {
		if total <= budget || m.Layer == checkpoint.Critical {
			break
		}
		m.dropped, total, dropped = true, total-m.tokens, append(dropped, m.DroppedKey)
	}
	var kept [][]byte
	for _, m := range members {
		if !m.dropped {
			kept = append(kept, []byte(m.raw))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(kept, []byte(",")), []byte("}")), dropped
}

// maxPinnedValue is how much of a pinned key's value is shown in a brief. A load gives it whole.
const maxPinnedValue = 400

// PinKey makes a key of the target's context critical: no budget drops it, and briefs show it.
func (e *Engine) PinKey(key string, target Target) (*checkpoint.Checkpoint, error) {
	loaded, err := e.Load("", target, 0)
	if err != nil {
		return nil, err
	}
	value := gjson.GetBytes(loaded.Context, gjson.Escape(key))
	if !value.Exists() {
		return nil, fmt.Errorf("the saved context has no key %.80q; save a context that has it first", key)
	}
	return e.Save(Save{Target: target, Origin: checkpoint.FromAgent, Context: loaded.Context, CriticalKeys: []string{key}})
}

// contextPins returns the critical keys of a checkpoint's context as items, with their present values.
func (e *Engine) contextPins(saved *checkpoint.Checkpoint) []checkpoint.Item {
	if len(saved.CriticalKeys) == 0 {
		return nil
	}
	context, err := e.ContextOf(saved)
	e.report(err)
	var items []checkpoint.Item
	for _, key := range saved.CriticalKeys {
		if value := gjson.GetBytes(context, gjson.Escape(key)); value.Exists() {
			items = append(items, checkpoint.Item{
				Section: checkpoint.Decisions, Text: wording.OneLine(key+": "+value.String(), maxPinnedValue), Origin: checkpoint.FromAgent,
				Layer: checkpoint.Critical, Source: "context", Reason: "pinned", Stated: true, Pinned: true,
			})
		}
	}
	return items
}
