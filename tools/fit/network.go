package main

import (
	"math"
	"math/rand/v2"

	"ckpt/internal/session/rank"
)

// observation is the signs of a sentence or a file at one cut, and how much it was needed there.
type observation struct {
	signs []float32
	need  float32
}

// fitNetwork descends the gradient by Adam, and returns the mean of the weights over the later steps.
func fitNetwork(observations []observation, epochs int) *rank.Network {
	const batch, initial, momentum, memory = 64, 0.25, 0.9, 0.999
	const rate, decay = 0.004, 0.1
	random := rand.New(rand.NewPCG(1, 1))
	var n, gradient, mean rank.Network
	weights, gradients, means := weightsOf(&n), weightsOf(&gradient), weightsOf(&mean)
	velocity, squares := make([]float32, len(weights)), make([]float32, len(weights))
	for _, w := range weights {
		*w = initial * float32(random.NormFloat64())
	}
	averaged := float32(0)
	for epoch := range epochs {
		for seen, i := range random.Perm(len(observations)) {
			if addGradient(&n, &gradient, observations[i]); seen%batch != batch-1 {
				continue
			}
			averaged += yes(2*epoch >= epochs)
			for j, w := range weights {
				g := *gradients[j] / batch
				velocity[j], squares[j] = momentum*velocity[j]+(1-momentum)*g, memory*squares[j]+(1-memory)*g*g
				*w -= rate * (velocity[j]/float32(math.Sqrt(float64(squares[j]))+1e-4) + decay**w)
				*means[j] += (*w - *means[j]) / max(averaged, 1)
			}
			gradient = rank.Network{}
		}
	}
	return &mean
}

func weightsOf(n *rank.Network) (weights []*float32) {
	for w := range n.Weights {
		weights = append(weights, w)
	}
	return weights
}

func addGradient(n, gradient *rank.Network, o observation) {
	var hidden, back rank.Layer
	n.Add(&hidden, 0, o.signs)
	miss := chance(n.Odds(&hidden)) - o.need
	gradient.Bias += miss
	for unit, value := range hidden {
		if value > 0 {
			gradient.Out[unit] += miss * value
			back[unit] = miss * n.Out[unit]
		}
	}
	for i, sign := range o.signs {
		if sign != 0 {
			for unit, b := range &back {
				gradient.In[i][unit] += sign * b
			}
		}
	}
}
