// Vocabulary writes the table of o200k tokens that internal/brief/tokens embeds, or with -words the table of
// whole words that internal/redact/wordrank does.
//
//	go generate ./internal/brief/tokens ./internal/redact/wordrank
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/tiktoken-go/tokenizer"

	"ckpt/internal/brief/tokens"
	"ckpt/internal/redact/wordrank"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	build := tokens.BuildTable
	if len(args) == 2 && args[0] == "-words" {
		build, args = wordrank.BuildTable, args[1:]
	}
	if len(args) != 1 {
		return errors.New("usage: vocabulary [-words] FILE")
	}
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		return fmt.Errorf("load o200k: %w", err)
	}
	var words []string
	for id := uint(0); ; id++ {
		word, err := codec.Decode([]uint{id})
		if err != nil { // Ids have no gaps, so this is the end.
			return os.WriteFile(args[0], build(words), 0o600)
		}
		words = append(words, word)
	}
}
