package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/wording"
)

// DroppedKey is a key of a context object that was left out.
type DroppedKey struct {
	Key   string           `json:"key"`
	Layer checkpoint.Layer `json:"layer"`
}

// ContextOf returns the context object that was last saved up to a checkpoint, or nil.
func ContextOf(ws *workspace.Workspace, saved *checkpoint.Checkpoint) (json.RawMessage, error) {
	if saved.Context != nil || saved.ContextFrom == "" {
		return saved.Context, nil
	}
	holder, err := workspace.Optional(ws.Find(saved.ContextFrom))
	if holder == nil {
		return nil, err
	}
	return holder.Context, nil
}

// ContextHolder returns the id of the checkpoint that holds a checkpoint's context, or "".
func ContextHolder(saved *checkpoint.Checkpoint) string {
	if saved.Context != nil {
		return saved.ID
	}
	return saved.ContextFrom
}

// fitContext drops keys, from the lowest layer and the largest first, until the object fits.
func fitContext(ws *workspace.Workspace, saved *checkpoint.Checkpoint, budget int) (json.RawMessage, []DroppedKey) {
	type member struct {
		DroppedKey
		raw     string
		tokens  int
		dropped bool
	}
	var members []*member
	total := 0
	for key, value := range gjson.ParseBytes(saved.Context).ForEach {
		m := &member{DroppedKey: DroppedKey{key.Str, brief.Classify(key.Str, value.String(), ws.Config.Layers)}, raw: key.Raw + ":" + value.Raw}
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

// ContextPins returns the critical keys of a checkpoint's context as items, with their present values.
func ContextPins(ws *workspace.Workspace, saved *checkpoint.Checkpoint) []checkpoint.Item {
	if len(saved.CriticalKeys) == 0 {
		return nil
	}
	context, err := ContextOf(ws, saved)
	ws.Warn(err)
	var items []checkpoint.Item
	for _, key := range saved.CriticalKeys {
		if value := gjson.GetBytes(context, gjson.Escape(key)); value.Exists() {
			items = append(items, checkpoint.Item{
				Section: checkpoint.Decisions, Text: wording.OneLine(key+": "+value.String(), maxPinnedValue), Origin: checkpoint.FromAgent,
				Layer: checkpoint.Critical, Source: "context", Reason: "pinned", Explicit: true, Pinned: true,
			})
		}
	}
	return items
}
