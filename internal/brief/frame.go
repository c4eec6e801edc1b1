package brief

import (
	"fmt"
	"strings"

	"ckpt/internal/session/prose"
)

// frame is the text around the sections.
type frame struct {
	title, more string
	notices     []string
	noClosing   bool
}

func newFrame(in Input) frame {
	f := frame{title: oneLine(in.Title), more: oneLine(in.More)}
	for _, notice := range in.Notices {
		if notice = oneLine(notice); notice != "" {
			f.notices = append(f.notices, notice)
		}
	}
	return f
}

func (f *frame) head() string {
	return "# " + strings.Join(append([]string{f.title}, f.notices...), "\n") + "\n"
}

// closing counts the lines that are not shown whole.
func (f *frame) closing(lines []line) string {
	left, pinned := 0, 0
	for i := range lines {
		if !lines[i].isWhole() {
			left++
			if lines[i].Pinned {
				pinned++
			}
		}
	}
	if left == 0 || f.noClosing {
		return ""
	}
	text := fmt.Sprintf("Left out: %d more", left)
	if pinned > 0 {
		text += fmt.Sprintf(", %d of them pinned", pinned)
	}
	if f.more != "" {
		text += " (" + f.more + ")"
	}
	return text
}

// shrink gives up the least needed part of the frame, and reports whether there was one.
func (f *frame) shrink() bool {
	const shortestTitle = len("Checkpoint")
	switch {
	case len(f.notices) > 0:
		f.notices = f.notices[:len(f.notices)-1]
	case f.more != "":
		f.more = ""
	case len(f.title) > shortestTitle+len("…"):
		f.title = prose.Clip(f.title, max(len(f.title)/2, shortestTitle))
	case !f.noClosing:
		f.noClosing = true
	default:
		return false
	}
	return true
}

// FullBudget is the size of the largest brief that a checkpoint can fill.
const FullBudget = 6000

// More returns the command that gets all of a checkpoint. The random part of an id names it well enough.
func More(id string) string {
	return fmt.Sprintf("ckpt show %s --budget %d", id[max(len(id)-len("3fa9c1"), 0):], FullBudget)
}
