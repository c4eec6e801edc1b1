package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/layout"
)

// checkpointHead is the first line of a checkpoint's record: all that rebuilding the index needs.
// The checkpoint follows on the next line, and then its context, byte for byte.
type checkpointHead struct {
	checkpoint.Meta
	Parent     string `json:"parent,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Pins names the set of pinned items, and is empty if there are none.
	Pins string `json:"pins,omitempty"`
}

// checkpointName is checkpoints/DAY/ID.TREE.ROUTE.SESSION.gz. The last three are short hashes, by which
// a restore finds its blobs while there is no index. Names sort by time.
func checkpointName(m checkpoint.Meta) string {
	return layout.Checkpoints + "/" + m.Created.UTC().Format("2006-01-02") + "/" +
		m.ID + "." + digest(m.Tree, 2) + "." + digest(m.Route, 1) + "." + digest(m.Session, 3) + ".gz"
}

// idOf returns the id with which a blob's name starts.
func idOf(name string) string {
	id, _, _ := strings.Cut(path.Base(name), ".")
	return id
}

// namePattern matches the names of the checkpoints that may pass the filter.
func namePattern(f Filter) func(name string) bool {
	wanted := [...]string{digest(f.Tree, 2), digest(f.Route, 1), digest(f.Session, 3)}
	given := [...]bool{f.Tree != "", f.Route != "", f.Session != ""}
	return func(name string) bool {
		_, rest, _ := strings.Cut(name, ".")
		for i, want := range wanted {
			var part string
			if part, rest, _ = strings.Cut(rest, "."); given[i] && part != want {
				return false
			}
		}
		return true
	}
}

func digest(text string, size int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:size])
}

func encodeCheckpoint(cp *checkpoint.Checkpoint, transcript string) (checkpointHead, []byte, error) {
	head := checkpointHead{Meta: cp.Meta, Parent: cp.Parent, Transcript: transcript, Pins: pinsOf(cp)}
	bare := *cp
	bare.Context = nil
	body, err := json.Marshal(&bare)
	if err != nil {
		return head, nil, err
	}
	data, err := blob.Encode(&head, body, cp.Context)
	return head, data, err
}

func decodeCheckpoint(name string, data []byte) (checkpointHead, *checkpoint.Checkpoint, error) {
	var head checkpointHead
	rest, err := blob.Decode(name, data, &head)
	if err != nil {
		return head, nil, err
	}
	var cp checkpoint.Checkpoint
	body, context, _ := bytes.Cut(rest, []byte{'\n'})
	if err := json.Unmarshal(body, &cp); err != nil {
		return head, nil, blob.Damaged(name, err)
	}
	if cp.ID != idOf(name) {
		return head, nil, blob.Damaged(name, errors.New("it holds another checkpoint"))
	}
	if len(context) > 0 {
		cp.Context = context
	}
	return head, &cp, nil
}

func readCheckpoint(b blob.Folder, name string) (checkpointHead, *checkpoint.Checkpoint, error) {
	data, err := b.Read(name)
	if err != nil {
		return checkpointHead{}, nil, err
	}
	return decodeCheckpoint(name, data)
}

func pinsOf(cp *checkpoint.Checkpoint) string {
	var pins []string
	if len(cp.CriticalKeys) > 0 {
		pins = append(slices.Clone(cp.CriticalKeys), cp.ContextFrom, string(cp.Context))
	}
	for _, item := range cp.Items {
		if item.Pinned {
			pins = append(pins, item.Text)
		}
	}
	if len(pins) == 0 {
		return ""
	}
	slices.Sort(pins)
	return digest(strings.Join(pins, "\x00"), 8)
}

// row is what the index records of a checkpoint whose blob has so many bytes.
func (h checkpointHead) row(bytes int) checkpoint.Stored {
	return checkpoint.Stored{Meta: h.Meta, Pins: h.Pins, Bytes: int64(bytes)}
}
