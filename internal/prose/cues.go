package prose

import (
	"math/bits"
	"strings"
)

// Cues is a set of hints at what a sentence does.
type Cues uint64

// The cues. Those up to Filler come from the wording, as listed in cues.txt; the rest from the form.
const (
	Standing  Cues = 1 << iota // never, always, from now on
	Forbids                    // don't, avoid
	Directs                    // should, must, only, keep
	Requests                   // add, fix: asks for a change
	Asks                       // please, can you
	Chore                      // commit, push, run, explain: asked for once
	Setup                      // a fact about the user's environment
	Reverses                   // actually, no longer, instead
	Refutes                    // still, didn't work
	Assents                    // ok, go ahead
	Intends                    // let me, I'll
	Remains                    // next step, not yet
	Looks                      // check, read: steps that leave nothing behind
	Finished                   // added, fixed, now works
	Verified                   // passes, confirmed
	Trouble                    // fails, error
	Diagnoses                  // the cause is
	Decides                    // decided, going with
	Chooses                    // the fix, by default: speaks of a choice
	Contrasts                  // rather than
	Reasons                    // because
	DeadEnd                    // tried, did not help
	Proposes                   // I recommend
	Offers                     // want me to
	Hedges                     // maybe, might
	Supposes                   // if, would
	Addresses                  // you, your
	Passing                    // currently, still running
	Rejects                    // instead of: the next term is the one turned down
	Leans                      // starts with a word that points at another sentence
	Chatter                    // thanks, never mind, keep going
	Quotes                     // introduces someone else's text
	Checklist                  // as a heading: what follows is still to be checked
	Filler                     // words that say nothing of the subject

	Question
	Points // holds a word such as "that", which may point at the sentence before
	Names  // holds an identifier, a path or an option
	Number // holds a figure
	Ticket // holds the number of an issue or pull request
	Bullet
	Nested // an item of a list inside a list
	Numbered
	Heading
	LeadIn   // ends in a colon
	Strong   // holds bold text
	Resolves // opens with "I'm …ing", "I'll" or "let me"
	Pasted   // is not the writer's own
)

// Sets of cues that are tested together.
const (
	// Wants marks a sentence that asks for something, bluntly or politely.
	Wants = Requests | Asks
	// Binds marks the words of a firm rule, and Instructs those of any rule.
	Binds     = Standing | Forbids
	Instructs = Binds | Directs
	// Worded holds all the cues that are listed in cues.txt.
	Worded = Question - 1
)

// cueNames is in the order of the cues. They are also the headings of cues.txt.
const cueNames = "standing forbids directs requests asks chore setup reverses refutes assents intends remains looks " +
	"finished verified trouble diagnoses decides chooses contrasts reasons dead-end proposes offers hedges supposes " +
	"addresses passing rejects leans chatter quotes checklist filler " +
	"question points names number ticket bullet nested numbered heading lead-in strong resolves pasted"

func cueNamed(name string) Cues {
	before, _, _ := strings.Cut(" "+cueNames, " "+name+" ")
	return 1 << strings.Count(before, " ")
}

// Any reports whether the sets share a cue.
func (c Cues) Any(other Cues) bool { return c&other != 0 }

// All reports whether c holds every cue of other.
func (c Cues) All(other Cues) bool { return c&other == other }

// String lists the cues by name.
func (c Cues) String() string {
	all := strings.Fields(cueNames)
	var names []string
	for ; c != 0 && bits.TrailingZeros64(uint64(c)) < len(all); c &= c - 1 {
		names = append(names, all[bits.TrailingZeros64(uint64(c))])
	}
	return strings.Join(names, " ")
}
