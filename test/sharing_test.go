package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// cloneFor gives another user a clone of the remote, under another name.
func cloneFor(t *testing.T, remote string) storeUser {
	u := newStoreUser(t)
	u.Git("clone", "--quiet", "--branch=main", remote, filepath.Join(u.Dir, "elsewhere"))
	return storeUser{u.In(filepath.Join(u.Dir, "elsewhere"))}
}

func withBareRemote(u storeUser) string {
	remote := filepath.Join(u.Dir, "remote.git")
	u.Git("init", "--quiet", "--bare", remote)
	u.Git("commit", "--quiet", "--allow-empty", "-m", "first")
	u.Git("remote", "add", "origin", remote)
	u.Git("push", "--quiet", "origin", "main")
	return remote
}

func TestSessionResumesUnderAnotherHome(t *testing.T) {
	t.Parallel()
	desk := newStoreUser(t)
	remote := withBareRemote(desk)
	desk.worked()
	desk.Ckpt("remember", "--global", "My editor is private")
	testbed.Has(t, desk.Ckpt("push", "origin", "--from", "desk"), "1 checkpoint, 1 note")
	if branches := desk.Git("--git-dir", remote, "branch"); branches != "main" && branches != "* main" {
		t.Errorf("the remote's branches are %q", branches)
	}

	laptop := cloneFor(t, remote)
	testbed.Has(t, laptop.Ckpt("pull", "origin", "--json"), `"checkpoints": 1`)
	offer := laptop.restored()
	testbed.Has(t, offer, "pulled from desk", "ckpt show")
	testbed.Lacks(t, offer, "invoice export", "ledger")
	brief := laptop.Ckpt("show")
	testbed.Has(t, brief, "pulled from desk", "Build the invoice export", "export.go")
	testbed.Has(t, underHeading(brief, "Decisions"), "Never touch the ledger tables", "(from ")
	testbed.Lacks(t, brief, "## Rules", "Amounts are always in cents")
	testbed.Has(t, laptop.Ckpt("recall", "cents"), "Amounts are always in cents", "desk")
	testbed.Lacks(t, laptop.Ckpt("recall", "editor"), "private")

	laptop.Ckpt("pull", "origin", "--trust")
	testbed.Has(t, underHeading(laptop.restored(), "Rules"), "Never touch the ledger tables", "Amounts are always in cents")
	if refs, changes := laptop.Git("for-each-ref", "refs/ckpt-shared"), laptop.Git("status", "--porcelain"); refs+changes != "" {
		t.Errorf("the clone was changed: %s %s", refs, changes)
	}

	laptop.Ckpt("save", "Finished the export on the train")
	laptop.Ckpt("forget", desk.Checkpoints()[0].ID)
	laptop.Ckpt("push", "origin", "--from", "laptop")
	testbed.Has(t, desk.Ckpt("pull", "origin", "--trust"), "1 checkpoint, 0 notes and 1 removal")
	testbed.Has(t, desk.Ckpt("show"), "pulled from laptop", "Finished the export on the train")
	if left := desk.Checkpoints(); len(left) != 1 {
		t.Errorf("left: %+v", left)
	}
}

func TestEncryptedStoresShareThroughAFolder(t *testing.T) {
	t.Parallel()
	desk, laptop, folder := newStoreUser(t), newStoreUser(t), t.TempDir()
	desk.Ckpt("encrypt")
	desk.worked()
	desk.Ckpt("push", folder)
	laptop.fails("ckpt encrypt", "pull", folder)
	laptop.Write(filepath.Join(laptop.Dir, "key"), desk.Read(filepath.Join(desk.Dir, "key")))
	laptop.Ckpt("encrypt")
	laptop.Ckpt("pull", folder, "--trust")
	laptop.wantWork(laptop.restored())
	onlooker := storeUser{laptop.With("CKPT_HOME=" + folder)}
	if onlooker.StoreBytes() == "" || onlooker.readable("ledger") || laptop.readable("ledger") {
		t.Error("nothing was shared, or plain text was")
	}
}

func TestSharingErrorsSayWhatToDo(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.fails("git remote", "push", "orign")
	u.fails("push first", "pull", t.TempDir())
	u.fails("--help", "pull")
	testbed.Lacks(t, u.Try("push", "file://user:hunter2secret@"+u.Dir+"/none").Stderr, "hunter2secret")
}

