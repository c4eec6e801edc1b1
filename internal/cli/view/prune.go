package view

import (
	"fmt"

	"ckpt/config"
	"ckpt/internal/policy"
	"ckpt/internal/sys/wording"
)

// Pruning says what was pruned, or in a dry run what would be and why.
func (t Terminal) Pruning(plan policy.Pruning, quota config.Quota, dryRun bool) (text string) {
	why := map[policy.Limit]string{
		policy.AgeLimit:     fmt.Sprintf("older than %g days (quota.max_age)", quota.MaxAge.Hours()/24),
		policy.SessionLimit: fmt.Sprintf("its session has more than %d (quota.per_session)", quota.PerSession),
		policy.SizeLimit:    fmt.Sprintf("the store is over %s (quota.max_size)", wording.Bytes(int64(quota.MaxSize))),
	}
	var rows [][]string
	for _, pruned := range plan.Checkpoints {
		rows = append(rows, []string{"checkpoint", pruned.ID, t.ago(pruned.Created), why[pruned.Limit]})
	}
	for _, pruned := range plan.Sessions {
		what := "search text"
		if pruned.Whole {
			what = "session"
		}
		rows = append(rows, []string{what, pruned.ID, t.ago(pruned.Active), why[pruned.Limit]})
	}
	verb := "Removed"
	if dryRun {
		verb, text = "Would remove", t.Table(rows)
	}
	if len(rows) == 0 {
		text += "Nothing to prune.\n"
	} else {
		text += fmt.Sprintf("%s %s and the text of %s, about %s.\n", verb, wording.Count(len(plan.Checkpoints), "checkpoint"), wording.Count(len(plan.Sessions), "session"), wording.Bytes(plan.Freed))
	}
	if plan.Over > 0 {
		text += fmt.Sprintf("What is protected is still %s over quota.max_size. Raise the limit, or remove some with `ckpt forget`.\n", wording.Bytes(plan.Over))
	}
	return text
}
