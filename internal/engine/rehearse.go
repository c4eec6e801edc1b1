package engine

import (
	"encoding/json"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// Rehearse runs the pure steps of a moment on made-up input, in the order in which Handle needs them.
// A hook does each only once, so most of its cost is that of a first use: reflection, tables and
// page faults. Another core can pay that while Handle opens the store.
func Rehearse(agent harness.Agent, moment harness.Moment) {
	var l ledger
	if data, err := json.Marshal(l); err != nil || json.Unmarshal(data, &l) != nil {
		return
	}
	if decoder := agent.NewDecoder(harness.Source{}, []byte("{}")); decoder != nil {
		decoder.Memo()
	}
	var state session.State
	state.Apply(session.Event{Kind: session.Prompt, Text: "Fix the build. Never skip a test."})
	layers := policy.DefaultLayers()
	items := brief.Distill(&state, briefTree(""), layers)
	if moment == harness.Start {
		_, _ = brief.Render(brief.Input{Items: items}, brief.Options{Budget: 600, Layers: layers})
	} else {
		store.Rehearse(&checkpoint.Checkpoint{Items: items})
	}
}
