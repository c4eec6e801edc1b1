package terms

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

// Language is a language written in Latin letters, where the script does not tell which stemmer fits.
// A text in one has its terms besides the English ones. The values are stored.
type Language int

// English also stands for a language that is not known.
const English Language = 0

// Languages is a set of them.
type Languages int

// With returns the set with a language in it.
func (set Languages) With(l Language) Languages { return set | 1<<l }

func (set Languages) has(l Language) bool { return set&(1<<l) != 0 }

// commonEnglish are words that say nothing of a text's subject, and would be a third of the index.
const commonEnglish = " a about an and are as at be been being but by can could d did do does for from had has have how i if in into is it" +
	" its ll m me my of on or our re s should so t than that the their them then there these they this those to us ve was we were what when where" +
	" which who why will with would you your "

// commonRussian are left out of queries.
const commonRussian = " а был была были было бы в вы где для же за зачем и из или к как какая какие какой когда кто ли мы на о об от по почему с у что это я "

// languages has each Language at its value. Only append to it.
var languages = [...]struct {
	code   string
	stem   func(*snowballstem.Env) bool
	common string
}{
	{"en", nil, commonEnglish},
	{"de", german.Stem, " aber auch auf bitte das dass dem den der des die ein eine einen es für haben ich im ist mit nicht noch oder sich sind und von warum was welche welcher werden wie wir wird wo wurde zu "},
	{"es", spanish.Stem, " al como con cuál cómo de del dónde el en era es está esto fue hay la las lo los para pero por que qué se son su un una y "},
	{"fr", french.Stem, " au avec avons ce cette comment dans de des du en est et il je la le les mais ne nous où pas pour pourquoi que quel quelle qui sont sur un une à été "},
	{"it", italian.Stem, " abbiamo anche che come con cosa dei del della di dove gli il la le nel nella non per perché quale questo si sono un una è "},
	{"nl", dutch.Stem, " aan bij dat de die dit een en hebben het hoe ik maar met naar niet ook op van voor waar waarom wat welke wordt zijn "},
	{"pt", portuguese.Stem, " ao com como da das de do dos em era está eu foi isso mais mas na nas no nos não o onde os para por qual quais que se são um uma você é "},
	{"sv", swedish.Stem, " att av den det en ett för har hur inte jag med och om på som till vad varför vi vilken är "},
	{"da", danish.Stem, " af at av den det en er et har hva hvad hvordan hvorfor ikke jeg med og på som til vi "}, // It serves Norwegian too.
	{"fi", finnish.Stem, " ei että ja jos kanssa kun mikä miksi miten mitä mutta myös oli on ovat se tai tämä "},
	{"hu", hungarian.Stem, " a az csak de egy ez hogy hogyan kell meg mi miért már nem vagy van volt és "},
	{"ro", romanian.Stem, " am care ce cu cum de din este fost la mai nu pe pentru sunt să un în și "},
	{"tr", turkish.Stem, " ama bir bu da daha de değil gibi hangi ile için mi nasıl ne neden olarak ve çok "},
}

// listed reports whether a list of common words has one.
func listed(list, word string) bool {
	for at := 0; word != ""; {
		found := strings.Index(list[at:], word)
		if found < 0 {
			break
		}
		if at += found + len(word); list[at-len(word)-1] == ' ' && list[at] == ' ' {
			return true
		}
	}
	return false
}

// term returns the term that a lowered word has in the language. Its code keeps it from meeting an English one.
func (l Language) term(word string) string {
	const shortest = 3
	if l <= English || int(l) >= len(languages) || len(word) < shortest || isDigit(word[0]) || listed(languages[l].common, word) {
		return ""
	}
	return languages[l].code + "·" + unaccented(stem(word, languages[l].stem))
}

// Detect tells the language of a text by the different common words at its start. If it has none, the answer is the fallback.
func Detect(text string, fallback Language) Language {
	const sampleWords, longestCommon = 80, 9
	var votes [len(languages)]int
	seen := map[string]bool{}
	for field := range strings.FieldsSeq(text) {
		if field = strings.Trim(field, ",.:;!?¿¡"); len(field) > longestCommon || seen[field] {
			continue
		}
		if seen[field] = true; len(seen) > sampleWords {
			break
		}
		field = strings.ToLower(field)
		for l := range languages {
			if listed(languages[l].common, field) {
				votes[l]++
			}
		}
	}
	best := fallback
	for l, count := range votes {
		// One word of another language may be a name or a command.
		if count > votes[best] && (count > 1 || Language(l) == English) {
			best = Language(l)
		}
	}
	return best
}
