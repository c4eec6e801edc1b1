// Fit makes and measures the model in internal/session/rank, from model-labelled cuts of public sessions.
//
//	go run ./tools/fit -corpus DIR -weights internal/session/rank/weights.bin
//	go run ./tools/fit -corpus DIR -measure validation
//	go run ./tools/fit -corpus DIR -measure sealed -cases OUT
//
// README.md in this folder describes the data.
package main

import (
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"slices"

	"ckpt/internal/session/rank"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("fit", flag.ContinueOnError)
	corpus := flags.String("corpus", "", "folder of sessions")
	data := flags.String("data", "tools/fit", "folder with owners.tsv, labels.jsonl and examples")
	weights := flags.String("weights", "", "write the model, fitted on all owners but the sealed ones, to this file")
	part := flags.String("measure", "", "measure on fitting or validation owners, each by a model fitted without them, or on sealed ones by the model that ships")
	cases := flags.String("cases", "", "with -measure, also write each cut as a folder in this one")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *corpus == "" || (*weights == "") == (*part == "") || !slices.Contains([]string{"", fitting, validation, sealed}, *part) {
		return errors.New("usage: fit -corpus DIR (-weights FILE | -measure fitting|validation|sealed [-cases DIR])")
	}
	parts := []string{fitting, validation}
	if *part == sealed {
		parts = []string{sealed}
	}
	samples, err := loadSamples(*data, *corpus, parts...)
	if err != nil {
		return err
	}
	modelOf := func(*sample) rank.Model { return "" }
	if *part != sealed {
		madeUp, err := loadMadeUp(*data)
		if err != nil {
			return err
		}
		f := newFitter(samples, madeUp)
		if *weights != "" {
			return os.WriteFile(*weights, []byte(f.model(folds)), 0o644)
		}
		modelOf = f.heldOut()
	}
	samples = slices.DeleteFunc(samples, func(s *sample) bool { return s.part != *part })
	if measure(out, samples, modelOf); *cases == "" {
		return nil
	}
	return writeCases(*cases, *corpus, samples)
}
