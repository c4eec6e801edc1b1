//go:build browser

package test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

const tabWidth = 1100

// tab is a page in a headless Chromium of its own, which can resolve no name.
type tab struct {
	t   *testing.T
	ctx context.Context

	mutex     sync.Mutex
	requested []string
}

func newTab(t *testing.T, h *testbed.Home) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.NoInheritEnv, chromedp.Env(h.Env...), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-lcd-text", true), chromedp.Flag("hide-scrollbars", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	limited, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	browser, stop := chromedp.NewExecAllocator(limited, options...)
	b := &tab{t: t}
	b.ctx, _ = chromedp.NewContext(browser, chromedp.WithListener(func(event any) {
		if request, ok := event.(*network.EventRequestWillBeSent); ok {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			b.requested = append(b.requested, request.Request.URL)
		}
	}))
	t.Cleanup(func() {
		_ = chromedp.Cancel(b.ctx)
		stop()
		cancel()
	})
	b.do(chromedp.EmulateViewport(tabWidth, 900))
	return b
}

func (b *tab) check(_ any, err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.check(nil, chromedp.Do(b.ctx, steps...))
}

// open loads the work tree's report from a file, and returns its address.
func (b *tab) open(h *testbed.Home) string {
	b.t.Helper()
	path := strings.TrimSpace(h.Ckpt("report", "--output", filepath.Join(h.Dir, "report.html")))
	address := (&url.URL{Scheme: "file", Path: path}).String()
	b.do(chromedp.Navigate(address))
	return address
}

func (b *tab) prefer(scheme string) {
	b.t.Helper()
	b.check(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

// expect compares the value of a script with want, as text.
func (b *tab) expect(script string, want any) {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("Promise.resolve("+script+").then(String)", chromedp.EvalAwaitPromise))
	if err != nil || got != fmt.Sprint(want) {
		b.t.Errorf("%s: got %q, %v; want %v", script, got, err, want)
	}
}

func (b *tab) filter(query string) {
	b.t.Helper()
	b.expect(`document.getElementById("filter").select()`, "undefined")
	b.do(chromedp.KeyEvent("\b" + query))
}

func visible(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length`, selector)
}

// text is that of the visible elements that a selector finds, with "|" between them.
func text(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`, selector)
}

const openAll = `document.querySelectorAll("details").forEach(d => d.open = true)`

func TestReportShowsHostileTextAsText(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the page asked for %s", r.URL) }))
	defer server.Close()
	markup := []string{
		`</script><script>window.ran=1</script>`,
		`"'><img src=` + server.URL + `/a onerror=window.ran=1>`,
		`</title></svg><svg onload=window.ran=1>`,
		`</style><link rel=stylesheet href=` + server.URL + `/b>`,
		`<!--<iframe src=` + server.URL + `/c>`,
	}
	h = h.In(filepath.Dir(h.Write(filepath.Join(h.Dir, "<img src=x onerror=window.ran=1>", "a.txt"), "")))
	s := h.Session("claude")
	s.ID = `"><img src=x onerror=window.ran=1>`
	for i, part := range markup {
		s.Turn("Never write "+part+" in a page.", "Done: "+part, synth.Edit(fmt.Sprintf("<b onclick=x>%d.go", i)), synth.Usage(20_000*(i+1)))
		h.Ckpt("save", "--session", s.ID, part+"\x1b]0;title\a\u202e")
	}

	b := newTab(t, h)
	// The escaping and the policy must each hold without the other.
	for _, bypass := range []bool{true, false} {
		b.check(chromedp.Call(b.ctx, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: bypass}))
		address := b.open(h)
		b.expect(openAll, "undefined")
		b.expect(`window.ran`, "undefined")
		b.expect(`document.querySelectorAll("img, iframe, [onload], [onclick], [onerror], body link, [src]").length`, 0)
		b.expect(`document.scripts.length`, 1)
		b.expect(`/[\x1b\x07\u202e]/.test(document.body.textContent)`, false)
		for _, part := range markup {
			b.expect(fmt.Sprintf(`document.body.innerText.includes(%q)`, part), true)
		}
		b.filter("<!--<iframe")
		b.expect(visible(".entry")+" > 0 && "+visible(".entry")+" <= 2", true)
		b.mutex.Lock()
		if len(b.requested) != 1 || b.requested[0] != address {
			t.Errorf("requests: %q", b.requested)
		}
		b.requested = nil
		b.mutex.Unlock()
	}
	b.expect(`(document.body.append(Object.assign(document.createElement("script"), {text: "window.ran=1"})), window.ran)`, "undefined")
	b.expect(fmt.Sprintf(`fetch(%q, {mode: "no-cors"}).then(() => "sent", () => "refused")`, server.URL), "refused")
}

func TestReportCanBeExplored(t *testing.T) {
	t.Parallel()
	h := madeUpProject(t)
	saved := h.Checkpoints()
	b := newTab(t, h)
	b.prefer("light")
	b.open(h)
	b.expect(visible(".entry"), len(saved))
	b.expect(visible("circle"), len(saved))
	b.expect(visible(".session"), 2)

	b.do(chromedp.KeyEvent("/"))
	b.expect(`document.activeElement.id`, "filter")
	b.filter("EXPORT  csv")
	b.expect(visible(".session"), 1)
	b.filter("retry 4xx")
	b.expect(visible(".entry")+" > 1", true)
	b.do(chromedp.Click(chromedp.ID("scope")))
	b.expect(visible(".entry:not(:has(.added mark, .removed mark, summary mark))"), 0)
	b.do(chromedp.Click(chromedp.ID("scope")))
	b.filter("no such words anywhere")
	b.expect(visible(".entry"), 0)
	b.expect(text("#matches"), fmt.Sprint("Showing 0 of ", len(saved)))
	b.filter(saved[2].ID)
	b.expect(`document.querySelector(".entry:not([hidden])").id`, saved[2].ID)
	b.expect(visible("circle:not(.dim)"), 1)
	b.filter("")

	b.do(chromedp.Click(chromedp.CSS(`circle[data-entry="` + saved[3].ID + `"]`)))
	b.expect(`document.activeElement.closest("details[open]").parentElement.id`, saved[3].ID)
	b.do(chromedp.Focus(chromedp.ID("session")), chromedp.KeyEvent("codex"))
	b.expect(`document.querySelector(".session:not([hidden]) b").textContent.split(" ")[0]`, "codex")
	b.do(chromedp.Focus(chromedp.ID("trigger")), chromedp.KeyEvent("interval"))
	b.expect(visible(`.entry:not([data-trigger="interval"])`), 0)

	const dark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
	b.expect(dark, false)
	b.prefer("dark")
	b.expect(dark, true)
	b.do(chromedp.Click(chromedp.ID("theme")))
	b.expect(dark, false)
}
