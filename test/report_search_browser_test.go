//go:build browser

package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func TestReportOpensOnTheWork(t *testing.T) {
	t.Parallel()
	h := madeUpProject(t)
	b := newTab(t, h)
	b.open(h)
	const webhooks, export = "Make webhook delivery retry with backoff, so that no payment event is lost", "Add a CSV export to the invoice list"
	b.expect(text("#work .name"), webhooks+"|"+export)
	b.expect(text("#work .failing")+`.includes("delivered twice")`, true)
	b.expect(`document.querySelector("#statements").getBoundingClientRect().bottom < innerHeight`, true)
	b.expect(`[...document.querySelectorAll("#session option")].some(o => /[0-9a-f]{8}/.test(o.text))`, false)

	b.do(chromedp.Focus(chromedp.ID("session")), chromedp.KeyEvent("Add a CSV"))
	b.expect(text(".session h2"), export)
	b.expect(text("#work .name"), export)
	b.do(chromedp.Click(chromedp.ID("clear")), chromedp.Click(chromedp.CSS("#work .row:last-child a")))
	b.expect(`document.activeElement.closest("details[open]").closest(".session").querySelector("h2").textContent`, export)
}

// continuedWork is a session whose first checkpoint has many lines, and a later one that continues it.
func continuedWork(t *testing.T) (h *testbed.Home, first string) {
	h = testbed.NewHome(t).With("CKPT_RESTORE_BUDGET=3000")
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Do(synth.Prompt("Move the invoice export to the queue. Never touch the customer’s ledger."), synth.Edit("export.go"))
	args := []string{"save", "--session", s.ID}
	for i := range 30 {
		args = append(args, "--decision", fmt.Sprintf("Keep setting%d as it is", i))
	}
	h.Ckpt(args...)
	first = h.Checkpoints()[0].ID
	s.Turn("Go on with the invoice export.", "Queued it.", synth.Edit("queue.go"))
	s.End("")
	s = h.Session("codex")
	s.Start(harness.Startup)
	s.Turn("Continue the invoice export on the queue.", "Added the retry.", synth.Edit("queue.go"), synth.Edit("retry.go"))
	return h, first
}

func TestReportFindsWhereALineFirstAppeared(t *testing.T) {
	t.Parallel()
	h, first := continuedWork(t)
	b := newTab(t, h)
	b.open(h)
	b.expect(visible("#work .row"), 1)
	b.expect(visible("#statements .row"), 6)
	b.do(chromedp.Click(chromedp.CSS("#statements .more")))
	b.expect(visible("#statements .row"), 31)
	b.expect(text("details[open] .part li.inherited")+`.includes("ledger")`, true)

	b.do(chromedp.Click(chromedp.ID("scope")))
	for _, query := range []string{"setting29", "setting0", `"customer's ledger"`, "CUSTOMER’S never"} {
		b.filter(query)
		b.expect(`document.querySelector("#matches a").hash`, "#"+first)
		b.expect(`[...document.querySelectorAll("#statements .row:not([hidden]) a")].map(a => a.hash)`, "#"+first)
		if strings.HasPrefix(query, "setting") {
			b.expect(`[...document.querySelectorAll(".entry:not([hidden])")].map(e => e.id)`, first)
		}
	}
	// The second time, the address names the entry already.
	for range 2 {
		b.do(chromedp.Click(chromedp.CSS("#matches a")))
		b.expect(`document.activeElement.closest(".entry")?.id`, first)
		b.expect(`location.hash`, "#"+first)
	}

	// The changes are exactly what differs between the briefs beside them.
	b.expect(`[...document.querySelectorAll(".session")].flatMap(session => [...session.querySelectorAll(".entry")].filter((entry, i, entries) => {
		const lines = (root, selector) => [...root?.querySelectorAll(selector + " .text") ?? []].map(e => e.textContent);
		const less = (these, those) => these.filter(line => !those.includes(line)).sort().join();
		const now = lines(entry, ".part"), before = lines(entries[i + 1], ".part");
		const came = lines(entry, ".changes :is(.added, .inherited)"), went = lines(entry, ".removed");
		return now.length === 0 || less(now, before) !== less(came, before) || less(before, now) !== less(went, now) || less(came, now) + less(went, before) !== "";
	})).length`, 0)

	// A limit hides the checkpoint, but not the time.
	page := h.Ckpt("report", "--limit", "1", "--output", "-")
	testbed.Lacks(t, page, first, "first appeared before")
	testbed.Has(t, page, "first appeared <time")
}

