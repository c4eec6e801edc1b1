package prose

import "strings"

// Choice returns the label that a reply picks from a list, such as "2" for "go with the second
// one", and whether the reply says nothing else.
func Choice(reply string) (label string, bare bool) {
	const longestReply = 120
	if len(reply) > longestReply {
		return "", false
	}
	others, named := 0, false
	s := scanner{text: reply}
	for w := (word{}); s.next(&w); {
		text := strings.ToLower(w.text)
		switch picked := labelOf(text); {
		case label == "" && picked != "" && (others == 0 || named):
			label = picked
			// "2 tests fail" and "a new idea" pick nothing.
			if len(text) == 1 && !named && goesOn(reply[s.at:]) {
				return "", false
			}
		case !frames(text):
			others++
		}
		named = text == "option" || text == "案"
	}
	return label, label != "" && others == 0
}

// goesOn reports whether the rest of a reply continues its phrase, with no punctuation between.
func goesOn(rest string) bool {
	rest = strings.TrimSpace(rest)
	return rest != "" && isWordRune(rune(rest[0])) && !frames(rest)
}

// labelOf returns the label that a word in lower case stands for, or "".
func labelOf(word string) string {
	switch word {
	case "first", "former", "一":
		return "1"
	case "second", "latter", "二":
		return "2"
	case "third", "三":
		return "3"
	}
	if len(word) == 1 && ('1' <= word[0] && word[0] <= '9' || 'a' <= word[0] && word[0] <= 'f') {
		return word
	}
	return ""
}

// NamedOption returns the label in a sentence such as "I recommend option 2", or "".
func NamedOption(sentence string) string {
	for _, word := range [...]string{"ption ", "方案"} { // "Option" or "option".
		if _, rest, found := strings.Cut(sentence, word); found {
			return optionLabel("option " + rest)
		}
	}
	return ""
}

// frames reports whether a word only surrounds a choice.
func frames(word string) bool {
	switch word {
	case "好", "就", "用", "选", "選", "择", "擇", "采", "採", "第", "个", "個", "种", "種", "方", "案", "吧",
		"ok", "okay", "yes", "yeah", "sure", "let's", "lets", "do", "go", "with", "for", "take", "use", "pick", "try", "the",
		"one", "option", "number", "please", "thanks", "then":
		return true
	}
	return false
}

// optionLabel returns the label of a line such as "Option B: a queue".
func optionLabel(text string) string {
	for _, start := range [...]string{"Option ", "option ", "方案 ", "方案", "選項 ", "选项 "} {
		if rest, ok := strings.CutPrefix(text, start); ok {
			s := scanner{text: rest}
			var w word
			s.next(&w)
			return labelOf(strings.ToLower(w.text))
		}
	}
	return ""
}

// SamePurpose reports whether two sentences both say "use X for" the same thing.
func SamePurpose(a, b string) bool {
	purpose := func(sentence string) string {
		_, used, _ := strings.Cut(strings.ToLower(strings.TrimRight(sentence, ".!")), "use ")
		if tool, purpose, _ := strings.Cut(used, " for "); !strings.Contains(tool, " ") {
			return purpose
		}
		return ""
	}
	return purpose(a) != "" && purpose(a) == purpose(b)
}
