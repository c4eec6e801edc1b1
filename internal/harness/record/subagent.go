package record

import (
	"strings"
)

// Spawns makes the decoder that embeds it a harness.Spawner.
type Spawns struct{ keys []string }

// Spawn notes the key of a subagent that the transcript names.
func (s *Spawns) Spawn(key string) {
	if key != "" {
		s.keys = append(s.keys, strings.Clone(key))
	}
}

// Spawned implements harness.Spawner.
func (s *Spawns) Spawned() []string {
	keys := s.keys
	s.keys = nil
	return keys
}
