package brief

import "math"

// Scores are log-odds that a resuming agent needs a line. Those of sentences are fitted; these
// place the other lines on the same scale.
const (
	scoreGoal = 20
	// scoreState is that of how things stand now: the turn, the failing check, the request in hand.
	scoreState = 10
	// scoreWritten is the lead of what was written down on purpose.
	scoreWritten = 4
	// scoreInferred keeps the best sentence under the least of what was just written down.
	scoreInferred = 2.5
	// scoreLikely is that of a line that is mostly needed, such as an older failure.
	scoreLikely = 2
	// scoreStated is the least that a rule, a stated decision or a named next step scores.
	scoreStated = 0.3
	// scoreImportant parts the important layer from the useful one.
	scoreImportant = 0
	// Under scoreFloor a line that has aged leaves the checkpoint, and under scorePadding a sentence never enters it.
	scoreFloor, scorePadding = -1, -1.3
)

// rounded keeps stored scores short, and the same on every processor.
func rounded(score float32) float32 { return float32(math.Round(float64(score)*100) / 100) }

func log(n int) float32 { return float32(math.Log(float64(max(n, 1)))) }
