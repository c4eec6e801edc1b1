package outline

import "strings"

// paths returns the files that a line names: the first word of each of its comma-separated parts,
// for as long as those look like paths.
func paths(text string) []string {
	var found []string
	if _, rest, ok := cutPrefix(text); ok && !strings.ContainsAny(text[:len(text)-len(rest)], "./`") {
		text = rest // "Modified: a.go".
	}
	for part := range strings.SplitSeq(text, ", ") {
		name, _, described := strings.Cut(part, " ")
		name = strings.TrimRight(name, ":;.")
		if span, ok := strings.CutPrefix(strings.TrimPrefix(part, "["), "`"); ok {
			name, _, _ = strings.Cut(span, "`")
		} else if label, _, linked := strings.Cut(name, "]("); linked {
			name = strings.TrimPrefix(label, "[")
		}
		if name == "" || described && !strings.ContainsAny(name, "./\\") {
			break
		}
		if found = append(found, name); described && !strings.HasSuffix(part, "`") {
			break
		}
	}
	return found
}
