package brief

import (
	"errors"
	"math"
	"sort"

	"ckpt/internal/checkpoint"
	"ckpt/internal/tokens"
)

// Input is what a brief is made of.
type Input struct {
	// Title is the whole first line after "# ".
	Title string
	// Notices are the lines under the title.
	Notices []string
	// Items keep their order within a section.
	Items []checkpoint.Item
	// More says how to get what was left out.
	More string
}

// Options bound and shape a brief.
type Options struct {
	// Budget is in tokens, and only pinned items pass it. Nothing passes MaxBytes. Zero is no limit.
	Budget, MaxBytes int
	Layers           Layers
	// Template is the text of the user's own layout, or empty.
	Template string
}

// Brief is a rendered brief, and the items that it holds and lacks.
type Brief struct {
	Text          string
	Tokens        int
	Kept, Dropped []checkpoint.Item
}

// Tokens returns the length of a text in o200k tokens, erring on the long side.
func Tokens(text string) int { return tokens.Ceiling(tokens.Count(text)) }

// Render fits the best items into the budget.
func Render(in Input, o Options) (Brief, error) {
	layout, err := parseLayout(o.Template)
	if err != nil {
		return Brief{}, err
	}
	limit := size{unlimitedIfZero(o.Budget), unlimitedIfZero(o.MaxBytes)}
	d := draft{layout: layout, frame: newFrame(in), lines: newLines(in.Items, o.Layers), limit: limit}
	if err := d.fit(); err != nil {
		return Brief{}, err
	}
	b := Brief{Text: d.text, Tokens: d.tokens}
	b.Kept, b.Dropped = make([]checkpoint.Item, 0, len(d.chosen)), make([]checkpoint.Item, 0, len(d.lines)-len(d.chosen))
	for i := range d.lines {
		if l := &d.lines[i]; l.shown {
			b.Kept = append(b.Kept, l.Item)
		} else {
			b.Dropped = append(b.Dropped, l.Item)
		}
	}
	return b, nil
}

const unlimited = math.MaxInt32

func unlimitedIfZero(limit int) int {
	if limit <= 0 {
		return unlimited
	}
	return limit
}

// draft is a brief being fitted.
type draft struct {
	layout layout
	frame  frame
	lines  []line
	limit  size
	// chosen holds the lines that may be shown, best first.
	chosen []*line

	text   string
	tokens int
}

// fit chooses lines by what they cost in the built-in layout, then checks the real text and gives
// up the worst lines until it fits, since the user's layout may cost more.
func (d *draft) fit() error {
	for {
		d.chosen = choose(d.lines, d.limit, d.frame)
		if fits, err := d.show(len(d.chosen)); fits || err != nil {
			return err
		}
		firstTooLong := sort.Search(len(d.chosen), func(n int) bool {
			fits, err := d.show(n)
			return !fits || err != nil
		})
		if firstTooLong > 0 {
			_, err := d.show(firstTooLong - 1)
			return err
		}
		if d.frame.shrink() {
			continue
		}
		if d.layout.custom {
			return errors.New("brief template: its own text does not fit the budget; shorten it or raise restore.budget")
		}
		d.text, d.tokens = "", 0 // Not even a title fits.
		return nil
	}
}

// show lays out the best n lines, and reports whether they fit.
func (d *draft) show(n int) (fits bool, err error) {
	for i, l := range d.chosen {
		l.shown = i < n
	}
	if d.text, err = d.layout.run(d.frame, d.lines); err != nil {
		return false, err
	}
	d.tokens = Tokens(d.text)
	onlyPinned := n > 0 && d.chosen[n-1].Pinned
	return len(d.text) <= d.limit.bytes && (onlyPinned || d.tokens <= d.limit.tokens), nil
}
