package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ckpt/config"
	"ckpt/internal/policy"
)

const writerOffer = `
ckpt can have your own agent's model write the brief, which then holds more of what matters.
That spends your quota: about 6,000 tokens a call, under 1%% of a typical session's tokens,
and at most %d thousand a day. The text goes only to the client that the session ran in.
Turn the writer on? [y/N] `

// chooseWriter does what --writer says. Without the flag it asks a person at a terminal, once.
func (a *App) chooseWriter(cmd *cobra.Command, paths config.Paths, dryRun, mayAsk bool) error {
	enabled, _ := cmd.Flags().GetBool("writer")
	if !cmd.Flags().Changed("writer") {
		if dryRun || !mayAsk || !isTerminal(a.Stdin) || !isTerminal(a.Stderr) || config.WriterChosen(paths) {
			return nil
		}
		fmt.Fprintf(a.Stderr, writerOffer, policy.DefaultWriter().DailyTokens/1000)
		answer, err := bufio.NewReader(a.Stdin).ReadString('\n')
		if err != nil {
			fmt.Fprintln(a.Stderr)
			return nil // No answer came, so the next install asks again.
		}
		enabled = isYes(answer)
	}
	if dryRun {
		a.printf("Would set writer.enabled to %t in %s.\n", enabled, paths.File())
		return nil
	}
	err := config.ChooseWriter(paths, enabled)
	if err == nil {
		a.printf("Set writer.enabled to %t in %s. `ckpt install --writer=%t` changes that.\n", enabled, paths.File(), !enabled)
	}
	return err
}

func isYes(answer string) bool {
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
