package view

import (
	"math"
	"slices"
	"sort"
	"time"

	"ckpt/internal/engine/overview"
)

const (
	// pause is the longest silence that is drawn to scale. A night off must not flatten a day's work.
	pause = 30 * time.Minute
	// pauseShare is the width of a longer one, as a share of the time spent at work.
	pauseShare = 0.04
)

// axis places the moments of a timeline between 0 and 1.
type axis struct {
	stretches []stretch
	// length is in seconds, as is a stretch's offset.
	length float64
}

// stretch is a time of work with no long pause in it.
type stretch struct {
	from, to time.Time
	offset   float64
}

// newAxis lays out a timeline that is not empty, with its times in the given zone.
func newAxis(t *overview.Timeline, zone *time.Location) axis {
	var moments []time.Time
	for _, point := range t.Points {
		moments = append(moments, point.At)
	}
	for _, compaction := range t.Compactions {
		moments = append(moments, compaction.At)
	}
	for _, saved := range t.Checkpoints {
		moments = append(moments, saved.Created)
	}
	slices.SortFunc(moments, time.Time.Compare)
	var a axis
	worked := 0.0
	for i, at := range moments {
		if at = at.In(zone); i == 0 || at.Sub(a.last()) > pause {
			a.stretches = append(a.stretches, stretch{from: at, to: at})
		}
		worked += at.Sub(a.last()).Seconds()
		a.stretches[len(a.stretches)-1].to = at
	}
	gap := max(worked*pauseShare, 1)
	for i := range a.stretches {
		s := &a.stretches[i]
		if i > 0 {
			s.offset = a.length + gap
		}
		a.length = s.offset + s.to.Sub(s.from).Seconds()
	}
	return a
}

func (a axis) first() time.Time { return a.stretches[0].from }
func (a axis) last() time.Time  { return a.stretches[len(a.stretches)-1].to }

func (a axis) oneDay() bool { return a.first().Format(time.DateOnly) == a.last().Format(time.DateOnly) }

// place returns the position of one of the timeline's moments.
func (a axis) place(at time.Time) float64 {
	if a.length == 0 {
		return 0
	}
	s := a.stretches[sort.Search(len(a.stretches)-1, func(i int) bool { return !a.stretches[i].to.Before(at) })]
	return (s.offset + at.Sub(s.from).Seconds()) / a.length
}

// tick is a labelled position on an axis.
type tick struct {
	place float64
	label string
}

// ticks labels the start of each stretch and round times within it, no closer together than apart.
// A label has the date if that differs from the one before.
func (a axis) ticks(apart float64) []tick {
	step, layout := a.step(apart), clockLayout
	if step < time.Minute && len(a.stretches) == 1 {
		layout = time.TimeOnly
	}
	var ticks []tick
	day := a.first().Format(time.DateOnly)
	for i, s := range a.stretches {
		for at := s.from; !at.After(s.to); at = at.Truncate(step).Add(step) {
			t := tick{a.place(at), at.Format(layout)}
			crowdsNext := at != s.from && i+1 < len(a.stretches) && a.place(a.stretches[i+1].from)-t.place < apart
			if crowdsNext || len(ticks) > 0 && t.place-ticks[len(ticks)-1].place < apart {
				continue
			}
			if today := at.Format(time.DateOnly); today != day {
				t.label, day = at.Format(dayLayout), today
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}

func (a axis) step(apart float64) time.Duration {
	for _, seconds := range []float64{1, 5, 15, 30, 60, 120, 300, 600, 900, 1800} {
		if seconds >= a.length*apart {
			return time.Duration(seconds) * time.Second
		}
	}
	return time.Duration(math.Ceil(a.length*apart/3600)) * time.Hour
}

// scale returns a round size for the top of a chart that divides into the given number of round steps.
// It takes in the size at which the client compacts, unless that would flatten the curve.
func scale(t *overview.Timeline, steps int) int {
	const flattens = 3
	most := float64(max(t.Peak(), steps))
	if float64(t.CompactsAt) <= most*flattens {
		most = max(most, float64(t.CompactsAt))
	}
	for unit := 1.0; ; unit *= 10 {
		for _, factor := range []float64{1, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
			if top := math.Ceil(factor*unit) * float64(steps); top >= most {
				return int(min(top, math.MaxInt/2))
			}
		}
	}
}

// column is a slice of a chart: the largest size within it, and the size at its end.
type column struct{ peak, last int }

// slice cuts the curve into n columns. A size holds until the next point, so no column after the first point is empty.
func (a axis) slice(points []overview.Point, n int) []column {
	columns := make([]column, n)
	for _, point := range points {
		c := &columns[cell(a.place(point.At), n)]
		c.peak, c.last = max(c.peak, point.Tokens), point.Tokens
	}
	for i := 1; i < n; i++ {
		if columns[i].peak == 0 {
			columns[i] = column{columns[i-1].last, columns[i-1].last}
		}
	}
	return columns
}

// cell returns which of n equal cells holds a position.
func cell(place float64, n int) int { return min(max(int(place*float64(n)), 0), n-1) }
