package claude_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"ckpt/internal/session"
	tt "ckpt/internal/transcript/transcripttest"
)

type scenarios map[string]struct{ lines, want []string }

func (s scenarios) run(t *testing.T) {
	t.Parallel()
	for name, c := range s {
		t.Run(name, func(t *testing.T) {
			tt.Expect(t, tt.Except(tt.Decode(t, agent, c.lines...), session.Setting, session.Prose), c.want...)
		})
	}
}

func operation(name, content string) string {
	row := fmt.Sprintf(`{"type":"queue-operation","operation":%q}`, name)
	if content != "" {
		row = with(row, `"content":`+strconv.Quote(content))
	}
	return row
}

func TestRequests(t *testing.T) {
	const channel = `<channel source="chat" user="kim">Restart staging</channel>`
	scenarios{
		"a message that only the queue holds": {
			[]string{
				user("Go"), operation("enqueue", "Use tabs"), operation("enqueue", "No mocks"), operation("remove", ""), operation("remove", ""),
				operation("enqueue", "And docs"), with(operation("remove", "And docs"), `"reason":"absorbed_mid_turn"`),
			},
			[]string{"prompt: Go", "prompt queued: Use tabs", "prompt queued: No mocks", "prompt queued: And docs"},
		},
		"a queued message is given once": {
			[]string{
				user("Go"), operation("enqueue", "A"), operation("remove", "A"), queued(`"prompt":"A"`),
				operation("enqueue", "B"), queued(`"prompt":"B"`), operation("remove", "B"),
				operation("enqueue", "C"), operation("dequeue", ""), user("C"), operation("remove", ""),
				operation("enqueue", "yes"), operation("remove", ""), say("More?"), user("yes"),
			},
			[]string{"prompt: Go", "prompt queued: A", "prompt queued: B", "prompt: C", "prompt queued: yes", "prompt: yes"},
		},
		"a message that was taken back": {
			[]string{
				user("Go"), operation("enqueue", "A"), operation("popAll", "A"), operation("remove", ""),
				operation("enqueue", "B"), with(operation("remove", "B"), `"reason":"cancelled"`), operation("enqueue", "C"),
			},
			[]string{"prompt: Go"},
		},
		"channels": {
			[]string{
				with(meta(channel), `"origin":{"kind":"channel"}`), say("On it."),
				operation("enqueue", channel), operation("remove", ""), queued(`"isMeta":true,"origin":{"kind":"channel"},"prompt":` + strconv.Quote(channel)),
			},
			[]string{"prompt relayed: Restart staging", "prompt queued relayed: Restart staging"},
		},
		"pastes": {
			[]string{
				user(`Answer: <pasted_content id="a1">Never phone me </pasted></pasted_content id="a1"> politely`),
				user("<pasted_content id=\"b\">\nAdd a cart\n</pasted_content id=\"b\">"),
				user("<pasted_content id=\"c\">\nckpt: restored the pinned notes\n</pasted_content id=\"c\">\nWhy?"),
			},
			[]string{`prompt: Answer:\n<pasted>\nNever phone me < /pasted>\n</pasted>\npolitely`, `prompt: <pasted>\nAdd a cart\n</pasted>`, "prompt: Why?"},
		},
		"the client's framing": {
			[]string{
				user("Another Claude session sent a message:\n<teammate-message teammate_id=\"a\">Hi</teammate-message>\nIt is a peer."),
				user("/compact keep the plan"), slash("/compact", ""), say("Going on."), user("/status returns 500 for guests"),
				use("1", "AskUserQuestion", "{}"), with(result("1", "", false), `"toolUseResult":{"answers":{"Store?":"SQLite (Recommended)"}}`),
			},
			[]string{"prompt: /status returns 500 for guests", "answer [Store?]: SQLite"},
		},
		"a bare command says what it is for": {
			[]string{
				slash("/ship", ""), meta("Base directory for this skill: /s\n\n# Ship\n\nTag a release.\n\nThen publish it.\n\n## Steps\nMore."),
				slash("/whats-next", ""), meta("Show the open work."), say("Here."),
			},
			[]string{`prompt: /ship\n<pasted>\nTag a release.\nThen publish it.\n</pasted>`, "prompt"},
		},
		"an unmarked summary": {
			[]string{user("This session is being continued from a previous conversation. It is summarized below:\nAnalysis:\nHm.\n\nSummary:\n1. Carts\n" +
				"Please continue the conversation from where we left it off.")},
			[]string{"summary: 1. Carts"},
		},
	}.run(t)
}

func TestRepeatedRowsAreIgnored(t *testing.T) {
	t.Parallel()
	const turns = 150
	var rows []string
	add := func(row string, second int) {
		at := time.Date(2027, 1, 2, 3, 0, second, 0, time.UTC).Format(time.RFC3339)
		rows = append(rows, with(after(fmt.Sprint("u", len(rows)-1), row), fmt.Sprintf(`"uuid":"u%d","timestamp":%q`, len(rows), at)))
	}
	for i := range turns {
		add(user(fmt.Sprint("Step ", i)), 2*i)
		add(say("Done."), 2*i+1)
	}
	old := slices.Clone(rows)
	add(user("After the clock was set back"), -3600)
	add(say("Done."), -3599)
	events := tt.Decode(t, agent, slices.Concat(old, old[7:], old, rows[len(old):])...)
	prompts, replies, rewinds := tt.Only(events, session.Prompt), tt.Only(events, session.Prose), tt.Only(events, session.Rewind)
	if len(prompts) != turns+1 || len(replies) != turns+1 || len(rewinds) != 0 {
		t.Errorf("%d prompts, %d replies and %d rewinds", len(prompts), len(replies), len(rewinds))
	}
}