func TestReportSearchesOnlyWhatWasSaidAndShowsTheMatches(t *testing.T) {
	t.Parallel()
	h := madeUpProject(t).With("CKPT_RESTORE_BUDGET=200")
	all := len(h.Checkpoints())
	b := newTab(t, h)
	b.open(h)
	b.expect(`document.querySelector("main").textContent.includes("Left out")`, true)
	for query, want := range map[string]int{`"left out"`: 0, `"context grew"`: 0, "conversation": 0, `"export csv"`: 0, "019b7c2e": -1, `“CSV export”`: -1} {
		b.filter(query)
		if want < 0 {
			b.expect(text(".session b"), "codex")
		} else {
			b.expect(visible(".entry"), want)
		}
	}
	b.filter("PAYLOAD")
	b.expect(text("#statements mark"), "payload")
	b.expect(text("details[open] mark")+`.includes("payload")`, true)
	b.expect(visible(".entry:not(:has(mark))"), 0)

	b.do(chromedp.Click(chromedp.ID("scope")), chromedp.Focus(chromedp.ID("trigger")), chromedp.KeyEvent("turn"), chromedp.Click(chromedp.ID("clear")))
	b.expect(visible(".entry"), all)
	b.expect(visible("mark, #scope[aria-pressed=true]"), 0)
}

func TestReportWorksByKeyboardAndOnAPhone(t *testing.T) {
	t.Parallel()
	h := madeUpProject(t)
	for i := range 8 {
		h.Ckpt("save", "--session", "5f1c09ab", fmt.Sprint("Step ", i))
	}
	saved := h.Checkpoints()
	b := newTab(t, h)
	b.check(chromedp.Call(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	}))
	b.open(h)
	b.do(chromedp.Focus(chromedp.CSS("details[open] .copy")), chromedp.KeyEvent("\r"))
	b.expect(`navigator.clipboard.readText()`, saved[0].ID)
	b.do(chromedp.Click(chromedp.CSS(".session .copy")))
	b.expect(`navigator.clipboard.readText()`, saved[0].Session)

	const nextFrame = `new Promise(done => requestAnimationFrame(() => setTimeout(done)))`
	b.do(chromedp.EmulateViewport(800, 400))
	b.expect(nextFrame, "undefined")
	b.expect(`[...document.querySelectorAll("summary")].reverse().filter(row => {
		row.focus();
		return row.getBoundingClientRect().top < document.getElementById("tools").getBoundingClientRect().bottom;
	}).length`, 0)

	for _, width := range []int64{tabWidth, 320} {
		b.do(chromedp.EmulateViewport(width, 700))
		b.open(h)
		b.expect(openAll, "undefined")
		b.expect(nextFrame, "undefined")
		b.expect(`[...document.querySelectorAll("main *, #tools *")].filter(e => !e.closest(".open, #statements .facts") &&
			e.getBoundingClientRect().right > (e.closest(".card") ?? document.body).getBoundingClientRect().right).map(e => e.outerHTML.slice(0, 60)).join()`, "")
		b.expect(`[...document.querySelectorAll(".counts")].filter(e => e.scrollWidth > e.clientWidth).length`, 0)
		b.expect(`[...document.querySelectorAll("circle")].filter(dot => {
			dot.scrollIntoView({block: "center"});
			const {x, y, width, height} = dot.getBoundingClientRect();
			return document.elementFromPoint(x + width / 2, y + height / 2) !== dot;
		}).length`, 0)
	}
}
