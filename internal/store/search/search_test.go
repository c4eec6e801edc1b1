package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ckpt/internal/store/sqlite"
	"ckpt/internal/testbed/expect"
)

const shop = "/work/shop"

var epoch = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// tested is an index whose messages follow each other by a minute.
type tested struct {
	*Index
	t   *testing.T
	now time.Time
}

func memoryDB(t *testing.T) *sqlite.DB {
	db := expect.Must(sqlite.OpenMemory(sqlite.Options{FullText: true}))
	t.Cleanup(func() { expect.OK(t, db.Close()) })
	return db
}

func fresh(t *testing.T) *tested { return &tested{expect.Must(Create(memoryDB(t))), t, epoch} }

func (x *tested) add(session string, messages ...Message) {
	x.t.Helper()
	for i := range messages {
		x.now = x.now.Add(time.Minute)
		messages[i].At = x.now
	}
	expect.OK(x.t, x.Transact(func() error {
		return x.Add(Session{ID: session, Project: shop, Agent: "codex"}, []byte("{}"), false, messages)
	}))
}

func all(kind Kind, texts ...string) (messages []Message) {
	for _, text := range texts {
		messages = append(messages, Message{Kind: kind, Text: text})
	}
	return messages
}

func (x *tested) hits(query string) []Hit {
	return expect.Must(x.Find(Query{Text: query, Project: shop, Limit: 10}))
}

func (x *tested) wantFirst(query, want string) {
	x.t.Helper()
	if hits := x.hits(query); len(hits) == 0 || !strings.Contains(hits[0].Snippet, want) {
		x.t.Errorf("%q gave %+v, want first %q", query, hits, want)
	}
}

func TestWordsAreFoundInAnyFormAndScript(t *testing.T) {
	t.Parallel()
	for text, queries := range map[string][]string{
		"We are migrating the invoices tonight":                {"migrate invoice", "MIGRATION", "when did we plan to migrate those old invoices?", "NOT invoices OR", "ｉｎｖｏｉｃｅ"},
		"我们决定使用数据库连接池来减少延迟":                                    {"连接", "为什么用连接池", "池"},
		"キャッシュの設定をバージョンごとに変更しました":                              {"設定", "キャッシュ", "ｷｬｯｼｭ", "ﾊﾞｰｼﾞｮﾝ", norm.NFD.String("バージョン")},
		"데이터베이스를 바꿨다":                                          {"데이터베이스", norm.NFD.String("데이터베이스")},
		"改用Redis缓存":                                            {"redis", "缓存"},
		"ฐานข้อมูลช้ามาก":                                      {"ข้อมูล"},
		"डेटाबेस बहुत धीमा है":                                 {"धीमा"},
		"The crash is at a.go:12 in foo-bar":                   {"a.go:12", "foo-bar", "fooBar"},
		norm.NFD.String("Le café est fermé"):                   {"cafe", "café"},
		"call retryPolicy() first":                             {"retry", "retryPolicy(", "retry_policy", "retrypolicy", "policies"},
		"use x => y, and say \"no\"":                           {"=>", `"`},
		"Мы храним хеши паролей отдельно":                      {"пароль", "ПАРОЛЯМИ", "хеш"},
		"Die Häuser werden nicht mit dem Schlüssel geöffnet":   {"Haus", "Schlüssels"},
		"As validações não são executadas para os formulários": {"executar", "validação"},
		"Las conexiones se cerraron por un fallo del servidor": {"cerrar", "conexión"},
		"The PR is merged":                                     {"pull requests"},
		"The timeout is 250ms":                                 {"250"},
		"The optimizer broke the k8s deployment":               {"optimiser", "break", "kubernetes"},
	} {
		x := fresh(t)
		x.add("one", all(Prompt, "Something else entirely", text, "Go on with step 12")...)
		for _, query := range queries {
			x.wantFirst(query, text)
		}
		expect.Equal(t, len(x.hits("zeppelin")), 0)
	}
}

