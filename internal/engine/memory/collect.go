package memory

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"ckpt/internal/engine/ledger"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
	"ckpt/internal/shell/shellrun"
	"ckpt/internal/store/search"
)

// lineBytes is how much is kept of a line of output.
const lineBytes = 400

// collector gathers the searchable messages of a transcript. Its events have been redacted.
type collector struct {
	tree     string
	offTimes ledger.OffTimes

	list    []search.Message
	size    atomic.Int64
	restart bool
}

func (c *collector) Restart() {
	c.list, c.restart = nil, true
	c.size.Store(0)
}

func (c *collector) Apply(event session.Event) {
	if c.offTimes.Hide(&event) {
		return
	}
	add := func(kind search.Kind, outcome search.Outcome, text string) {
		if text = strings.TrimSpace(text); text != "" {
			c.list = append(c.list, search.Message{Kind: kind, Outcome: outcome, At: event.At, Text: strings.Clone(text)})
			c.size.Add(int64(len(text)))
		}
	}
	switch event.Kind {
	case session.Prompt, session.Rejection:
		add(search.Prompt, "", strings.NewReplacer(session.PasteStart, "", session.PasteEnd, "").Replace(event.Text))
	case session.Answer:
		add(search.Answer, "", event.Subject+"\n→ "+event.Text)
	case session.Prose, session.Plan:
		add(search.Prose, "", event.Text)
	case session.Summary:
		add(search.Summary, "", event.Text)
	case session.JobStart:
		if !event.Delegated && event.Job != session.Awaited { // What runs in the background may never end.
			add(search.Command, "", event.Subject)
		}
	case session.Command:
		outcome, lines := readCommand(event)
		add(search.Command, outcome, event.Subject)
		add(search.Output, "", strings.Join(lines, "\n"))
	case session.ToolError:
		add(search.Output, "", prose.Clip(event.Subject+" failed: "+event.Text, lineBytes))
	case session.Edit:
		if name := c.inTree(event.Subject); !c.justEdited(name) {
			add(search.Edit, "", name)
		}
	}
}

// inTree names a file as all work trees of the repository do.
func (c *collector) inTree(path string) string {
	slashed := func(name string) string { return strings.ReplaceAll(name, `\`, "/") }
	return strings.TrimPrefix(slashed(path), slashed(c.tree)+"/")
}

// justEdited reports whether nothing but edits has happened since a file's last.
func (c *collector) justEdited(name string) bool {
	for _, m := range slices.Backward(c.list) {
		if m.Kind != search.Edit || m.Text == name {
			return m.Kind == search.Edit
		}
	}
	return false
}

// readCommand returns how a command ended, and the lines of its output that are worth finding: its errors,
// whatever its exit status, and the result of a check, a commit or a push. The rest would bury
// them, and may be the content of any file.
func readCommand(event session.Event) (search.Outcome, []string) {
	const maxLines = 12
	script := shellrun.Parse(event.Subject)
	outcome, status := search.Outcome(""), shellrun.Unknown
	switch event.Outcome {
	case session.Succeeded:
		status = shellrun.Passed
	case session.Failed:
		status = shellrun.Failed
	case session.Interrupted:
		outcome = search.Interrupted
	}
	switch script.Verdict(status, event.Text) {
	case shellrun.Passed:
		outcome = cmp.Or(outcome, search.Succeeded)
	case shellrun.Failed:
		outcome = cmp.Or(outcome, search.Failed)
	}
	lines := prose.ErrorLines(event.Text, outcome == search.Failed || status == shellrun.Failed, maxLines)
	var last []string
	if status == shellrun.Failed && len(lines) == 0 && len(script.Steps) > 0 {
		last = lastLines(event.Text, func(line string) bool { return strings.ContainsFunc(line, prose.InRun) })
	} else if slices.ContainsFunc(script.Steps, func(step shellrun.Step) bool { return step.Kind >= shellrun.Commit }) {
		last = lastLines(event.Text, tellsResult)
	}
	for _, line := range last {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		lines[i] = prose.Clip(line, lineBytes)
	}
	return outcome, lines
}

func lastLines(output string, wanted func(string) bool) (lines []string) {
	const count = 2
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if len(lines) < count && wanted(line) {
			lines = slices.Insert(lines, 0, strings.Join(strings.Fields(line), " "))
		}
	}
	return lines
}

// tellsResult recognises a runner's totals, and what git says of a commit or a push.
func tellsResult(line string) bool {
	line = strings.ToLower(line)
	if first, _, _ := strings.Cut(line, "] "); first != line && strings.HasPrefix(line, "[") && strings.Count(first, " ") == 1 {
		return true
	}
	return slices.ContainsFunc([]string{" passed", " passing", " failed", " failing", "ok  ", " changed, ", " -> ", "built in ", "coverage: "},
		func(part string) bool { return strings.Contains(line, part) })
}
