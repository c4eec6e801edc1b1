package transcript

import (
	"encoding/json"
	"fmt"
	"slices"

	"ckpt/internal/harness"
	"ckpt/internal/sys/wording"
	"ckpt/internal/transcript/tail"
)

// Identify returns the agent that wrote the transcript at path.
func Identify(path string, among []harness.Agent) (harness.Agent, error) {
	const maxLines = 50
	for _, agent := range among {
		if database, ok := agent.(harness.Database); ok {
			if _, found := database.Updated(path); found {
				return agent, nil
			}
		}
	}
	var writer harness.Agent
	found, err := tail.Search(path, maxLines, func(line []byte) bool {
		// Records that are not one to a line would be recognised, and then give nothing.
		if len(line) > 1 && line[0] == '{' && !json.Valid(line) {
			return false
		}
		i := slices.IndexFunc(among, func(agent harness.Agent) bool { return agent.Recognises(line) })
		if i >= 0 {
			writer = among[i]
		}
		return i >= 0
	})
	if err != nil {
		return nil, fmt.Errorf("read transcript: %w", err)
	}
	if !found {
		var places []string
		for _, agent := range among {
			places = append(places, agent.Traits().Transcripts)
		}
		return nil, fmt.Errorf("%s is not a transcript of a supported agent; name a session's file from %s",
			path, wording.Either(places))
	}
	return writer, nil
}
