package prose_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ckpt/internal/prose"
)

func TestIndexFindsWhatComparingEachPairDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var index prose.Index
	var sets []prose.Terms
	found := 0
	for range 300 {
		var terms prose.Terms
		for range r.IntN(20) {
			terms.Set(r.Uint32N(60) * 17)
		}
		least := 1 + r.IntN(4)
		var want []int
		for i := range sets {
			if terms.Shared(&sets[i]) >= least {
				want = append(want, i)
			}
		}
		if got := slices.Sorted(index.Sharing(&terms, least)); !slices.Equal(got, want) {
			t.Fatalf("sets with %d terms in common: got %v, want %v", least, got, want)
		}
		index.Add(&terms)
		sets, found = append(sets, terms), found+len(want)
	}
	if found == 0 {
		t.Error("no two sets overlapped")
	}
}
