// Fit finds the weights that rank statements, from a folder of labelled sessions.
//
//	go run ./tools/fit -cases DIR -weights internal/session/weights.go
//	go run ./tools/fit -cases DIR -held-out OUT -budget 600
//
// With -held-out it writes each case's brief to OUT/CASE.txt, ranked by weights that were
// fitted without any session of that case's repository, and prints the verdicts on all
// their bullets. docs/brief.md describes the cases.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("fit", flag.ContinueOnError)
	cases := flags.String("cases", "", "folder of labelled sessions")
	weights := flags.String("weights", "", "write the weights fitted on all cases to this Go file")
	heldOut := flags.String("held-out", "", "write briefs ranked without their own repository's cases to this folder")
	budget := flags.Int("budget", 600, "tokens in each of those briefs")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *cases == "" || *weights == "" && *heldOut == "" {
		return errors.New("usage: fit -cases DIR [-weights FILE] [-held-out DIR [-budget N]]")
	}
	samples, err := loadSamples(*cases)
	if err != nil {
		return err
	}
	if *heldOut != "" {
		verdicts, err := writeHeldOut(samples, *heldOut, *budget)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, verdicts)
	}
	if *weights == "" {
		return nil
	}
	return writeWeights(train(samples, ""), *weights)
}
