package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"ckpt/internal/checkpoint"
	"ckpt/internal/redact"
	"ckpt/internal/sys/plainjson"
)

// jsonIn finds the JSON of a file, also after a comment, or in a fence with a line or two around it
// as a model's answer has.
func jsonIn(text string) (string, bool) {
	const mostLinesAround = 2
	before, fenced, found := strings.Cut("\n"+text, "\n```")
	language, fenced, _ := strings.Cut(fenced, "\n")
	fenced, after, closed := strings.Cut(fenced, "\n```")
	around := len(strings.FieldsFunc(before+after, func(r rune) bool { return r == '\n' }))
	if found && closed && around <= mostLinesAround && (around == 0 || strings.EqualFold(strings.TrimSpace(language), "json")) {
		text = fenced
	}
	start := strings.TrimSpace(text)
	for strings.HasPrefix(start, "//") {
		_, start, _ = strings.Cut(start, "\n")
		start = strings.TrimSpace(start)
	}
	// Markdown may start with a link or a time stamp in brackets.
	inner := strings.TrimLeft(start, "[ \t\n")
	return text, strings.HasPrefix(inner, "{") || strings.HasPrefix(start, "/*") ||
		strings.HasPrefix(start, "[") && (inner == "" || json.Valid([]byte(start)))
}

func (d *Document) readJSON(text string, r *redact.Redactor) error {
	if plainjson.Depth(text) > MaxDepth {
		return fmt.Errorf("its JSON is nested deeper than the limit of %d levels; flatten it", MaxDepth)
	}
	text = standardised(text)
	var keys struct {
		FromSession, ToSession, Summary, Context                     json.RawMessage
		CurrentTask, DiscoveredPatterns, PendingQueries, AgentMemory json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &keys); err != nil {
		return jsonError(text, err)
	}
	data := r.CleanJSON([]byte(text))
	var err error
	switch {
	case len(keys.CurrentTask)+len(keys.DiscoveredPatterns)+len(keys.PendingQueries)+len(keys.AgentMemory) > 0:
		err = d.readCheckpointFile(data)
	case keys.FromSession != nil, keys.ToSession != nil, keys.Summary != nil && keys.Context != nil:
		err = d.readHandoffFile(data)
	default:
		return errors.New("its JSON is neither a checkpoint (currentTask, agentMemory) nor a handoff (fromSession, summary); " +
			"`ckpt export --format json` shows the form")
	}
	return jsonError(text, err)
}

func (d *Document) readCheckpointFile(data []byte) error {
	var file checkpointFile
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	d.Format, d.carried = JSON, carried{Session: file.SessionID, Timestamp: dated(file.Timestamp)}
	switch memory := strings.Join(strings.Fields(string(file.AgentMemory)), ""); {
	case memory == "" || memory == "null" || memory == "{}":
	case memory[0] == '{':
		d.Context = file.AgentMemory
	default:
		return errors.New("agentMemory is not an object; put its value under a key")
	}
	task := cmp.Or(file.CurrentTask, &currentTask{})
	d.carried.TaskID, d.carried.Status, d.carried.Progress = task.TaskID, task.Status, task.Progress
	d.addGoal(task.Title)
	d.add(decisions, file.DiscoveredPatterns...)
	d.add(next, file.PendingQueries...)
	d.addExtension(file.Extension)
	if task.LastAction != "" {
		d.add(done, element{text: string(task.LastAction)})
		d.carried.LastAction = checkpoint.LineID(string(task.LastAction))
	}
	return nil
}

func (d *Document) readHandoffFile(data []byte) error {
	var file handoffFile
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	d.Format = Handoff
	d.carried = carried{Session: file.FromSession, To: file.ToSession, Timestamp: dated(file.Timestamp), SchemaHash: file.Context.SchemaHash}
	d.addGoal(file.Summary)
	d.add(rules, file.Context.ImportantConstraints...)
	d.add(decisions, file.Context.DiscoveredRelationships...)
	d.add(next, file.Context.PendingActions...)
	d.addExtension(file.Extension)
	return nil
}

// standardised turns the comments and trailing commas that people leave into spaces, so that errors
// keep their lines. Its parser takes many times a file's size in memory, and people do not type huge files.
func standardised(text string) string {
	const largest = 256 << 10
	if len(text) > largest || json.Valid([]byte(text)) {
		return text
	}
	if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
		return string(standard)
	}
	return text
}

func jsonError(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.Contains(syntax.Error(), "after top-level value") {
			return errors.New("it holds more than one JSON value; `ckpt brief` reads a transcript, and `ckpt import --history` takes them all in")
		}
		return fmt.Errorf("line %d is not valid JSON (%w); mend it", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s; `ckpt export --format json` shows the form", cmp.Or(wrong.Field, "the file"), wrong.Value)
	}
	return err
}
