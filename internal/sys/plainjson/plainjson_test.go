package plainjson_test

import (
	"testing"

	"ckpt/internal/sys/plainjson"
)

func TestDepthCountsOnlyStructure(t *testing.T) {
	for text, want := range map[string]int{
		`1`:                  0,
		`{"a": [[], {}]}`:    3,
		`["]", ["]", ["]"`:   3,
		`["[[[", "\"[["]`:    1,
		`["\\", []]`:         2,
		"[ // \" [[\n [1] ]": 2,
		`[/*/ [[ */ [1]]`:    2,
		`["http://x", [1]]`:  2,
	} {
		if got := plainjson.Depth(text); got != want {
			t.Errorf("%s is %d deep, want %d", text, got, want)
		}
	}
}
