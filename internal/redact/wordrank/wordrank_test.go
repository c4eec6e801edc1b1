package wordrank_test

import (
	"testing"

	"ckpt/internal/redact/wordrank"
	"ckpt/internal/testbed/expect"
)

func TestATableHasEachWholeWordAtItsFirstPlace(t *testing.T) {
	tokens := make([]string, 3000)
	copy(tokens, []string{"tion", " the", " utf8"})
	tokens[1500], tokens[2500] = " house", " House"
	table := wordrank.BuildTable(tokens)
	expect.Equal(t, len(table), 4)
	expect.Equal(t, table[3], byte(1))
}
