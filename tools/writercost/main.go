// Command writercost replays the writer's schedule over transcripts, and prints what it would have cost
// and how far behind the written brief would have been.
// It calls no model, and prints none of their text.
//
//	go run ./tools/writercost TRANSCRIPT...
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"ckpt/internal/harness/agents"
	"ckpt/internal/redact"
	"ckpt/internal/transcript"
)

// overhead is the size in tokens of each client's request without the prompt, as TestTheWritersCallIsBare logs it.
var overhead = map[string]int{"claude": 590, "codex": 3200, "gemini": 180}

func main() {
	byAgent := map[string][]*replay{}
	unmetered := 0
	for _, path := range os.Args[1:] {
		agent, r, err := replayFile(path)
		switch {
		case err != nil:
			fmt.Fprintf(os.Stderr, "writercost: %s: %v\n", path, err)
			os.Exit(1)
		case r.state.Progress.Consumed == 0:
			unmetered++
		default:
			byAgent[agent], byAgent["all"] = append(byAgent[agent], r), append(byAgent["all"], r)
		}
	}
	fmt.Println("agent   sessions  calls  tokens/call  consumed     share  median session  90th percentile")
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		printRow(agent, byAgent[agent])
	}
	fmt.Printf("%d sessions that report no usage were left out.\n", unmetered)
	fmt.Println("\nwritten brief at   moments  up to date  within a turn  older  mean messages behind")
	printAges("a compaction", byAgent["all"], func(r *replay) []age { return r.atCompactions })
	printAges("the next prompt", byAgent["all"], func(r *replay) []age { return r.atPrompts })
	printAges("the session's end", byAgent["all"], func(r *replay) []age { return r.atEnd })
}

func printAges(moment string, replays []*replay, ages func(*replay) []age) {
	var byTurns [3]int
	count, messages := 0, 0
	for _, r := range replays {
		for _, a := range ages(r) {
			byTurns[min(a.turns, len(byTurns)-1)]++
			count, messages = count+1, messages+a.messages
		}
	}
	if count > 0 {
		fmt.Printf("%-18s %7d %10.0f%% %13.0f%% %5.0f%% %21.1f\n", moment, count,
			percent(byTurns[0], count), percent(byTurns[1], count), percent(byTurns[2], count), float64(messages)/float64(count))
	}
}

func replayFile(path string) (string, *replay, error) {
	agent, err := transcript.Identify(path, agents.All())
	if err != nil {
		return "", nil, err
	}
	r := &replay{overhead: overhead[agent.Name()]}
	reader := transcript.Reader{Agent: agent, Clean: new(redact.Redactor).Clean, Final: true}
	if _, err := reader.Read(path, &transcript.Position{}, r); err != nil {
		return "", nil, err
	}
	r.end()
	return agent.Name(), r, r.err
}

func printRow(agent string, replays []*replay) {
	var calls, used, consumed int
	var shares []float64
	for _, r := range replays {
		calls, used, consumed = calls+r.writing.Calls, used+r.writing.Tokens, consumed+r.state.Progress.Consumed
		shares = append(shares, percent(r.writing.Tokens, r.state.Progress.Consumed))
	}
	slices.Sort(shares)
	fmt.Printf("%-7s %8d %6d %12d %8dM %8.2f%% %14.2f%% %15.2f%%\n", agent, len(replays), calls, used/max(calls, 1), consumed/1e6,
		percent(used, consumed), shares[len(shares)/2], shares[len(shares)*9/10])
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
