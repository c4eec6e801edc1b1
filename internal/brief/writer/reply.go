package writer

import (
	"errors"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
	"ckpt/internal/sys/markdown"
)

// The limits of a reply. What is past the last two is cut.
const (
	MaxReplyBytes          = 64 << 10
	maxLines, maxLineBytes = 80, 500
)

// ErrNonsense means that a reply is no brief.
var ErrNonsense = errors.New("the writer's reply has no bullet under a heading such as ## Goal; check that its model or command prints Markdown")

// Read returns the lines of a cleaned reply to a prompt that may enter a brief. Files and the conversation always come
// from the session, and a rule is kept only as the sentence of the user's that it quotes.
func Read(reply, prompt string, state *session.State) ([]checkpoint.Item, error) {
	if len(reply) > MaxReplyBytes {
		return nil, errors.New("the writer's reply is over 64 KB; it must print only the brief")
	}
	var items []checkpoint.Item
	var section checkpoint.Section
	// leadIn is the indent of the last item if that ends in a colon, and so needs the bullets below it. Otherwise it is -1.
	leadIn := -1
	for line := range strings.Lines(withoutReasoning(reply)) {
		text, form := prose.Unmark(strings.TrimSpace(line))
		if form.Any(prose.Heading) {
			section, leadIn = checkpoint.Section(strings.ToLower(strings.TrimRight(text, ":"))), -1
			continue
		}
		if !isWritable(section) || text == "" || strings.HasPrefix(text, "```") || !form.Any(prose.Listed) && section != checkpoint.Goal {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if leadIn >= 0 && indent > leadIn {
			last := &items[len(items)-1]
			last.Text = prose.Shorten(last.Text+" "+markdown.OneLine(strings.TrimRight(text, ".;")+";"), maxLineBytes)
			continue
		}
		leadIn = -1
		item := checkpoint.Item{Section: section, Kind: checkpoint.KindHandoff, Text: prose.Shorten(markdown.OneLine(text), maxLineBytes), Origin: checkpoint.FromAgent}
		if section == checkpoint.Rules {
			item.Text, item.Origin = ruleFor(text, state), checkpoint.FromUser
		}
		repeats := slices.ContainsFunc(items, func(other checkpoint.Item) bool { return other.Text == item.Text })
		if item.Text != "" && !repeats && len(items) < maxLines {
			if items = append(items, item); section != checkpoint.Rules && strings.HasSuffix(text, ":") {
				leadIn = indent
			}
		}
	}
	items = slices.DeleteFunc(items, func(item checkpoint.Item) bool { return goesAgainstEvents(&item, prompt, state) })
	if !slices.ContainsFunc(items, func(item checkpoint.Item) bool { return item.Section != checkpoint.Rules }) {
		return nil, ErrNonsense
	}
	return items, nil
}

// withoutReasoning drops the thoughts and drafts that local models print before their answer. The opening
// mark may be missing, since some have it in their prompt. Without the closing one there is no answer.
func withoutReasoning(reply string) string {
	for _, marks := range [][2]string{{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"Thinking...", "...done thinking."}} {
		if _, answer, closed := strings.Cut("\n"+reply, "\n"+marks[1]); closed {
			return answer
		} else if strings.HasPrefix(strings.TrimSpace(reply), marks[0]) {
			_, answer, _ = strings.Cut(reply, marks[1])
			return answer
		}
	}
	return reply
}

// goesAgainstEvents reports whether a line names a commit that the model was never shown, or says that
// the checks pass when the last one failed.
func goesAgainstEvents(item *checkpoint.Item, prompt string, state *session.State) bool {
	const (
		checks, passing = "test|tests|suite|checks|all", "pass|passes|passed|passing|green|ok|succeed|succeeds|succeeded|successful"
		proviso         = "not|dont|doesnt|but|except|only|other|of|fail|fails|failed|failing|earlier|before"
	)
	const shortestID = 7
	if item.Section == checkpoint.Rules {
		return false
	}
	for word := range strings.FieldsFuncSeq(item.Text, func(r rune) bool { return !prose.InRun(r) }) {
		isID := len(word) >= shortestID && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "abcdef") && strings.ContainsAny(word, "0123456789")
		if isID && !strings.Contains(prompt, word) {
			return true
		}
	}
	check := state.LastCheck()
	if item.Section != checkpoint.Done || check == nil || check.Passed {
		return false
	}
	program, _, _ := strings.Cut(check.Command, " ")
	namesIt := prose.Contains(item.Text, check.Command) || strings.Contains(program, "test") && prose.Contains(item.Text, program)
	return (namesIt || prose.ContainsAny(item.Text, checks)) && prose.ContainsAny(item.Text, passing) && !prose.ContainsAny(item.Text, proviso)
}

func isWritable(section checkpoint.Section) bool {
	return section != checkpoint.Files && section != checkpoint.Conversation && slices.Contains(checkpoint.Sections(), section)
}

// ruleFor returns the user's own words that hold a quotation, or "". They are whole sentences, since a part
// may have lost its "not" or its condition.
func ruleFor(quotation string, state *session.State) string {
	const fewestBytes = 8 // Fewer may match by chance.
	quotation = strings.TrimPrefix(quotation, checkpoint.KindPrompt.Speaker())
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}, {"", checkpoint.Gap}} {
		if _, rest, opens := strings.Cut(quotation, marks[0]); opens {
			if inner, _, closes := strings.Cut(rest, marks[1]); closes && len(inner) >= fewestBytes {
				if words := state.UsersWords(inner); words != "" {
					return words
				}
			}
		}
	}
	if len(quotation) < fewestBytes {
		return ""
	}
	return state.UsersWords(quotation)
}
