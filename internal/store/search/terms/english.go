package terms

import (
	"slices"
	"strings"
)

// plainEnglish are the stems of words that frame a question, or that any text may have by chance. They may
// well be rare in a project, and would then outweigh the words that name the subject.
//
//nolint:misspell // They are stems.
const plainEnglish = " about accord actual after again agre all alreadi also ani around ask back becaus befor between both call came cannot choos chose come command" +
	" complain couldn decid decis didn doe doesn don done down dure each end even ever everi exact feedback final fine first get give go goe gone got gave" +
	" happen here hit instead isn just keep kept kind last later let like long look made make mani mean meant more most much name need never new no not now" +
	" off old onc one onli other out over own pick place put ran reason realli right said same say see seem some someth still such suggest sure take" +
	" talk tell thing think through told too took tri turn two under until up use veri want wasn way well went weren whether while without won work wouldn wrong yet "

// alike has, on each line, words that programmers use for each other and that no stemmer joins.
const alike = `
auth authentication
break broke broken
build built
catch caught
choose chose chosen
color colour
behavior behaviour
config configuration
db database
delete remove rm
dep dependency
dev development
dir directory folder
doc documentation
env environment
fail failure
find found
hide hid hidden
js javascript
k8s kubernetes
keep kept
lose lost
param parameter
arg argument
pr pullrequest
prod production
repo repository
run ran
send sent
show shown display
throw threw thrown
ts typescript
write wrote written
`

// otherWords returns the words that may stand for a lowered one in English text.
func otherWords(word string) (others []string) {
	for _, ending := range []string{"ise", "ised", "ises", "iser", "ising", "isation"} {
		if start, found := strings.CutSuffix(word, ending); found && len(start) > len("prom") {
			others = append(others, start+"ize")
		}
	}
	term := base(word)
	for line := range strings.Lines(alike) {
		// Looking at the start first spares the stemmer most lines.
		if strings.Contains(line, term[:min(len(term), 3)]) {
			if group := strings.Fields(line); slices.ContainsFunc(group, func(other string) bool { return other[0] == term[0] && base(other) == term }) {
				others = append(others, group...)
			}
		}
	}
	return others
}
