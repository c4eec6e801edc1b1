package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/session/scope"
)

// maxRuleNews bounds the changes of rules that wait to be told, in a client that can show none.
const maxRuleNews = 8

// addHearing folds an event, and notes what it means for the rules that outlast the task. The prompts
// of a script, and those of an old session that is only imported, are not the user's word for all later ones.
func (t *Tracked) addHearing(event session.Event) {
	if event.Kind == session.Prompt && !event.Relayed {
		t.Ledger.Typed = event.Note
	}
	if !event.ByUser() && event.Kind != session.Rewind || t.Ledger.Hooked.IsZero() || t.Headless || t.State.Headless && t.PID == 0 {
		t.followBranch(event)
		return
	}
	var before []scope.Rule
	if event.Kind == session.Rewind {
		before = rules.Wide(t.State.Messages)
	}
	said := t.State.Mark().Order
	t.followBranch(event)
	var heard rules.Heard
	var matters bool
	switch at, messages := cmp.Or(event.At, t.State.Progress.Updated, t.Ledger.Hooked), t.State.Messages; {
	case event.Kind == session.Rewind:
		heard, matters = rules.Rewound(before, rules.Wide(messages), at)
	case len(messages) > 0 && messages[len(messages)-1].Order > said:
		heard, matters = rules.Hear(messages, at)
	}
	if matters {
		t.heard = append(t.heard, heard)
	}
}

// keepRules stores what was heard. It precedes the commit, whose cursor must not pass a rule that has not been kept.
func keepRules(ws *workspace.Workspace, t *Tracked) error {
	news := t.Ledger.RuleNews
	for i := range t.heard {
		heard := &t.heard[i]
		if now := ws.Now(); heard.At.After(now) { // It would outrank what is really said later.
			heard.At = now.Add(time.Duration(i))
		}
		if heard.IsNews() {
			news = append(news[max(len(news)-maxRuleNews+1, 0):], heard.At)
		}
	}
	if t.Ledger.RuleNews = news; t.tellsNews {
		t.news, t.Ledger.RuleNews = news, nil
	}
	return rules.Keep(ws, t.Session, t.heard)
}

// withRuleNews adds to a reply what the turn has changed, once that is stored.
func withRuleNews(ws *workspace.Workspace, t *Tracked, reply harness.Reply) harness.Reply {
	if t == nil || len(t.news) == 0 {
		return reply
	}
	news, err := rules.News(ws, t.Project, t.news)
	ws.Warn(err)
	reply.Notice = strings.TrimSpace(news + "\n" + reply.Notice)
	return reply
}

// startSubagent gives a subagent the pins and the rules, which its own context lacks. It gets nothing of the
// work: its parent says what that is.
func startSubagent(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal) (harness.Reply, error) {
	var parent *Tracked
	var items []checkpoint.Item
	// The model is the subagent's, and the transcript, if one is named, the session's.
	signal.Subagent, signal.Model = false, ""
	_, err := Update(ws, signal.Session, agent.Name(), func(t *Tracked) error {
		own, err := workspace.OnlyIfOn(whereItWorks(ws, t, ""))
		if err == nil {
			err = takeSignal(own, t, agent, &signal)
		}
		if err == nil {
			parent, items = t, Standing(own, t)
		}
		return err
	})
	if parent == nil || ws.Config.Restore.Mode == policy.Off {
		return harness.Reply{}, err
	}
	notes, notesErr := rules.Of(ws, parent.Project)
	items = slices.DeleteFunc(slices.Clone(items), func(item checkpoint.Item) bool { return item.Section != checkpoint.Rules && !item.Pinned })
	// With no work to share it with, the whole budget is for the rules.
	if items = slices.Concat(notes.Items(2*ws.Config.Restore.Budget), notes.Prune(items)); len(items) == 0 {
		return harness.Reply{}, errors.Join(err, notesErr)
	}
	text, renderErr := render.Inject(ws, brief.Input{
		Title: "Checkpoint (rules only)", Notices: []string{"The user's rules hold for your part of the work too."}, Items: items, More: "ckpt rules",
	}, 0)
	return harness.Reply{Context: text.Text}, errors.Join(err, notesErr, renderErr)
}
