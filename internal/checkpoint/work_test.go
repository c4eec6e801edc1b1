package checkpoint_test

import (
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/testbed/expect"
)

func TestWithoutWorkTheSessionAndSummaryStandForIt(t *testing.T) {
	m := checkpoint.Meta{Session: "s1", Summary: "Saved before lunch"}
	expect.Equal(t, []string{m.WorkID(), m.Title()}, []string{"s1", "Saved before lunch"})
	m.Work = checkpoint.Work{ID: "w-1", Title: "Add the cart"}
	expect.Equal(t, []string{m.WorkID(), m.Title()}, []string{"w-1", "Add the cart"})
}

func TestTheSummaryAndTitleGoWithTheTextThatTheyQuote(t *testing.T) {
	items := []checkpoint.Item{{Text: "Add the cart to the shop."}, {Text: "Never log tokens."}}
	for name, c := range map[string]struct {
		summary, title string
		left           []checkpoint.Item
		want           []string
	}{
		"their text goes":      {"add the  cart…", "Add the cart", items[1:], []string{"", ""}},
		"other text goes":      {"add the  cart…", "Add the cart", items[:1], []string{"add the  cart…", "Add the cart"}},
		"a summary of its own": {"Before lunch", "Add the cart", items[1:], []string{"Before lunch", ""}},
		"nothing goes":         {"Before lunch", "An older request", items, []string{"Before lunch", "An older request"}},
	} {
		t.Run(name, func(t *testing.T) {
			saved := checkpoint.Checkpoint{Meta: checkpoint.Meta{Summary: c.summary, Work: checkpoint.Work{Title: c.title}}, Items: items}
			saved.KeepItems(c.left)
			expect.Equal(t, saved.Items, c.left)
			expect.Equal(t, []string{saved.Summary, saved.Work.Title}, c.want)
		})
	}
}
