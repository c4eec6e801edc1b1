package view

import (
	"fmt"
	"strings"
	"time"

	"ckpt/internal/engine/overview"
)

const (
	// plotColumns bounds the size of a curve, however long its session.
	plotColumns = 500
	plotSteps   = 4
	ticksApart  = 0.11
	// crowded is the number of checkpoints from which their marks are drawn small.
	crowded = 60
)

// plot is a chart for SVG. Positions are percentages from the top left, so that it fits any width.
type plot struct {
	// Line is the path of the curve, and Area that of the surface beneath it.
	Line, Area                             string
	Sizes, Times, Compactions, Checkpoints []mark
	Pauses                                 []band
	Limit                                  *mark
	Crowded                                bool
}

type mark struct {
	X, Y, Label string
	// ID is the checkpoint's, if the page has an entry for it.
	ID string
}

type band struct{ X, Width, Label string }

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// newPlot returns nil if the session has no sizes to draw.
func newPlot(c overview.SessionHistory, axis axis, zone *time.Location) *plot {
	if len(c.Points) == 0 || axis.length == 0 {
		return nil
	}
	top := scale(c.Timeline, plotSteps)
	depth := func(tokens int) float64 { return 1 - min(max(float64(tokens)/float64(top), 0), 1) }
	p := &plot{Crowded: len(c.Checkpoints) >= crowded}
	p.Line, p.Area = paths(axis.slice(c.Points, plotColumns), depth)
	for step := range plotSteps + 1 {
		p.Sizes = append(p.Sizes, mark{Y: percent(depth(top / plotSteps * step)), Label: amount(top / plotSteps * step)})
	}
	if c.CompactsAt > 0 && c.CompactsAt <= top {
		p.Limit = &mark{Y: percent(depth(c.CompactsAt)), Label: "compacts at " + amount(c.CompactsAt)}
	}
	for _, tick := range axis.ticks(ticksApart) {
		if tick.place < 1-ticksApart/2 {
			p.Times = append(p.Times, mark{X: percent(tick.place), Label: tick.label})
		}
	}
	for i, s := range axis.stretches[1:] {
		left := axis.stretches[i].to
		p.Pauses = append(p.Pauses, band{percent(axis.place(left)), percent(axis.place(s.from) - axis.place(left)), "Pause of " + duration(s.from.Sub(left))})
	}
	for _, compaction := range c.Compactions {
		p.Compactions = append(p.Compactions, mark{X: percent(axis.place(compaction.At)), Label: compacted(compaction)})
	}
	listed := map[string]string{}
	for _, entry := range c.Entries {
		listed[entry.ID] = entry.ID
	}
	for _, saved := range c.Checkpoints {
		label := strings.Join([]string{saved.Created.In(zone).Format(dayLayout), oneLine(string(saved.Trigger)), size(saved.Tokens)}, separator)
		p.Checkpoints = append(p.Checkpoints, mark{percent(axis.place(saved.Created)), percent(depth(saved.Tokens)), label, listed[saved.ID]})
	}
	return p
}

// paths draws the columns as steps, in a box of 100 by 100.
func paths(columns []column, depth func(int) float64) (line, area string) {
	var steps strings.Builder
	start, level := 0.0, 0
	for i, c := range columns {
		x := 100 * float64(i) / float64(len(columns))
		for _, tokens := range []int{c.peak, c.last} {
			switch {
			case tokens == level:
			case level == 0:
				start = x
				fmt.Fprintf(&steps, "M%.1f %.1f", x, 100*depth(tokens))
			default:
				fmt.Fprintf(&steps, "H%.1fV%.1f", x, 100*depth(tokens))
			}
			level = tokens
		}
	}
	line = steps.String() + "H100"
	return line, fmt.Sprintf("%sV100H%.1fZ", line, start)
}