func TestAnyTextGivesValidSnippets(t *testing.T) {
	t.Parallel()
	x, random := fresh(t), rand.New(rand.NewPCG(1, 2))
	parts := []string{`"`, "'", "*", "(", ":", "^", "-", "{", " ", " ", "\n", ". ", "。", "NEAR", "OR", "漢", "é", "\u0301", "ー", "ﾞ", "1", "%", "aB", "|", "½", "ﷺ", "ы", "\u00a0"}
	text := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(strings.Repeat(parts[random.IntN(len(parts))], 1+random.IntN(2)*random.IntN(2)*random.IntN(most)/8))
		}
		return text.String()
	}
	for range 120 {
		message := text(300)
		expect.Equal(t, strings.Join(split(message), ""), message[:len(message)*min(len(strings.TrimSpace(message)), 1)])
		x.add("one", Message{Kind: []Kind{Prompt, Prose, Command, Output}[random.IntN(4)], Text: message})
	}
	found := 0
	for range 200 {
		query := text(5) + []string{"", "\x00", "\xff", " error", " command"}[random.IntN(5)]
		for _, hit := range x.hits(query) {
			found++
			if !utf8.ValidString(hit.Snippet) || utf8.RuneCountInString(hit.Snippet) > SnippetLength {
				t.Fatalf("%q gave %d characters: %q", query, utf8.RuneCountInString(hit.Snippet), hit.Snippet)
			}
			expect.Must(x.Around(shop, hit.ID, 500))
		}
	}
	expect.Equal(t, found > 500, true)
}

func TestAHitShowsThePassageThatAnswers(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	filler := strings.Repeat("Some filler text stands here. ", 300)
	x.add("old", Message{Kind: Prose, Text: filler + "We dropped the queue. Poison messages kept it from draining. " + filler})
	var busy []Message
	for i := range 3000 {
		busy = append(busy, Message{Kind: Prose, Text: fmt.Sprintf("queue worker %x started", i)})
	}
	x.add("busy", busy...)
	for _, query := range []string{"why did the queue get poison yesterday", "dropped queue", "worker poison"} {
		x.wantFirst(query, "We dropped the queue. Poison messages kept it from draining.")
	}
	expect.Equal(t, x.hits("poisoned queues")[0].Matches, []string{"Poison", "queue"})
	x.add("newest", Message{Kind: Prose, Text: "The last queue worker stopped."})
	x.wantFirst("queue worker", "queue worker")
}

func TestAHitJoinsTheLikelyPartsOfALongMessageAndMarksTheGap(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	filler := strings.Repeat("Some filler text stands here. ", 40)
	x.add("one", Message{Kind: Prose, Text: "The upload timeout was too short. " + filler + "So the upload timeout is now two minutes."})
	hits := x.hits("upload timeout")
	if got := hits[0].Snippet; len(hits) != 1 || !strings.HasPrefix(got, "The upload timeout was") || !strings.HasSuffix(got, "two minutes.") || strings.Count(got, " … ") != 1 {
		t.Errorf("got %+v", hits)
	}
}

func TestAShortMessageIsShownWithWhatFollowed(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	x.add("one", Message{Kind: Prompt, Text: "Which port does staging use?"}, Message{Kind: Command, Text: "ls deploy"}, Message{Kind: Prose, Text: "It is 8443."},
		Message{Kind: Prompt, Text: "Build it."}, Message{Kind: Command, Outcome: Failed, Text: "make dist"}, Message{Kind: Output, Text: "fatal: no space left"})
	expect.Equal(t, x.hits("staging port")[0].Snippet, "Which port does staging use?\n\nAgent: It is 8443.")
	hit := x.hits("make dist")[0]
	expect.Equal(t, []string{hit.Speaker, string(hit.Outcome), hit.Snippet}, []string{"agent", "failed", "User: Build it.\n\nRan (failed): make dist\n\nTool output: fatal: no space left"})
	expect.Equal(t, x.hits("no space left")[0].Speaker, "tool")
}

func TestTheErrorThatIsAskedForIsShownPastLongSteps(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	script := "./publish.sh <<EOF\n" + strings.Repeat("A line of the announcement.\n", 80) + "EOF"
	x.add("one", Message{Kind: Prompt, Text: "Release the parser."}, Message{Kind: Prose, Text: strings.Repeat("All is ready for it. ", 50)},
		Message{Kind: Command, Outcome: Failed, Text: script}, Message{Kind: Output, Text: "fatal: quota exceeded"})
	hit := x.hits("what was the error when we released the parser?")[0].Snippet
	if !strings.HasPrefix(hit, "Release the parser.") || !strings.HasSuffix(hit, " …\n\nTool output: fatal: quota exceeded") || utf8.RuneCountInString(hit) > SnippetLength {
		t.Errorf("got %q", hit)
	}
}

