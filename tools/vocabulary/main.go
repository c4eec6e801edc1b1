// Vocabulary writes the table of o200k tokens that internal/brief/tokens embeds.
//
//	go generate ./internal/brief/tokens
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/tiktoken-go/tokenizer"

	"ckpt/internal/brief/tokens"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: vocabulary FILE")
	}
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		return fmt.Errorf("load o200k: %w", err)
	}
	var words []string
	for id := uint(0); ; id++ {
		word, err := codec.Decode([]uint{id})
		if err != nil { // Ids have no gaps, so this is the end.
			return os.WriteFile(args[0], tokens.BuildTable(words), 0o600)
		}
		words = append(words, word)
	}
}
