package brief

import (
	"math"

	"ckpt/internal/checkpoint"
)

// A score is the logarithm of the chance that a resuming agent needs a line, less what its length costs.
// Those of sentences and files are fitted, and are seldom over 0. These place the other lines on that scale.
const (
	// scoreState is that of how things stand now: the turn, the failing check.
	scoreState = 10
	// scoreExplicit is that of what was written down on purpose, and of a rule.
	scoreExplicit = 4
	// scoreLikely is that of a line that is mostly needed, and scoreOften of one that a small brief may have room for.
	scoreLikely, scoreOften = -0.3, -1
	// scoreImportant parts the important layer from the useful one.
	scoreImportant = -1
	// Under scoreFloor, a line that has aged leaves the checkpoint.
	scoreFloor = -6
	// scoreStep is the least by which two stored scores differ.
	scoreStep = 0.01
)

// RuleScore is the score of a rule that comes from outside the session. The task's own rules mostly rank above it.
const RuleScore = scoreExplicit / 2

// scoreIn moves the score of a text that a pattern has put into a layer.
func scoreIn(layer checkpoint.Layer, score float32) float32 {
	if layer == checkpoint.Critical || layer == checkpoint.Important {
		return max(score, scoreExplicit/2)
	}
	return min(score, scoreImportant)
}

// rounded keeps stored scores short, and the same on every processor.
func rounded(score float32) float32 { return float32(math.Round(float64(score)*100) / 100) }
