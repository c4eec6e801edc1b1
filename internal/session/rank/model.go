// Package rank is the fitted model that says what a sentence is, and how likely a resuming agent is to need it.
//
// Its first stage weighs hashed words, once for each sentence. Its second is a small network that weighs
// that reading with the sentence's place in the session. tools/fit makes the weights.
package rank

import (
	_ "embed" // For go:embed.
	"encoding/binary"
)

//go:embed weights.bin
var fitted string

// Model is a set of weights, in a form that needs no loading: the table of features, then the networks.
// The empty Model is the one that ships.
type Model string

const (
	slotBits = 15
	// Slots is the size of the table of features, which must never be full.
	Slots = 1 << slotBits
	// A slot holds a fingerprint, whose lowest bit marks a common word, and a weight for each head.
	fingerprintBytes = 2
	slotBytes        = fingerprintBytes + int(Heads)
	// weightUnit is what one step of a stored weight is worth.
	weightUnit = 1.0 / 8
)

// Entry is what is known of one feature.
type Entry struct {
	Feature uint32
	Weights [Heads]float32
	// Common marks a word that is in too many sentences to say what one is about.
	Common bool
}

// Build returns the model with these weights. There must be fewer entries than Slots.
func Build(entries []Entry, sentences, files *Network) Model {
	data := make([]byte, Slots*slotBytes)
	for _, entry := range entries {
		slot, fingerprint := locate(entry.Feature)
		for binary.LittleEndian.Uint16(data[slot*slotBytes:]) != 0 {
			slot = (slot + 1) % Slots
		}
		if entry.Common {
			fingerprint |= 1
		}
		binary.LittleEndian.PutUint16(data[slot*slotBytes:], fingerprint)
		for head, weight := range entry.Weights {
			data[slot*slotBytes+fingerprintBytes+head] = byte(steps(weight / weightUnit))
		}
	}
	return Model(files.appendTo(sentences.appendTo(data)))
}

func (m Model) data() string {
	if m == "" {
		return fitted
	}
	return string(m)
}

// find returns a feature's weights, which are empty if it has none.
func find(table string, feature uint32) (weights string, common bool) {
	slot, fingerprint := locate(feature)
	for ; ; slot = (slot + 1) % Slots {
		entry := table[slot*slotBytes:][:slotBytes]
		switch stored := uint16(entry[0]) | uint16(entry[1])<<8; stored &^ 1 {
		case 0:
			return "", false
		case fingerprint:
			return entry[fingerprintBytes:], stored&1 != 0
		}
	}
}

// locate never gives the fingerprint 0, which marks an empty slot.
func locate(feature uint32) (slot int, fingerprint uint16) {
	const golden = 0x9e3779b97f4a7c15
	spread := uint64(feature) * golden
	return int(spread >> (64 - slotBits)), max(uint16(spread>>(48-slotBits))&^1, 2)
}

// steps rounds a value to the nearest that a byte holds.
func steps(value float32) int8 {
	const most = 127
	return int8(int(min(max(value, -most), most)+most+0.5) - most)
}
