package record

import (
	"strings"

	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
)

// Command is a shell command line, and the folder in which it starts.
type Command struct {
	Line string `json:"line"`
	// Dir is set only if the line may name files that it changes.
	Dir string `json:"dir,omitempty"`
	// Writes says that it may.
	Writes bool `json:"writes,omitempty"`
}

// NewCommand returns a Command that shares no memory with its arguments.
func NewCommand(line, dir string) Command {
	if !shellrun.NamesFiles(line) {
		return Command{Line: strings.Clone(line)}
	}
	return Command{Line: strings.Clone(line), Dir: strings.Clone(dir), Writes: true}
}

// Finish emits the command's event and, before or after it as they happened, an Edit for each file that
// it changed. It asks for the output only if that says something about the work: files that were
// merely shown are most of a transcript's bytes.
func (c Command) Finish(outcome session.Outcome, output func() string, emit func(session.Event)) {
	var writes []shellrun.Write
	if c.Writes {
		writes = shellrun.Parse(c.Line).Writes
	}
	edits := func(late bool) {
		for _, write := range writes {
			happened := outcome == session.Succeeded || outcome == session.Unreported || write.SurvivesFailure()
			if path := Resolve(c.Dir, write.Path); write.Late == late && happened && !isScratch(path, c.Dir) {
				emit(Change{Path: path, Deleted: write.Deleted}.Event())
			}
		}
	}
	event := session.Event{Kind: session.Command, Subject: c.Line, Outcome: outcome}
	if outcome != session.Succeeded || !shellrun.OnlyShows(c.Line) {
		event.Text = output()
	}
	edits(false)
	emit(event)
	edits(true)
}

// NoOutput is the output of a command for which the transcript has none.
func NoOutput() string { return "" }

// isScratch recognises a temporary file. A project may itself be in a temporary folder.
func isScratch(path, dir string) bool {
	return shellrun.IsTemporary(path) && (dir == "" || !strings.HasPrefix(path, dir+"/"))
}
