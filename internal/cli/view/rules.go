package view

import (
	"fmt"

	"ckpt/internal/engine/rules"
)

// Rules draws a table of the rules in force. A rule is never cut, since its end may be its condition.
func (t Terminal) Rules(all []rules.Rule) string {
	if len(all) == 0 {
		return "No rule is in force here.\n"
	}
	rows := [][]string{{"ID", "SCOPE", "ORIGIN", "RULE"}}
	for _, rule := range all {
		origin := string(rule.Origin)
		if rule.From != "" {
			origin += ", from " + rule.From
		} else if rule.Session != "" {
			origin += fmt.Sprintf(", session %.8s", rule.Session)
		}
		if rule.Pinned {
			origin += ", pinned"
		}
		rows = append(rows, []string{rule.ID, string(rule.Scope), origin, rule.Text})
	}
	t.Width = 0
	return t.Table(rows)
}