func TestAPulledCopyHasNoSayOverTheSnapshot(t *testing.T) {
	t.Parallel()
	h, folder := testbed.NewHome(t), t.TempDir()
	second := h.With("CKPT_HOME=" + t.TempDir())
	h.Write("draft.txt", "draft\n")
	id := testbed.JSON[struct{ ID string }](h, "save", "Drafted").ID
	h.Ckpt("push", folder)
	second.Ckpt("pull", folder)
	testbed.Has(t, second.Try("rewind", id, "--yes").Stderr, "snapshots are not shared")
	second.Ckpt("uninstall", "--purge", "--yes")
	h.Ckpt("rewind", id, "--dry-run")
}

// pushed is all that can be read in a shared folder.
func pushed(h *testbed.Home, folder string) string { return h.With("CKPT_HOME=" + folder).StoreBytes() }

func TestPushSendsOnlyTheWorkInHand(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		folder := filepath.Join(h.Dir, "shared")
		next := func(before *testbed.Session) *testbed.Session {
			before.End(harness.Clear)
			s := h.Session(agent)
			s.Start(harness.Clear)
			return s
		}
		chat := h.Session(agent)
		privateTurn(chat)
		work := next(chat)
		work.Turn("Build the invoice export. Never touch the ledger tables.", "Built it.", synth.Edit("export.go"))
		next(work).Do(synth.Prompt("Add the totals to it."), synth.Edit("export.go"), synth.Edit("totals.go"))
		h.Ckpt("remember", "Amounts are always in cents")

		testbed.Has(t, h.Ckpt("push", folder, "--dry-run"), "Add the totals", "in cents", "Would push 1 checkpoint, 1 note")
		expect.Equal(t, disk.Exists(folder), false)
		testbed.Has(t, h.Ckpt("push", folder), "Add the totals", "Pushed 1 checkpoint, 1 note")
		testbed.Has(t, h.Ckpt("push", folder, "--all", "--dry-run"), "resignation")
		testbed.Has(t, pushed(h, folder), "ledger tables", "totals.go", "in cents")
		testbed.Lacks(t, pushed(h, folder), "resignation")
		h.Ckpt("push", folder, "--all")
		testbed.Has(t, pushed(h, folder), "resignation")
	})
}

func TestAWrapUpWordDoesNotMakeAChatTheWorkInHand(t *testing.T) {
	t.Parallel()
	for name, work := range map[string][]synth.Step{"talk": nil, "work": {synth.Edit("letter.txt")}} {
		h, folder := testbed.NewHome(t), t.TempDir()
		chat, next := h.Session("claude"), h.Session("claude")
		chat.Turn("How should I word my resignation?", "Keep it short.")
		chat.End(harness.Clear)
		next.Start(harness.Clear)
		next.Turn("go on", "Done.", work...)
		said := h.Ckpt("push", folder)
		expect.Equal(t, strings.Contains(said+pushed(h, folder), "resignation"), name == "work")
	}
}

func TestAPushPassesOverALaterChat(t *testing.T) {
	t.Parallel()
	h, folder := testbed.NewHome(t), t.TempDir()
	limiter.begin(started(h, "claude")).End("")
	chat := started(h, "claude")
	for _, prompt := range []string{"Draft a note about my resignation. Never mention the salary.", "Make the letter firmer", "Add the offer from the other company"} {
		chat.Turn(prompt, "Here is a draft.")
	}
	chat.End("")
	testbed.Has(t, h.Ckpt("push", folder), limiter.goal, "Passed over 1 conversation")
	testbed.Lacks(t, pushed(h, folder), "resignation", "salary", "firmer")
	h.Ckpt("resume", "resignation")
	h.Ckpt("push", folder)
	testbed.Has(t, pushed(h, folder), "resignation")
}

func TestATeammatesPushOnlyAdds(t *testing.T) {
	t.Parallel()
	me := newStoreUser(t)
	remote := withBareRemote(me)
	mine := me.worked()
	me.Ckpt("push", "origin")
	mate := cloneFor(t, remote)
	mate.Ckpt("pull", "origin")
	mate.Ckpt("forget", "--line", "ledger")
	mate.Ckpt("forget", testbed.JSON[checkpoint.Note](mate.Home, "remember", "Amounts are always in cents").ID)
	mate.Ckpt("forget", mine.ID)
	otherWork(mate.Session("codex"))
	mate.Ckpt("push", "origin", "--from", "mate")

	testbed.Has(t, me.Ckpt("pull", "origin"), "1 checkpoint, 0 notes and 0 removals", "Did not apply 3 removals")
	testbed.Has(t, me.Ckpt("push", "origin", "--dry-run"), "Did not send 2 items that someone has removed there")
	brief := me.restored()
	me.wantWork(brief)
	testbed.Has(t, brief, "pulled from mate", me.Checkpoints()[0].ID)
	me.wantWork(me.Ckpt("show"))
	me.Ckpt("save", "Went on")
	testbed.Lacks(t, brief+me.Ckpt("show"), "Svelte")
}

