package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"ckpt/internal/harness"
)

// Signal decodes the fields that every client's hook payload has, and leaves the rest to refine.
func Signal(payload []byte, refine func(*harness.Signal, Value)) (harness.Signal, error) {
	payload = bytes.TrimSpace(bytes.TrimPrefix(payload, []byte("\ufeff")))
	if !bytes.HasPrefix(payload, []byte("{")) || !json.Valid(payload) {
		return harness.Signal{}, errors.New("read hook payload: it is not one whole JSON object; run ckpt-hook only as an agent's hook")
	}
	fields := Value(payload)
	var signal harness.Signal
	for key, value := range fields.Members() {
		switch key {
		case "hook_event_name":
			signal.Event = value.Text()
		case "session_id":
			signal.Session = value.Text()
		case "transcript_path":
			signal.Transcript = value.Text()
		case "cwd":
			signal.Cwd, signal.Dir = value.Text(), value.Text()
		case "model":
			signal.Model = value.Text()
		case "agent_id":
			signal.Subagent = value.Text() != ""
		}
	}
	refine(&signal, fields)
	if signal.Moment == harness.Start && signal.Subagent {
		signal.Moment, signal.CanNotify = harness.SubagentStart, false
	}
	if signal.Moment != harness.Other && signal.Session == "" {
		return harness.Signal{}, fmt.Errorf("read %s payload: it has no session_id; check that --agent names the client that runs the hook", signal.Event)
	}
	return signal, nil
}

// StartCause returns the cause that a SessionStart payload gives. An unknown one is a new start.
func StartCause(fields Value) harness.Cause {
	switch cause := harness.Cause(fields.Member("source").Text()); cause {
	case harness.Resume, harness.Clear, harness.Compact, harness.Fork:
		return cause
	default:
		return harness.Startup
	}
}

// EndCause returns the cause that a SessionEnd payload gives, if another session follows it.
func EndCause(fields Value) harness.Cause {
	if cause := harness.Cause(fields.Member("reason").Text()); cause == harness.Clear || cause == harness.Resume {
		return cause
	}
	return ""
}

// Replier encodes replies in the shape that all the clients accept, Codex's strict parser included.
type Replier struct{}

// Encode returns the parts of reply that the signal allows, or nothing.
func (Replier) Encode(signal harness.Signal, reply harness.Reply) []byte {
	type injection struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	var output struct {
		Injection *injection `json:"hookSpecificOutput,omitempty"`
		Notice    string     `json:"systemMessage,omitempty"`
	}
	if signal.CanInject && reply.Context != "" {
		output.Injection = &injection{Event: signal.Event, Context: reply.Context}
	}
	if signal.CanNotify {
		output.Notice = reply.Notice
	}
	if output.Injection == nil && output.Notice == "" {
		return nil
	}
	return append(Save(output), '\n')
}
