package rank_test

import (
	"fmt"
	"strings"
	"testing"

	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
	"ckpt/internal/testbed/expect"
)

func features(text string) *rank.Features {
	var f rank.Features
	f.Set(rank.Text{Sentence: prose.Sentence{Text: text}})
	return &f
}

func TestACommonWordIsNoTerm(t *testing.T) {
	model := rank.Build([]rank.Entry{{Feature: features("the").Terms[0], Common: true}}, &rank.Network{}, &rank.Network{})
	expect.Equal(t, model.Read(features("the ledger")).Terms, model.Read(features("ledger")).Terms)
	expect.Equal(t, model.Read(features("ledger")).Terms.Len(), 1)
}

func TestTermsAreBounded(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "x%d ", i)
	}
	expect.Equal(t, rank.Model("").Read(features(text.String())).Terms.Len(), 24)
}

func TestWeightsStopsWhenAsked(t *testing.T) {
	calls := 0
	new(rank.Network).Weights(func(*float32) bool { calls++; return false })
	expect.Equal(t, calls, 1)
}
