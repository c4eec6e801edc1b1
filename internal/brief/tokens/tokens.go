// Package tokens counts the o200k tokens of a text in any script, with nothing to load first.
package tokens

import "slices"

// longestPiece bounds the quadratic work of merging. Longer runs are counted in parts.
const longestPiece = 128

// Count returns the number of o200k tokens in text. The counts of whole lines add up.
// Ranks are rounded, so it can be off by a token in a few hundred; Ceiling allows for that.
func Count(text string) int {
	count := 0
	for text != "" {
		size := pieceLength(text[:min(len(text), longestPiece)])
		count += merge(text[:size])
		text = text[size:]
	}
	return count
}

// Ceiling returns the most tokens that a text with this Count is taken to have.
func Ceiling(count int) int {
	if count == 0 {
		return 0
	}
	const margin, oneMoreEach = 2, 200
	return count + margin + count/oneMoreEach
}

// merge is byte-pair encoding: it joins the best-ranked pair of parts until no pair is a token.
func merge(piece string) int {
	if len(piece) == 1 || rankOf(piece) != unknown {
		return 1
	}
	// Part i starts at starts[i]; ranks[i] is the rank of parts i and i+1 joined.
	starts, ranks := make([]int, 0, longestPiece+1), make([]uint32, 0, longestPiece)
	for i := range len(piece) - 1 {
		starts, ranks = append(starts, i), append(ranks, rankOf(piece[i:i+2]))
	}
	starts = append(starts, len(piece)-1, len(piece))
	for len(ranks) > 0 {
		best := slices.Min(ranks)
		if best == unknown {
			break
		}
		i := slices.Index(ranks, best)
		starts, ranks = slices.Delete(starts, i+1, i+2), slices.Delete(ranks, i, i+1)
		for j := max(i-1, 0); j <= i && j < len(ranks); j++ {
			ranks[j] = rankOf(piece[starts[j]:starts[j+2]])
		}
	}
	return len(starts) - 1
}
