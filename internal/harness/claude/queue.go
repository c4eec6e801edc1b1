package claude

import (
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// queue follows the messages that are sent while the agent works. One that waits for the turn's end is
// dequeued, and gets a user row. One that the turn takes in is removed, and only some releases repeat
// it in an attachment. One that the user takes back is popped.
type queue struct {
	Waiting []waiting `json:"waiting,omitempty"`
	// Taken lists the messages that were reported when they were removed, and Unanswered says that the agent has not spoken since.
	Taken      []record.ID `json:"taken,omitempty"`
	Unanswered bool        `json:"unanswered,omitempty"`
}

type waiting struct {
	// ID stands for the text as it was before the memo was redacted.
	ID      record.ID `json:"id"`
	Text    string    `json:"text"`
	Relayed bool      `json:"relayed,omitempty"`
}

const maxQueued = 8

func readWaiting(content record.Value) waiting {
	var w waiting
	if w.Relayed = strings.HasPrefix(content.Opening(len(`"<channel `)), "<channel "); w.Relayed {
		w.Text = channelText(content.Text())
	} else {
		w.Text = typed(content.Parts())
	}
	w.ID, w.Text = record.Hash(w.Text), strings.Clone(w.Text)
	return w
}

// take removes the message with this content or, since older releases give none, the oldest.
func (q *queue) take(content record.Value) (taken waiting) {
	i := 0
	if content.Present() {
		id := readWaiting(content).ID
		i = slices.IndexFunc(q.Waiting, func(w waiting) bool { return w.ID == id })
	}
	if i >= 0 && i < len(q.Waiting) {
		taken = q.Waiting[i]
		q.Waiting = slices.Delete(q.Waiting, i, i+1)
	}
	return taken
}

// delivered notes a row that holds a message, and reports whether the queue has given it already.
// A row that opens a turn may be the user saying the same again, once the agent has answered.
func (q *queue) delivered(text string, opensTurn bool) bool {
	id := record.Hash(text)
	if _, taken := record.Take(&q.Taken, func(taken record.ID) bool { return taken == id }); taken {
		return !opensTurn || q.Unanswered
	}
	record.Take(&q.Waiting, func(w waiting) bool { return w.ID == id })
	return false
}

func (d *decoder) queueOperation(row record.Value) {
	content, q := row.Member("content"), &d.Queue
	switch row.Member("operation").Text() {
	case "enqueue":
		// Some releases record a notification that comes in mid-turn nowhere else.
		d.notifications(content.Texts())
		// A slash command always waits for the turn's end.
		if w := readWaiting(content); w.Text != "" && !isSlashCommand(w.Text) {
			q.Waiting = record.Push(q.Waiting, w, maxQueued)
			q.Taken = slices.DeleteFunc(q.Taken, func(id record.ID) bool { return id == w.ID })
		}
	case "dequeue":
		q.take(content)
	case "popAll", "popOne":
		if q.take(content); !content.Present() {
			q.Waiting = nil
		}
	case "remove":
		reason := row.Member("reason").Text()
		if w := q.take(content); w.Text != "" && (reason == "absorbed_mid_turn" || reason == "" && d.InTurn) {
			q.Taken, q.Unanswered = record.Push(q.Taken, w.ID, maxQueued), true
			d.prompt(session.Event{Text: w.Text, Queued: true, Relayed: w.Relayed})
		}
	}
}

func isSlashCommand(text string) bool {
	name, _, _ := strings.Cut(text, " ")
	return strings.LastIndexByte(name, '/') == 0
}

// attachment finds the messages that arrive in the middle of a turn.
func (d *decoder) attachment() {
	queued := d.row.attachment
	if queued.Member("type").Text() != "queued_command" {
		return
	}
	mode, origin, prompt := queued.Member("commandMode").Text(), queued.Member("origin"), queued.Member("prompt")
	d.notifications(prompt.Texts())
	event := session.Event{Queued: true, Relayed: isChannel(origin)}
	switch {
	case event.Relayed:
		event.Text = channelText(prompt.Texts())
	case (mode == "prompt" || mode == "") && isHuman(origin) && !queued.Member("isMeta").True():
		event.Text = typed(prompt.Parts())
	}
	if !d.Queue.delivered(event.Text, false) && !record.IsLocalCommand(event.Text) {
		d.prompt(event)
	}
}
