package rank

import (
	"encoding/binary"
	"math"
)

// The size of a network.
const (
	Inputs = 79
	Hidden = 16
)

// Layer holds a value for each hidden unit.
type Layer [Hidden]float32

// Network has one hidden layer of rectifiers, and gives log-odds.
type Network struct {
	In   [Inputs]Layer
	Out  Layer
	Bias float32
}

// Add adds some inputs, which start at the from'th, to the hidden units. Those that many texts share are added once.
func (n *Network) Add(hidden *Layer, from int, inputs []float32) {
	weights := n.In[from:][:len(inputs)]
	// Every save runs this for each sentence. Four sums at a time stay in registers, which is twice as fast as one.
	for unit := 0; unit < Hidden; unit += 4 {
		a, b, c, d := hidden[unit], hidden[unit+1], hidden[unit+2], hidden[unit+3]
		for i, input := range inputs {
			w := &weights[i]
			a, b, c, d = a+input*w[unit], b+input*w[unit+1], c+input*w[unit+2], d+input*w[unit+3]
		}
		hidden[unit], hidden[unit+1], hidden[unit+2], hidden[unit+3] = a, b, c, d
	}
}

// Odds returns the network's answer, once all inputs have been added.
func (n *Network) Odds(hidden *Layer) float32 {
	odds := n.Bias
	for unit, value := range hidden {
		if value > 0 {
			odds += value * n.Out[unit]
		}
	}
	return odds
}

// Weights yields each weight, in the order in which they are stored.
func (n *Network) Weights(yield func(*float32) bool) {
	for i := range Inputs + 1 {
		layer := &n.Out
		if i < Inputs {
			layer = &n.In[i]
		}
		for unit := range layer {
			if !yield(&layer[unit]) {
				return
			}
		}
	}
	yield(&n.Bias)
}

const floatBytes, networkBytes = 4, floatBytes * ((Inputs+1)*Hidden + 1)

func (n *Network) appendTo(data []byte) []byte {
	for weight := range n.Weights {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(*weight))
	}
	return data
}

func (m Model) network(index int) *Network {
	n, data := &Network{}, m.data()[Slots*slotBytes+index*networkBytes:]
	for weight := range n.Weights {
		*weight, data = math.Float32frombits(binary.LittleEndian.Uint32([]byte(data[:floatBytes]))), data[floatBytes:]
	}
	return n
}

// Sentences returns the network that ranks what was said.
func (m Model) Sentences() *Network { return m.network(0) }

// Files returns the network that ranks the files that were changed.
func (m Model) Files() *Network { return m.network(1) }

// LogChance turns log-odds into the logarithm of a probability.
func LogChance(odds float32) float32 { return -float32(math.Log1p(math.Exp(float64(-odds)))) }