func TestOutputIsNotShownAsAnotherCommands(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	x.add("one", Message{Kind: Command, Text: "./seed.sh"}, Message{Kind: Command, Text: "./other.sh"}, Message{Kind: Output, Text: "fatal: no disk"},
		Message{Kind: Prompt, Text: "Go on."}, Message{Kind: Command, Text: "./publish.sh\n" + strings.Repeat("A line.\n", 200)}, Message{Kind: Output, Text: "fatal: no key"})
	x.wantFirst("seed error", "./seed.sh\n\nRan: ./other.sh\n\nTool output: fatal: no disk")
	x.add("two", Message{Kind: Command, Text: "./load.sh" + strings.Repeat(" load", 110)}, Message{Kind: Command, Text: "./other.sh" + strings.Repeat(" -v", 45)},
		Message{Kind: Output, Text: "fatal: no memory"})
	x.wantFirst("load error", "load\n\nTool output of a later step: fatal: no memory")
	x.wantFirst("publish error", " …\n\nTool output: fatal: no key")
}

func TestAHitLeavesOutRepeatsAndAnnouncements(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	x.add("one", Message{Kind: Command, Text: "make docs"}, Message{Kind: Command, Outcome: Succeeded, Text: "make docs"},
		Message{Kind: Prose, Text: "Let me look."}, Message{Kind: Prose, Text: "All pages are there. Now let me commit."})
	x.wantFirst("make docs", "make docs\n\nAgent: All pages are there. …")
	hit := x.hits("make docs")[0]
	expect.Equal(t, []any{strings.Count(hit.Snippet, "make docs"), hit.Outcome}, []any{1, Succeeded})
}

func TestAWordOfChangeDoesNotLiftAnUnrelatedHit(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	x.add("first", Message{Kind: Prose, Text: "We use a ten second timeout for the upload proxy."})
	x.add("second", Message{Kind: Prose, Text: "I replaced the icon of the upload button."})
	x.wantFirst("upload proxy timeout", "ten second")
}

func TestNearlyEqualHitsCollapseIntoTheLatest(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	for i := range 8 {
		x.add(fmt.Sprint("s", i), Message{Kind: Prose, Text: fmt.Sprintf("The nightly export ran against the staging bucket and wrote all of its %d files without trouble.", i)})
	}
	x.add("other", Message{Kind: Prose, Text: "Nobody reads the export."})
	hits := x.hits("nightly export")
	if len(hits) != 2 || hits[0].Session != "s7" || hits[0].Repeats != 7 {
		t.Errorf("got %+v", hits)
	}
}

func TestHitsThatNameDifferentThingsDoNotCollapse(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	for _, name := range []string{"orders", "users"} {
		x.add(name, Message{Kind: Prose, Text: "The nightly backup job keeps snapshots of the " + name + " database for 30 days in the Frankfurt bucket."})
	}
	expect.Equal(t, len(x.hits("backup snapshots")), 2)
}

func TestAReplacementIsFoundByTheNameThatItGivesUp(t *testing.T) {
	t.Parallel()
	const first, query = "We will use RabbitMQ for the email queue.", "which queue is there for email?"
	for _, test := range []struct {
		later []string
		want  string
	}{
		{[]string{"Drop RabbitMQ, use SQS instead."}, "SQS"},
		{[]string{"Use `SQS` instead of RabbitMQ.", "Stop using SQS, we have Kafka."}, "Kafka"},
		{[]string{"Should we use SQS instead of RabbitMQ?", "Don't drop RabbitMQ.", "Restart RabbitMQ instead."}, first},
	} {
		x := fresh(t)
		x.add("earliest", Message{Kind: Prompt, Text: "Drop RabbitMQ from the demo."})
		x.add("first", Message{Kind: Prose, Text: first})
		x.add("second", all(Prompt, test.later...)...)
		x.wantFirst(query, test.want)
		hits := x.hits(query)
		expect.Equal(t, hits[len(hits)-1].Snippet, first)
	}
}

