package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"ckpt/internal/engine/overview"
)

const (
	chartRows  = 12
	chartSteps = 4
	// gutter is the width of the sizes and the axis on the chart's left.
	gutter = 7
	// The chart's width in a pipe, and its limits on a terminal.
	usualWidth, leastWidth, mostWidth = 80, 20, 160
	// listedEvents is how many of the latest checkpoints and compactions are listed under the chart.
	listedEvents = 12

	checkpointMark = "●"
	compactionMark = "▼"
	limitMark      = "╌"
	pauseMark      = "┄"
)

// Timeline draws a chart of a session's context over time, and lists the latest marks on it.
func (t Terminal) Timeline(timeline *overview.Timeline) string {
	title := phrase{{bold, name(timeline.Session)}}
	if timeline.Empty() {
		return t.flow("", title, say("nothing recorded yet"))
	}
	axis := newAxis(timeline, t.Now.Location())
	out := t.flow("", append([]phrase{title}, sayEach(facts(timeline, axis))...)...) + "\n"
	if width := min(cmp.Or(t.Width, usualWidth), mostWidth); len(timeline.Points) > 0 && width >= leastWidth {
		out += t.chart(timeline, axis, width-gutter) + "\n"
	}
	return out + t.events(timeline, axis)
}

// row is a line of the chart, one span to a column.
type row []span

func newRow(width int, fill span) row { return slices.Repeat(row{fill}, width) }

// after returns the row behind a gutter, with neighbours of one style joined.
func (r row) after(label, edge string) phrase {
	p := phrase{{faint, fmt.Sprintf("%*s %s", gutter-2, label, edge)}}
	for _, s := range r {
		if last := &p[len(p)-1]; last.style == s.style {
			last.text += s.text
		} else {
			p = append(p, s)
		}
	}
	return p
}

func (t Terminal) chart(timeline *overview.Timeline, axis axis, width int) string {
	var out strings.Builder
	blank := span{plain, " "}
	if len(timeline.Compactions) > 0 {
		marks := newRow(width, blank)
		for _, compaction := range timeline.Compactions {
			marks[cell(axis.place(compaction.At), width)] = span{yellow, compactionMark}
		}
		out.WriteString(t.line(marks.after("", " ")))
	}
	top, columns := scale(timeline, chartSteps), axis.slice(timeline.Points, width)
	eighths := func(tokens int) int { return int(math.Ceil(float64(tokens) / float64(top) * chartRows * 8)) }
	blocks := []string{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}
	for level := chartRows - 1; level >= 0; level-- {
		line := newRow(width, blank)
		if timeline.CompactsAt > 0 && (eighths(timeline.CompactsAt)-1)/8 == level {
			line = newRow(width, span{yellow, limitMark})
			// A row spans many sizes, so the line gives its own.
			for i, char := range " " + amount(timeline.CompactsAt) + " " {
				line[min(1+i, width-1)].text = string(char)
			}
		}
		for i, c := range columns {
			if height := eighths(c.peak) - 8*level; height > 0 {
				line[i] = span{blue, blocks[min(height, 8)-1]}
			}
		}
		label, edge := "", "│"
		if (level+1)%(chartRows/chartSteps) == 0 {
			label, edge = amount(top/chartSteps*((level+1)/(chartRows/chartSteps))), "┤"
		}
		out.WriteString(t.line(line.after(label, edge)))
	}
	return out.String() + t.timeAxis(timeline, axis, width)
}

func (t Terminal) timeAxis(timeline *overview.Timeline, axis axis, width int) string {
	line := newRow(width, span{faint, "─"})
	for i, s := range axis.stretches[1:] {
		for c := cell(axis.place(axis.stretches[i].to), width); c <= cell(axis.place(s.from), width); c++ {
			line[c] = span{faint, pauseMark}
		}
	}
	for _, saved := range timeline.Checkpoints {
		line[cell(axis.place(saved.Created), width)] = span{green, checkpointMark}
	}
	const labelGap = 3
	labels, longest := "", dayLayout+" "
	if axis.oneDay() {
		longest = time.TimeOnly
	}
	for _, tick := range axis.ticks(float64(len(longest)+labelGap) / float64(width)) {
		if start := cell(tick.place, width); start+len(tick.label) <= width {
			labels = fmt.Sprintf("%-*s%s", start, labels, tick.label)
		}
	}
	legend := []phrase{{{green, checkpointMark}, {faint, " checkpoint"}}, {{yellow, compactionMark}, {faint, " compaction"}}}
	if timeline.CompactsAt > 0 && timeline.CompactsAt <= scale(timeline, chartSteps) {
		legend = append(legend, phrase{{yellow, limitMark}, {faint, " compacts here"}})
	}
	if len(axis.stretches) > 1 {
		legend = append(legend, phrase{{faint, pauseMark + " pause, shortened"}})
	}
	indent := strings.Repeat(" ", gutter)
	return t.line(line.after("0", "└")) + t.line(phrase{{faint, indent + labels}}) + t.flow(indent, legend...)
}

func (t Terminal) events(timeline *overview.Timeline, axis axis) string {
	type event struct {
		at   time.Time
		mark span
		what phrase
	}
	var events []event
	for _, c := range timeline.Compactions {
		events = append(events, event{c.At, span{yellow, compactionMark}, say(compacted(c))})
	}
	for _, saved := range timeline.Checkpoints {
		events = append(events, event{saved.Created, span{green, checkpointMark}, phrase{
			{plain, fmt.Sprintf("%5s  %-8s  %s  ", size(saved.Tokens), oneLine(string(saved.Trigger)), oneLine(saved.ID))}, {faint, oneLine(saved.Summary)},
		}})
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	var out strings.Builder
	if earlier := len(events) - listedEvents; earlier > 0 && t.Width > 0 {
		events = events[earlier:]
		out.WriteString(t.line(phrase{{faint, fmt.Sprintf("%d earlier; --json or a pipe gives all", earlier)}}))
	}
	layout := clockLayout
	if !axis.oneDay() {
		layout = "Jan _2 15:04"
	}
	for _, e := range events {
		out.WriteString(t.line(append(phrase{e.mark, {plain, " " + e.at.In(t.Now.Location()).Format(layout) + "  "}}, e.what...)))
	}
	return out.String()
}
