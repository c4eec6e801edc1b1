package scope

import "strings"

// Split parts a sentence such as "Fix the login, and always use pnpm in this repo" into the words that its place
// applies to, and any other instructions in it. A request beside the rule is in neither. A sentence that names
// no place, or opens with it, is returned whole.
func Split(sentence string) (placed, others string) {
	if placeIn(normalise(sentence)) == Task {
		return sentence, ""
	}
	from, to := 0, len(sentence)
	var beside []string
	for _, joint := range []string{", and ", ", but ", ", then ", ", also ", " and ", "; ", ", "} {
		for at := from; ; at++ {
			i := strings.Index(sentence[at:to], joint)
			if i < 0 {
				break
			}
			at += i
			before, after := sentence[from:at], sentence[at+len(joint):to]
			first, second := normalise(before), normalise(after)
			switch {
			case strings.Count(before, "`")%2+strings.Count(before, `"`)%2+strings.Count(before, "(")-strings.Count(before, ")") != 0:
			case placeIn(first) == Task && placeIn(second) != Task && !first.has(condition) && !first.has(passing) && second.opensWith(order):
				beside, from = append(beside, before), at+len(joint)
			case endsWithPlace(first) && len(first.words()) > 0 && (strings.HasSuffix(joint, "and ") || strings.HasSuffix(joint, "then ")) && !second.opensWith(narrowing):
				beside, to = append(beside, after), at
			}
			if at >= to {
				break
			}
			at = max(at, from-1)
		}
	}
	var orders []string
	for _, part := range beside {
		if normalise(part).opensWith(order) {
			orders = append(orders, part)
		}
	}
	return sentence[from:to], strings.Join(orders, "; ")
}

func (t text) opensWith(list cues) bool {
	clauses := t.without(" ", user, repository).clauses()
	return len(clauses) > 0 && clauses[0].has(list)
}

func endsWithPlace(t text) bool {
	return placeIn(t) != Task && strings.HasSuffix(string(t.without(" # ", user, repository)), "# ")
}