func TestAChangedDecisionComesFirst(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ query, before, after string }{
		{"what do we use for the job queue", "We decided to use Redis for the job queue, since the job queue must be fast.", "Change of plan: the queue goes into Postgres instead, next to the orders that it belongs to."},
		{"redis queue", "Let's use Redis for the queue.", "We are switching the queue away from Redis, to SQS, as the team that runs it asked us to last week."},
		{"how do we run the queue", "We decided to run the queue on Redis.", "Redis costs too much, so the queue now runs on Postgres."},
		{"upload timeout", "Set the upload timeout to 30 seconds.", "After the incident with the large videos from the mobile app, set the timeout of an upload to two minutes."},
		{"缓存 方案", "缓存方案决定用 Redis。", "缓存方案改为进程内的 LRU，因为部署起来更简单，也不需要额外的服务。"},
	} {
		x := fresh(t)
		x.add("first", Message{Kind: Prompt, Text: test.before})
		x.add("second", Message{Kind: Prose, Text: test.after})
		x.add("third", Message{Kind: Prose, Text: "I read through the notes on the queue, the upload and the 缓存 today, and had some tea."})
		x.wantFirst(test.query, test.after)
		if hits := x.hits(test.query); len(hits) < 2 || hits[1].Snippet != test.before {
			t.Errorf("%q gave %+v", test.query, hits)
		}
	}
}

func TestTheLinksOfAnExcerptLeadThroughTheWholeSession(t *testing.T) {
	t.Parallel()
	x, random := fresh(t), rand.New(rand.NewPCG(3, 4))
	var markers []string
	for i := range 150 {
		var text strings.Builder
		for j := range 1 + random.IntN(3)*random.IntN(8) {
			markers = append(markers, fmt.Sprintf("mark%dx%dx", i, j))
			text.WriteString(markers[len(markers)-1] + strings.Repeat(" word", random.IntN(50)) + ". ")
		}
		x.add("one", Message{Kind: []Kind{Prompt, Prose, Prose, Prose}[random.IntN(4)], Text: text.String()})
	}
	x.add("two", Message{Kind: Prompt, Text: "foreign"})
	for _, length := range []int{300, 1500, 4500} {
		var read strings.Builder
		for _, next := range []func(Excerpt) string{func(e Excerpt) string { return e.Earlier }, func(e Excerpt) string { return e.Later }} {
			for id, steps := x.hits("mark70x0x")[0].ID, 0; id != "" && steps < 1000; steps++ {
				excerpt := expect.Must(x.Around(shop, id, length))
				fmt.Fprint(&read, excerpt.Messages)
				id = next(excerpt)
			}
		}
		expect.Equal(t, slices.DeleteFunc(slices.Clone(markers), func(m string) bool { return strings.Contains(read.String(), m) }), []string{})
		expect.Equal(t, strings.Contains(read.String(), "foreign"), false)
	}
}

func TestARewriteReachesTextAcrossPassages(t *testing.T) {
	t.Parallel()
	x := fresh(t)
	secret := strings.Repeat("walrus tusk ", 20)
	x.add("one", Message{Kind: Prose, Text: strings.Repeat("word ", passageLength/5-10) + secret + "and the rest"})
	expect.OK(t, x.Rewrite(shop, func(text string) string { return strings.ReplaceAll(text, secret, "… ") }))
	expect.Equal(t, len(x.hits("walrus")), 0)
	x.wantFirst("rest", "… and the rest")
}

func TestAnUpgradeKeepsWhatTheTranscriptHasLost(t *testing.T) {
	t.Parallel()
	db := memoryDB(t)
	expect.OK(t, db.Migrate(schema()[:1]))
	expect.OK(t, db.Exec("INSERT INTO shelves VALUES(1, ?)", shop))
	expect.OK(t, db.Exec("INSERT INTO cursors VALUES('pruned', ?, 1, 0, 'far')", shop))
	const count = 2500
	for i := range count {
		expect.OK(t, db.Exec("INSERT INTO documents VALUES(?, 'prompt', 'one', '', 'one', 'codex', 'default', '', '', ?, ?)",
			int64(1<<32+1+i), epoch.Add(time.Duration(i)*time.Minute), fmt.Sprintf("said%dx \x1f缓\x1f存", i)))
	}
	x := &tested{expect.Must(Open(db)), t, epoch.Add((count - 2) * time.Minute)}
	x.wantFirst("said2499x", "said2499x 缓存")
	expect.Equal(t, string(expect.Must(x.Cursor(shop, "pruned"))), "far")
	expect.Equal(t, len(expect.Must(x.Cursor(shop, "one"))), 0)

	x.add("one", Message{Kind: Prompt, Text: "said2499x again"})
	expect.Equal(t, len(x.hits("said2499x")), 1)
	excerpt := expect.Must(x.Around(shop, x.hits("said2498x")[0].ID, 200))
	expect.Equal(t, excerpt.Messages[len(excerpt.Messages)-1].Text, "said2499x again")
	expect.Equal(t, expect.Must(sqlite.One[int](db, "SELECT count(*) FROM passages")), count)
}
