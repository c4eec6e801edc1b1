package main

import (
	"math"
	"slices"

	"ckpt/internal/session"
)

const (
	// rounds is how often each weight is stepped.
	rounds = 100
	// Shrinkage pulls each weight towards zero, since there are few examples for each sign.
	commonShrinkage, ownShrinkage = 8.0, 16.0
)

// term is one weight of the regression.
type term struct {
	// examples holds the indexes of those that it applies to.
	examples          []int
	shrinkage, weight float64
}

// fit is a logistic regression in which each sign has a weight common to both speakers, and a
// correction for each, so that the user's few statements learn from the agent's many.
func fit(examples []example) *session.Weights {
	const common, user, agent, parts = 0, 1, 2, 3
	terms := make([]term, parts*session.SignCount)
	for sign := range session.SignCount {
		t := terms[parts*sign:]
		t[common].shrinkage, t[user].shrinkage, t[agent].shrinkage = commonShrinkage, ownShrinkage, ownShrinkage
		if sign == session.Always {
			t[common].shrinkage, t[user].shrinkage, t[agent].shrinkage = 0, commonShrinkage, commonShrinkage
		}
		for i, e := range examples {
			own := agent
			if e.byUser {
				own = user
			}
			if e.signs.Has(sign) {
				t[common].examples, t[own].examples = append(t[common].examples, i), append(t[own].examples, i)
			}
		}
	}
	regress(examples, terms)
	var weights session.Weights
	for sign := range weights {
		t := terms[parts*sign:]
		weights[sign] = session.Weight{User: round(t[common].weight + t[user].weight), Agent: round(t[common].weight + t[agent].weight)}
	}
	return &weights
}

func round(weight float64) float32 { return float32(math.Round(weight*100)) / 100 }

// regress minimises the log loss by Newton steps on one weight at a time.
func regress(examples []example, terms []term) {
	odds := slices.Repeat([]float64{1}, len(examples))
	for range rounds {
		for j := range terms {
			t := &terms[j]
			slope, curve := t.shrinkage*t.weight, t.shrinkage
			for _, i := range t.examples {
				e, p := &examples[i], odds[i]/(1+odds[i])
				slope += p*(e.good+e.bad) - e.good
				curve += p * (1 - p) * (e.good + e.bad)
			}
			if curve == 0 {
				continue
			}
			t.weight -= slope / curve
			factor := math.Exp(-slope / curve)
			for _, i := range t.examples {
				odds[i] *= factor
			}
		}
	}
}
