package share

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/store"
)

const (
	maxLabel   = 128
	maxSummary = 1000
)

// label makes a name from elsewhere safe to show inside a line, and to use as a file's name or git's argument.
func label[T ~string](name T) T {
	runes := []rune(name)
	runes = runes[:min(len(runes), maxLabel)]
	for i, r := range runes {
		inner := i > 0 && strings.ContainsRune("._-/:@+", r) && (r != '.' || runes[i-1] != '.' && runes[i-1] != '/')
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !inner {
			runes[i] = '_'
		}
	}
	return T(runes)
}

func origin(p store.SharedItem) string { return cmp.Or(label(p.From), "elsewhere") }

// plausible keeps a date from the future from making something the newest for ever.
func (x Exchange) plausible(at time.Time) time.Time {
	if at.After(x.Now) {
		return x.Now.UTC()
	}
	return slices.MaxFunc([]time.Time{at, time.Unix(1, 0)}, time.Time.Compare).UTC()
}

func (x Exchange) line(text string) string {
	runes := []rune(strings.Join(strings.Fields(x.Redactor.Clean(text)), " "))
	return string(runes[:min(len(runes), maxSummary)])
}

// admitNote cleans a pulled note as if it had been typed here.
func (x Exchange) admitNote(p store.SharedItem) (checkpoint.Note, error) {
	note := *p.Note
	note.Project, note.From, note.Route, note.Category = x.Place.Project, origin(p), label(note.Route), x.line(note.Category)
	note.Text, note.Example = x.Redactor.Clean(note.Text), x.Redactor.Clean(note.Example)
	note.Created, note.Updated, note.Uses = x.plausible(note.Created), x.plausible(note.Updated), max(note.Uses, 1)
	for i, tag := range note.Tags {
		note.Tags[i] = x.line(tag)
	}
	if !x.Trust || note.Origin != checkpoint.FromUser {
		note.Origin = checkpoint.FromImport
	}
	note.Critical, note.ForceAt, note.Session = note.Critical && x.Trust, x.plausible(note.ForceAt), ""
	// Another person neither sets nor lifts the user's rules.
	if !x.Trust || note.Force != checkpoint.Stands && note.Force != checkpoint.Lifted {
		note.Force = ""
	}
	if !x.Trust || p.Note.ForceAt.IsZero() {
		note.ForceAt = time.Time{}
	}
	if !strings.HasPrefix(note.ID, "n-") || strings.TrimSpace(note.Text) == "" {
		return note, fmt.Errorf("note %s is %w: it has no id or no text", note.ID, store.ErrDamaged)
	}
	return note, nil
}

// admitCheckpoint cleans a pulled checkpoint and puts it in this work tree. It copies field by field, so
// that nothing comes in unchecked.
func (x Exchange) admitCheckpoint(p store.SharedItem) (*checkpoint.Checkpoint, error) {
	in := p.Checkpoint
	if !strings.HasPrefix(in.ID, "cp-") || in.Session == "" || in.Context != nil && !json.Valid(in.Context) {
		return nil, fmt.Errorf("checkpoint %s is %w: it has no id, no session or a broken context", in.ID, store.ErrDamaged)
	}
	cp := &checkpoint.Checkpoint{Parent: x.line(in.Parent), ContextFrom: label(in.ContextFrom), Meta: checkpoint.Meta{
		ID: in.ID, Session: x.line(in.Session), Agent: label(in.Agent), Place: x.Place, AgentType: label(in.AgentType), AgentID: label(in.AgentID),
		Workflow: x.line(in.Workflow), Trigger: label(in.Trigger), Created: x.plausible(in.Created),
		Tokens: max(in.Tokens, 0), Consumed: max(in.Consumed, 0), Compactions: max(in.Compactions, 0),
		Summary: x.line(in.Summary), Headless: in.Headless, PulledFrom: origin(p), Trusted: x.Trust,
	}}
	cp.Work = checkpoint.Work{ID: label(in.WorkID()), Title: x.line(in.Work.Title), Branch: x.line(in.Work.Branch), Stage: label(in.Work.Stage)}
	if x.Trust {
		cp.Applied = in.Applied
	} else { // Another person's checkpoint must not become the latest of the user's own work.
		cp.Work.ID = checkpoint.WorkIDOf(cp.PulledFrom, cp.Work.ID)
	}
	cp.Route = cmp.Or(label(in.Route), checkpoint.DefaultRoute)
	for _, item := range in.Items {
		if slices.Contains(checkpoint.Sections(), item.Section) {
			cp.Items = append(cp.Items, x.admitItem(item, cp.PulledFrom))
		}
	}
	for _, task := range in.Tasks {
		task.ID, task.Title, task.Phase = x.line(task.ID), x.line(task.Title), x.line(task.Phase)
		task.Status, task.Origin, task.Provenance = label(task.Status), label(task.Origin), label(task.Provenance)
		cp.Tasks = append(cp.Tasks, task)
	}
	if in.Check != nil {
		cp.Check = &checkpoint.Check{
			Command: x.line(in.Check.Command), Passed: in.Check.Passed, At: x.plausible(in.Check.At),
			EditedSince: in.Check.EditedSince, Provenance: label(in.Check.Provenance),
		}
	}
	if in.Code != nil {
		cp.Code = &checkpoint.Code{Branch: label(in.Code.Branch), Head: label(in.Code.Head)}
	}
	if in.Context != nil {
		cp.Context = x.Redactor.CleanJSON(in.Context)
	}
	for i := 0; x.Trust && i < len(in.CriticalKeys); i++ {
		cp.CriticalKeys = append(cp.CriticalKeys, x.Redactor.Clean(in.CriticalKeys[i]))
	}
	return cp, nil
}

// admitItem turns another's rule or pin into a decision that shows where it came from, unless it is trusted.
func (x Exchange) admitItem(item checkpoint.Item, from string) checkpoint.Item {
	if clean := x.Redactor.Clean(item.Text); clean != item.Text {
		item.Text, item.Spans = x.Redactor.Clean(item.Quote(nil)), nil // They no longer fit it.
	}
	item.Kind, item.Source, item.Reason, item.Field = label(item.Kind), x.line(item.Source), x.line(item.Reason), label(item.Field)
	item.Origin, item.Layer, item.Provenance = label(item.Origin), label(item.Layer), label(item.Provenance)
	if x.Trust {
		return item
	}
	if field := bindingField(item); field != "" {
		item.Section, item.Field, item.Pinned, item.Layer = checkpoint.Decisions, field, false, checkpoint.Important
	} else if item.Origin != checkpoint.FromUser {
		return item
	}
	item.Origin, item.Source = checkpoint.FromImport, from
	return item
}

// bindingField names the field that a rule, pin or piece of critical context exports back to.
func bindingField(item checkpoint.Item) string {
	switch {
	case item.Section == checkpoint.Rules:
		return outline.FieldRules
	case item.Pinned:
		return outline.FieldPinned
	case item.Layer == checkpoint.Critical && item.Section == checkpoint.Decisions:
		return outline.FieldCritical
	}
	return ""
}