func TestProjectsFromOneStarterShareNothing(t *testing.T) {
	t.Parallel()
	starter := newStoreUser(t)
	starter.Git("commit", "--quiet", "--allow-empty", "-m", "first")
	from := func(name, origin string) *testbed.Home {
		h := testbed.NewHome(t)
		h.Git("clone", "--quiet", starter.Project, filepath.Join(h.Dir, name))
		h = h.In(filepath.Join(h.Dir, name))
		h.Git("commit", "--quiet", "--allow-empty", "-m", "Make it the "+name)
		if h.Git("remote", "remove", "origin"); origin != "" {
			h.Git("remote", "add", "origin", origin)
		}
		return h
	}
	for _, origins := range [][2]string{{"", ""}, {"/srv/git/shop.git", "/srv/git/blog.git"}, {"/srv/git/shop.git", ""}} {
		bare := t.TempDir()
		starter.Git("init", "--quiet", "--bare", bare)
		for _, target := range []string{t.TempDir(), bare} {
			shop := from("shop", origins[0])
			shop.Ckpt("remember", "Amounts are always in cents")
			shop.Ckpt("save", "Opened the shop")
			shop.Ckpt("push", target)
			testbed.Has(t, from("blog", origins[1]).Try("pull", target).Stderr, "nothing has been pushed")
			testbed.Has(t, from("shop", origins[0]).Ckpt("pull", target), "1 note")
		}
	}
}

func TestPurgeAsksFirst(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("install", "--agent", "claude")
	h.Ckpt("remember", "Amounts are always in cents")
	for answer, code := range map[string]int{"": 2, "\n": 1, "no\n": 1} {
		expect.Equal(t, h.Exec(answer, testbed.Binary("ckpt"), "uninstall", "--purge").Code, code)
		testbed.Has(t, h.Ckpt("recall", "cents")+h.Read(filepath.Join(h.Dir, ".claude", "settings.json")), "in cents", "ckpt-hook")
	}
	testbed.Has(t, h.Exec("y\n", testbed.Binary("ckpt"), "uninstall", "--purge").Stdout, "Deleted the store")
}

func TestClonesOfOneStarterThatKeepItsOrigin(t *testing.T) {
	t.Parallel()
	starter := newStoreUser(t)
	starter.Git("commit", "--quiet", "--allow-empty", "-m", "first")
	origin := filepath.Join(starter.Dir, "starter.git")
	starter.Git("clone", "--quiet", "--bare", starter.Project, origin)
	clone := func(h *testbed.Home, path, commit string) *testbed.Home {
		h.Git("clone", "--quiet", origin, filepath.Join(h.Dir, path))
		if h = h.In(filepath.Join(h.Dir, path)); commit != "" {
			h.Git("commit", "--quiet", "--allow-empty", "-m", commit)
		}
		return h
	}
	for name, c := range map[string]struct {
		shop, blog, shopCommit, blogCommit string
		oneMachine                         bool
	}{
		"nothing committed":     {shop: "shop", blog: "blog"},
		"one has committed":     {shop: "shop", blog: "blog", blogCommit: "Make it a blog"},
		"one folder name":       {shop: "app", blog: "app", shopCommit: "Make it a shop", blogCommit: "Make it a blog"},
		"one name, one machine": {shop: "a/app", blog: "b/app", oneMachine: true},
	} {
		t.Run(name, func(t *testing.T) {
			folder, first := t.TempDir(), testbed.NewHome(t)
			second := first
			if !c.oneMachine {
				second = testbed.NewHome(t)
			}
			shop, blog := clone(first, c.shop, c.shopCommit), clone(second, c.blog, c.blogCommit)
			shop.Ckpt("remember", "Amounts are always in cents")
			shop.Ckpt("push", folder)
			testbed.Has(t, blog.Try("pull", folder).Stderr, "nothing has been pushed")
			blog.Ckpt("remember", "Posts are in Markdown")
			blog.Ckpt("push", folder)
			expect.Equal(t, len(expect.Must(os.ReadDir(folder))), 2)
			testbed.Has(t, shop.Ckpt("pull", folder)+blog.Ckpt("pull", folder), "0 notes and 0 removals.\nPulled 0 checkpoints, 0 notes")
		})
	}

	// A clone under another name joins by the name that the refusal gives, and is known from then on.
	folder, desk, laptop := t.TempDir(), clone(testbed.NewHome(t), "shop", ""), clone(testbed.NewHome(t), "shop-2", "")
	desk.Ckpt("remember", "Amounts are always in cents")
	desk.Ckpt("push", folder)
	_, name, _ := strings.Cut(laptop.Try("pull", folder).Stderr, "--name ")
	testbed.Has(t, laptop.Ckpt("pull", folder, "--name", strings.TrimSpace(name)), "1 note")
	laptop.Ckpt("remember", "Round half up")
	laptop.Ckpt("push", folder)
	testbed.Has(t, desk.Ckpt("pull", folder), "1 note")

	// An origin that is pushed to is the project's own.
	desk.Git("push", "--quiet", "origin", "HEAD:work")
	desk.Ckpt("save", "Opened the shop")
	desk.Ckpt("push", folder)
	testbed.Has(t, clone(testbed.NewHome(t), "elsewhere", "").Ckpt("pull", folder), "2 notes")
}

