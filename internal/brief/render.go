package brief

import (
	"errors"
	"math"
	"sort"

	"ckpt/internal/brief/tokens"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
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
	// Summarised says that the reader has just been given its client's summary of this conversation.
	Summarised bool
}

// Options bound and shape a brief.
type Options struct {
	// Budget is in tokens, and only pinned items pass it. Nothing passes MaxBytes. Zero is no limit.
	Budget, MaxBytes int
	Layers           policy.Layers
	// Template is the text of the user's own layout, or empty.
	Template string
}

// Brief is a rendered brief, and the items that it holds and lacks.
type Brief struct {
	Text          string
	Tokens        int
	Kept, Dropped []*checkpoint.Item

	lines []line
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
	d := draft{layout: layout, frame: newFrame(in), lines: newLines(in.Items, o.Layers), limit: limit, summarised: in.Summarised}
	if err := d.fit(); err != nil {
		return Brief{}, err
	}
	b := Brief{Text: d.text, Tokens: d.tokens, lines: d.lines}
	for i := range d.lines {
		l := &d.lines[i]
		if l.section != l.Section {
			l.Item = new(*l.Item)
			l.Section = l.section
		}
		if l.isShown() {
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
	// summarised is as in Input.
	summarised bool

	text   string
	tokens int
}

// fit shows every line whole if they all fit. Otherwise it chooses pieces by what they cost in the
// built-in layout, then checks the real text and gives up the worst until it fits.
func (d *draft) fit() error {
	if all := d.allThatMayFit(); all != nil {
		if fits, err := d.show(all); fits && d.tokens <= d.limit.tokens || err != nil {
			return err
		}
	}
	for {
		d.mark(nil)
		if fits, err := d.showMost(choose(d.lines, d.limit, d.frame, d.summarised)); fits || err != nil {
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

// allThatMayFit returns every piece, or nil if they are clearly too many.
func (d *draft) allThatMayFit() []piece {
	const bytesPerToken = 6 // Few texts have more, and those are merely trimmed a little early.
	bytes := 0
	for i := range d.lines {
		bytes += len(d.lines[i].Text)
	}
	if bytes > d.limit.bytes || bytes/bytesPerToken > d.limit.tokens {
		return nil
	}
	return rank(d.lines, d.limit, d.summarised)
}

// showMost lays out as many of the pieces as fit, and reports whether there is such a number.
// The choice is seldom more than one piece out, unless the user's layout costs more.
func (d *draft) showMost(chosen []piece) (bool, error) {
	for n := len(chosen); n >= max(len(chosen)-1, 0); n-- {
		if fits, err := d.show(chosen[:n]); fits || err != nil {
			return fits, err
		}
	}
	firstTooLong := sort.Search(len(chosen), func(n int) bool {
		fits, err := d.show(chosen[:n])
		return !fits || err != nil
	})
	if firstTooLong == 0 {
		return false, nil
	}
	return d.show(chosen[:firstTooLong-1])
}

func (d *draft) mark(shown []piece) {
	for i := range d.lines {
		clear(d.lines[i].shown)
	}
	for _, p := range shown {
		p.shown[p.span] = true
	}
}

// show lays out some pieces, and reports whether they fit.
func (d *draft) show(pieces []piece) (fits bool, err error) {
	d.mark(pieces)
	if d.text, err = d.layout.run(d.frame, d.lines); err != nil {
		return false, err
	}
	d.tokens = Tokens(d.text)
	onlyPinned := len(pieces) > 0 && pieces[len(pieces)-1].Pinned
	return len(d.text) <= d.limit.bytes && (onlyPinned || d.tokens <= d.limit.tokens), nil
}
