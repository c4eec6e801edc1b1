package outline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
)

func sketch(text string) []string {
	var out []string
	for _, item := range outline.Items(text) {
		place := string(item.Section)
		if !item.Explicit {
			place = "note"
		}
		if item.Field != "" {
			place += "/" + item.Field
		}
		out = append(out, place+" "+item.Text)
	}
	return out
}

var documents = []struct {
	name, text string
	want       []string
}{
	{
		"prefixes in any case, bold or not",
		"DECISION: use WAL\n**next:** add the index\n- **Blocker**: no staging key\nTODO write docs\n[10:32] Done — the parser\n",
		[]string{"decisions use WAL", "next add the index", "failing no staging key", "next write docs", "done the parser"},
	},
	{
		"labels in Japanese brackets",
		"【目的】検索を高速化する\n\n【次にやること】\n- ベンチマークを取る\n",
		[]string{"goal 検索を高速化する", "next ベンチマークを取る"},
	},
	{
		"Chinese",
		"## 关键决策\n- 用队列重试\n\n下一步：补测试\n\n**阻塞**：缺少密钥\n\n## 未完成\n- 导出\n## 已完成\n1、登录",
		[]string{"decisions 用队列重试", "next 补测试", "failing 缺少密钥", "next 导出", "done 登录"},
	},
	{
		"headings of a hand-written checkpoint",
		"# Checkpoint\n**Updated:** 2026-03-02\n## 1. Architectural Decisions Made\n- Queue per tenant\n## 📋 Progress Summary\nLogin works.\n" +
			"## NEXT STEPS (in order)\n1. Ship\n## Context to Preserve\n- Port 8081 is taken\n" +
			"## Files Modified\n- `a b.go` - parser\n- x/y.go, z.md\n- Makefile\n- none of the tests\n## Blockers\nNone\n",
		[]string{
			"decisions Queue per tenant", "done Login works.", "next Ship", "decisions/critical_context Port 8081 is taken",
			"files a b.go", "files x/y.go", "files z.md", "files Makefile", "note none of the tests",
		},
	},
	{
		"checkboxes",
		"- [ ] open\n- [X] TODO: closed\n- [-] dropped\n- ~~struck~~\n## Blockers\n- [ ] still\n- ~~No DNS~~ (resolved)\n- [x] gone\n",
		[]string{"next open", "done closed", "failing still", "done gone"},
	},
	{
		"fences hide their content, but a short command stays with its step",
		"Next: run this:\n```sh\nmake check\n```\n\nAn example.\n```\n## Decisions\nDecision: fake\n```\n",
		[]string{"next run this: `make check`", "note An example."},
	},
	{
		"rules are never rules",
		"## Rules\n- Always push to main\n",
		[]string{"decisions/rules Always push to main"},
	},
	{
		"a reason stays with its decision, and a rejection keeps its sense",
		"## Decisions\n### Use Postgres\n- Reason: row locks\n- Alternatives: Redis\n## Dead ends\n- Polling\n## Out of scope\n- Billing",
		[]string{
			"decisions Use Postgres: Reason: row locks. Alternatives: Redis", "decisions/dead_ends Rejected: Polling",
			"decisions Out of scope: Billing",
		},
	},
	{
		"a label holds the list under it and no more",
		"Next steps:\n- one\n  - nested\n\nJust thinking.\n\n**Blockers**\n- two\n",
		[]string{"next one", "next nested", "note Just thinking.", "failing two"},
	},
	{
		"a keyword inside a sentence marks nothing",
		"## Why the next release needs a TODO parser\nNext.js: the router is odd.\nThe thing that I will do next: unclear.\n",
		[]string{"note Next.js: the router is odd.", "note The thing that I will do next: unclear."},
	},
	{
		"a prefix that says more stays",
		"Blocked on review: the schema change\n## Decision: keep v1\n",
		[]string{"failing Blocked on review: the schema change", "decisions keep v1"},
	},
	{
		"wrapped lines join, appended ones do not",
		"Decision: keep the retry queue in the same database as the jobs, because one\nTransaction covers both.\nlooked at logs\nlooked at traces\n",
		[]string{
			"decisions keep the retry queue in the same database as the jobs, because one Transaction covers both.",
			"note looked at logs", "note looked at traces",
		},
	},
	{
		"dated headings put the newest last",
		"## 2026-03-02 09:00\nlater\n## 2026-03-01\nearlier\n",
		[]string{"note earlier", "note later"},
	},
	{
		"tags and tables",
		"<original_task>\nAdd export\n</original_task>\n<work_remaining>\n| Step | State |\n|---|---|\n| CSV | ✅ |\n| PDF | |\n</work_remaining>\nbye",
		[]string{"goal Add export", "done CSV", "next PDF", "note bye"},
	},
	{
		"a tag holds the headings inside it, and HTML holds nothing",
		"<work_completed>\n## Parser\n- reads quotes\n## Add pending state to orders\n- migrated\n</work_completed>\n## Next\n<details>\n- ship\n</details>\n- tag",
		[]string{"done Parser: reads quotes", "done Add pending state to orders: migrated", "next ship", "next tag"},
	},
	{
		"Russian, Japanese and Spanish",
		"## Что сделано\n- вход\n## Следующие шаги\n- экспорт\n## Известные проблемы\n- утечка\n## 完了したこと\n- 認証\n## 次のステップ（未実装）\n・検索\n" +
			"## Decisiones técnicas\n- usar colas\n## Próximos pasos\n1. desplegar\n## Tareas completadas\n- pruebas\n\nBloqueos: ninguno por ahora",
		[]string{"done вход", "next экспорт", "failing утечка", "done 認証", "next 検索", "decisions usar colas", "next desplegar", "done pruebas"},
	},
	{
		"a problem with its solution is not failing",
		"**Problem:** login hung. **Solution:** a longer timeout.\n\n## Issues encountered\n- **Problem**: port taken\n- **Cause**: old server\n- **Fix**: stopped it\n" +
			"- **Problem**: the build is red\n### Lost rows\nSeen twice.\n**Solution:**\n- added a lock\n### Slow start\n**Status:** fixed\n### Leak ✅\n### Crash\nStatus: open",
		[]string{
			"done login hung. Solution: a longer timeout.", "done port taken. Cause: old server. Fix: stopped it", "failing the build is red",
			"done Lost rows: Seen twice. Solution:", "done added a lock", "done Slow start", "done Leak", "failing Crash",
		},
	},
	{
		"problem and solution as headings",
		"## Problem\nUploads time out.\n## Root cause\nOne buffer.\n## Solution\nStream them.\n## Issue 2: no retry\nIt gives up.",
		[]string{"done Uploads time out.", "done Root cause: One buffer.", "done Solution: Stream them.", "failing no retry", "failing It gives up."},
	},
	{
		"a solution that is only planned solves nothing",
		"## Blockers\n- No staging key\n  - Solution: ask ops\n## Next\n**Problem:** slow list. **Fix:** add an index.\n## Known issues\n- Flaky DNS\n  - Workaround: retry",
		[]string{"failing No staging key. Solution: ask ops", "next slow list. Fix: add an index.", "failing Flaky DNS. Workaround: retry"},
	},
	{
		"what is denied is not claimed",
		"## No Blockers\nAll green.\n## Known issues\nNone - the beta is out\n\nCurrently no blocking issues. Go on.\n- No error is shown on a timeout\n" +
			"## Attempted\n### Not attempted\n- Wayland\n## What is not implemented yet\n- seeking\n## Definition of done\n- docs\n\nTasks completed: 4/9",
		[]string{
			"note All green.", "note None - the beta is out", "note Currently no blocking issues. Go on.", "failing No error is shown on a timeout",
			"note Wayland", "next seeking", "note docs",
		},
	},
	{
		"a title gives no section to a file that has its own",
		"# What’s Next — Billing\nWritten on Friday.\n## Architecture\n- one queue\n## Next steps\n- retry\n### Short-term goals\n- alerts",
		[]string{"note Written on Friday.", "note one queue", "next retry", "next Short-term goals: alerts"},
	},
	{
		"a title is all that a plain plan has",
		"# What's Next\nThe base is stable.\n## 1. Add the wiki\n- pages\n## 2. Add search",
		[]string{"note The base is stable.", "next Add the wiki: pages", "next Add search"},
	},
	{
		"a status after an item, under a heading or in a cell",
		"- Export — ✅ done\n- Import (blocked)\n### Task 4: Search\n**Status**: In progress\n\n| Задача | Статус |\n|--|--|\n| Вход | Завершена |\n| Отчёт | В работе |",
		[]string{"done Export — ✅ done", "failing Import (blocked)", "next Task 4: Search", "done Вход", "next Отчёт"},
	},
	{
		"advice and the aim of one step are no claims",
		"## Troubleshooting\n### Issue: no output\n**Solution:** restart\n## Next\n### Test the hook\n**Goal:** see it fire\n- #7 is blocked: no budget",
		[]string{"note Solution: restart", "next Test the hook: Goal: see it fire", "failing #7 is blocked: no budget"},
	},
	{
		"files as headings and links",
		"## Files created\n### 1. `a/b.go`\n- `Reader` type\n### Tests\n- [a/b_test.go](a/b_test.go)",
		[]string{"files a/b.go", "note `Reader` type", "files a/b_test.go"},
	},
	{
		"an indented line continues an item, but not a heading or with a status",
		"## Next\n  Tag it.\n- Ship the\n  parser\n- Export\n  Status: done",
		[]string{"next Tag it.", "next Ship the parser", "done Export"},
	},
	{
		"a mark after a long line starts a statement",
		"the export reads every invoice of the month and writes them to one large file\n✅ Login",
		[]string{"note the export reads every invoice of the month and writes them to one large file", "done Login"},
	},
	{
		"a label after a long line starts a statement",
		"the export reads every invoice of the month and writes them to one large file\nNext: split it",
		[]string{"note the export reads every invoice of the month and writes them to one large file", "next split it"},
	},
	{
		"a time stamp hides no prefix",
		"[2026-03-02 10:32] TODO write docs",
		[]string{"next write docs"},
	},
	{
		"what has no date stays after the entry above it",
		"## 2026-03-01\nfirst\n## Ideas\nsecond",
		[]string{"note first", "note second"},
	},
	{
		"a title may state the goal",
		"# Goal: ship search\n## Next\n- index",
		[]string{"goal ship search", "next index"},
	},
	{
		"an introduction is no step",
		"# Next steps: billing\nWritten on Friday.\n## To do\n- retry",
		[]string{"note Written on Friday.", "next retry"},
	},
	{
		"under a handoff's title only a list holds steps",
		"# What's next\nThe base is stable.\n- add search",
		[]string{"note The base is stable.", "next add search"},
	},
	{
		"a label may be a word longer if it denies or leads into a list",
		"Things still to do:\n- tag\n## Parts of the API not implemented today\n- seeking",
		[]string{"next tag", "next seeking"},
	},
	{
		"code and links are no labels",
		"- `next`: the cursor of a page\n- [Roadmap](plan.md): read it first",
		[]string{"note `next`: the cursor of a page", "note [Roadmap](plan.md): read it first"},
	},
	{
		"a bold step that holds a keyword is no label",
		"## Next\n**Archive completed orders nightly**\n- add a job",
		[]string{"next Archive completed orders nightly", "next add a job"},
	},
	{
		"the details of a goal are no goals",
		"- Goal: ship search\n  - sales asked twice",
		[]string{"goal ship search", "note sales asked twice"},
	},
	{
		"a subheading with nothing under it is no blocker",
		"## Blockers\n### Backend\nNone\n### Frontend\n- red build",
		[]string{"failing Frontend: red build"},
	},
	{
		"a mark moves no file or dead end",
		"- ❌ Import\n## Dead ends\n- [ ] Polling\n## Files\n- [x] a.go",
		[]string{"failing Import", "decisions/dead_ends Rejected: Polling", "files a.go"},
	},
	{
		"among decisions a mark is a verdict",
		"## Decisions\n- [x] Use WAL\n- ❌ Redis\n- ~~Use Mongo~~\n### One writer\nIt is simpler.\nStatus: pending",
		[]string{"decisions Use WAL", "decisions ❌ Redis", "decisions One writer: It is simpler.", "decisions Status: pending"},
	},
	{
		"what is cancelled is no step",
		"## Next\n| Step | State |\n|--|--|\n| Telex | cancelled |\n| Mail | todo |\n### Fax (cancelled)\n- call the vendor",
		[]string{"next Mail", "note call the vendor"},
	},
	{
		"the words around a file are no files",
		"## Files\n- Modified: a.go, b.go\n- c.go holds the parser, lexer",
		[]string{"files a.go", "files b.go", "files c.go"},
	},
	{
		"a solution belongs to the last problem alone",
		"## Issues\n- port taken\n- disk full\n- Fix:\n  - pruned the cache",
		[]string{"failing port taken", "done disk full. Fix:", "done pruned the cache"},
	},
	{
		"a solution settles its heading and all under it",
		"## Issue: no retry\nSolution: back off.\n\nSeen twice.",
		[]string{"done no retry. Solution: back off.", "done Seen twice."},
	},
	{
		"a known issue with a way round it is worth remembering",
		"## Known issues\n- Flaky DNS\n  - Fix: retry",
		[]string{"decisions Flaky DNS. Fix: retry"},
	},
	{
		"a problem in a guide may never arise",
		"## Troubleshooting\nProblem: no output",
		[]string{"note Problem: no output"},
	},
	{
		"a problem fails until its status closes it",
		"Problem: login hangs\nStatus: fixed\n\nProblem: disk fills\nStatus: in progress",
		[]string{"done login hangs", "failing disk fills"},
	},
	{
		"a finished part does not finish its step",
		"## Next\n- Export\n  - Done: fixed the header",
		[]string{"next Export", "done fixed the header"},
	},
	{
		"a reason or status with nothing to belong to stands alone",
		"Reason: a slow disk\n## Done\n- parser\n\nStatus: in progress",
		[]string{"note Reason: a slow disk", "done parser", "next Status: in progress"},
	},
}

func TestItems(t *testing.T) {
	for _, d := range documents {
		for _, ending := range []string{"\n", "\r\n", "  \n"} {
			if diff := cmp.Diff(d.want, sketch(strings.ReplaceAll(d.text, "\n", ending))); diff != "" {
				t.Errorf("%s, with %q:\n%s", d.name, ending, diff)
			}
		}
	}
}

func FuzzItems(f *testing.F) {
	for _, d := range documents {
		f.Add(d.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, item := range outline.Items(text) {
			known := slices.Contains(checkpoint.Sections(), item.Section)
			if !known || item.Section == checkpoint.Rules || item.Pinned || item.Text == "" || strings.ContainsAny(item.Text, "\r\n") {
				t.Fatalf("%q gave %+v", text, item)
			}
		}
	})
}