func TestPushSendsWhatANewStartContinues(t *testing.T) {
	t.Parallel()
	h, folder := testbed.NewHome(t), t.TempDir()
	workedSession(h, "claude").End("")
	chat := h.Session("claude")
	chat.Start(harness.Startup)
	chat.Turn("How should I word my resignation?", "Keep it short.")
	chat.End("")

	testbed.Has(t, h.Ckpt("push", folder), "Add tax")
	testbed.Lacks(t, pushed(h, folder), "resignation")
	hasWork(t, h.Session("claude").Start(harness.Startup))

	h.Ckpt("resume", "resignation")
	testbed.Has(t, h.Ckpt("push", folder, "--dry-run"), "resignation")
	testbed.Has(t, h.Session("claude").Start(harness.Startup), "resignation")
}

func TestAFirstPullKeepsACheckpointOfAnUnpushedCommit(t *testing.T) {
	t.Parallel()
	h, other, origin := committedHome(testbed.NewHome(t)), testbed.NewHome(t), t.TempDir()
	h.Git("init", "--bare", "-b", "main", origin)
	h.Git("remote", "add", "origin", origin)
	h.Git("push", "origin", "main")
	other.Git("remote", "add", "origin", origin)
	other.Git("pull", "origin", "main")
	written(h, "unpushed.go")
	commitByHand(h)
	refunds.begin(started(h, "claude")).End("")
	h.Ckpt("push", "origin")
	other.Ckpt("pull", "origin", "--trust")
	refunds.only(t, freshStart(other))
}

func TestAPushLeavesOutTheSessionsEarlierTask(t *testing.T) {
	t.Parallel()
	h, other, folder := committedHome(testbed.NewHome(t)), committedHome(testbed.NewHome(t)), t.TempDir()
	s := limiter.write(started(h, "claude"))
	s.Turn("commit", "Committed the quokka.", commit("Add the limiter"))
	refunds.begin(s).Do(synth.Edit("api/errors.go")).End("")
	h.Ckpt("push", folder, "--name", "shop")
	other.Ckpt("pull", folder, "--name", "shop", "--trust")
	testbed.Has(t, other.Ckpt("show"), "api/errors.go")
	refunds.only(t, freshStart(other))
	testbed.Lacks(t, other.Ckpt("show", "--json"), "limit", "quokka")
}

func TestAChangelogInCommonPushesNoEarlierSession(t *testing.T) {
	t.Parallel()
	h, folder := committedHome(testbed.NewHome(t)), t.TempDir()
	first := started(h, "claude")
	first.Turn("Add rate limiting to the public API for the quokka.", "Written.", synth.Edit(limiter.file), synth.Edit("CHANGELOG.md"), limiter.fails())
	first.End("")
	h.Ckpt("resume", "quokka")
	s := started(h, "claude")
	s.Turn(refunds.goal+".", "Written.", synth.Edit(refunds.file), synth.Edit("CHANGELOG.md"))
	s.End("")
	testbed.Has(t, h.Ckpt("show", "--json"), "quokka")
	testbed.Has(t, h.Ckpt("push", folder, "--name", "shop"), "Left out")
}
