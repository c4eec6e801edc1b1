package test

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"ckpt/config"
	"ckpt/internal/cli"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func readDoc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testbed.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func manual(t *testing.T) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(testbed.Root(), "docs", "*.md"))
	names := []string{"README.md", "CHANGELOG.md"}
	for _, page := range paths {
		names = append(names, "docs/"+filepath.Base(page))
	}
	return names
}

func submatches(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestConfigurationPageMatchesTheCode(t *testing.T) {
	t.Parallel()
	defaults := config.Default()
	page := readDoc(t, "docs/configuration.md")
	_, ofProjects, _ := strings.Cut(page, "## Project settings")
	ofProjects, _, _ = strings.Cut(ofProjects, "\n## ")
	documented := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z_.]+)` \\| `(.*?)` \\|").FindAllStringSubmatch(page, -1) {
		documented[row[1]] = row[2]
	}
	for _, key := range submatches("`(layers\\.\\w+\\.patterns)` \\|", page) {
		documented[key] = "[]"
	}
	if len(documented) != len(defaults.Settings()) {
		t.Errorf("the page has %d keys and the code %d", len(documented), len(defaults.Settings()))
	}
	for _, setting := range defaults.Settings() {
		start, shortened := strings.CutSuffix(documented[setting.Key], "…]")
		same := start == setting.String() || shortened && strings.HasPrefix(setting.String(), start)
		project := strings.Contains(ofProjects, "| `"+setting.Key+"` |") || setting.Key == "disable" || setting.Key == "redact.patterns"
		if !same || project != setting.Project {
			t.Errorf("%s: the page says %q, project %v, but the code %s, project %v", setting.Key, documented[setting.Key], project, setting, setting.Project)
		}
	}
}

func TestDocumentedSettingsLoad(t *testing.T) {
	t.Parallel()
	for _, name := range manual(t) {
		for _, example := range submatches("(?s)```yaml\n(.*?)```", readDoc(t, name)) {
			h := testbed.NewHome(t)
			h.Configure(example)
			h.Ckpt("config")
		}
	}
}

func TestCommandsPageListsEveryCommand(t *testing.T) {
	t.Parallel()
	page := readDoc(t, "docs/commands.md")
	for _, command := range cli.Root(&cli.App{}).Commands() {
		testbed.Has(t, page, "`ckpt "+command.Name())
	}
}

// sources returns the product's code and templates, whose messages name commands too.
func sources(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, folder := range []string{"config", "hooks", "internal", "templates", "watch"} {
		expect.OK(t, fs.WalkDir(os.DirFS(testbed.Root()), folder, func(name string, _ fs.DirEntry, err error) error {
			if ext := path.Ext(name); ext == ".go" && !strings.HasSuffix(name, "_test.go") || ext == ".tmpl" {
				texts[name] = strings.Join(regexp.MustCompile("`ckpt [a-z][^`\"\n]*`").FindAllString(readDoc(t, name), -1), "\n")
			}
			return err
		}))
	}
	return texts
}

// Every command line in the manual, the help and the messages must name a real command and real flags.
func TestMentionedCommandsExist(t *testing.T) {
	t.Parallel()
	root := cli.Root(&cli.App{})
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	texts := map[string]string{}
	for _, name := range manual(t) {
		texts[name] = readDoc(t, name)
	}
	for _, command := range allCommands(root) {
		texts[command.CommandPath()] = command.Long + "\n" + command.Example
	}
	maps.Copy(texts, sources(t))
	for name, text := range texts {
		for _, line := range submatches("(?m)(?:`|^  |^\\$ |&& |\\| )ckpt ([a-z][^`\n&;#)]*)", text) {
			words := strings.Fields(strings.NewReplacer("[", " ", "]", " ", `\|`, " ").Replace(line))
			command, _, err := root.Find(words)
			if err != nil || command == root {
				t.Errorf("%s mentions `ckpt %s`", name, line)
			} else if flag := unknownFlag(command, words); flag != "" {
				t.Errorf("%s gives %s to `ckpt %s`", name, flag, line)
			}
		}
	}
}

func unknownFlag(command *cobra.Command, words []string) string {
	for _, word := range words {
		if word == "|" || word == "--" {
			break
		}
		flag, _, _ := strings.Cut(word, "=")
		if name, ok := strings.CutPrefix(flag, "--"); ok && name != "help" && command.Flag(name) == nil {
			return flag
		}
	}
	return ""
}

// examples returns a page's shell code that calls ckpt: the sh blocks, and what is typed in console
// blocks. The other blocks build, install or test ckpt, and .ci/run covers those.
func examples(page string) string {
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```(sh|console)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		code := block[2]
		if block[1] == "console" {
			code = strings.Join(submatches(`(?m)^\$ (.*\n)`, code), "")
		}
		if regexp.MustCompile(`(?m)(^|[|&(] ?)ckpt [a-z]`).MatchString(code) {
			script.WriteString(code)
		}
	}
	return script.String()
}

// runExamples runs shell code, until a command fails, in a project where an agent has worked. Each
// checkpoint id in it stands for the latest, and each question is answered with yes.
func runExamples(t *testing.T, code string) testbed.Result {
	h := testbed.NewHome(t)
	h = h.With("CKPT_ENCRYPTION_KEY_FILE=" + filepath.Join(h.Dir, "key"))
	h.Git("init", "--bare", filepath.Join(h.Dir, "origin.git"))
	h.Git("remote", "add", "origin", filepath.Join(h.Dir, "origin.git"))
	h.Write("README.md", "# App\n")
	h.Git("add", ".")
	h.Git("commit", "-m", "Start")
	s := workedSession(h, "claude")
	s.Hook(s.OnCommand("git reset --hard"))
	code = regexp.MustCompile(`cp-\d{8}-\d{6}-\w{6}|(ckpt \w+ )[0-9a-f]{6}\b`).ReplaceAllString(code, "${1}"+h.Checkpoints()[0].ID)
	// A shell ignores a failure in a pipe or before &&, so a file tells of an error. Status 1 is only a "no".
	const prelude = `bin=$1; ckpt() { "$bin/ckpt" "$@" || { set -- $?; [ $1 = 1 ] || : >"$HOME/failed"; return $1; }; }` + "\n"
	return h.Exec(strings.Repeat("y\n", 10), "sh", "-exc", prelude+code+`[ ! -e "$HOME/failed" ]`, "sh", testbed.Bin)
}

func TestDocumentedCommandsRun(t *testing.T) {
	t.Parallel()
	for _, name := range manual(t) {
		if code := examples(readDoc(t, name)); code != "" {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				if result := runExamples(t, code); result.Code != 0 {
					t.Errorf("status %d:\n%s", result.Code, result.Stderr)
				}
			})
		}
	}
}

func TestAWrongExampleIsCaught(t *testing.T) {
	t.Parallel()
	for _, block := range []string{
		"sh\nckpt show --wrong\nckpt list\n", "sh\nckpt show --wrong && true\nckpt list\n", "sh\necho \"$(ckpt show --wrong)\"\n", "console\n$ ckpt show --wrong\nOutput\n",
	} {
		if result := runExamples(t, examples("```"+block+"```")); result.Code == 0 || !strings.Contains(result.Stderr, "unknown flag") {
			t.Errorf("%q: %+v", block, result)
		}
	}
}

func TestContributingPagePlacesEveryPackage(t *testing.T) {
	t.Parallel()
	_, layout, _ := strings.Cut(readDoc(t, "docs/contributing.md"), "## Layout")
	layout, _, _ = strings.Cut(layout, "\n## ")
	for _, folder := range expect.Must(os.ReadDir(filepath.Join(testbed.Root(), "internal"))) {
		if !strings.Contains(layout, "`"+folder.Name()+"`") {
			t.Errorf("docs/contributing.md puts internal/%s in no layer", folder.Name())
		}
	}
}

func TestReadmeShowsARealBrief(t *testing.T) {
	t.Parallel()
	s := testbed.NewHome(t).Session("claude")
	s.Turn("Add rate limiting to the public API. Never edit the generated client in `api/gen`.",
		"I chose a token bucket in Redis over an in-memory one, because the API runs on three hosts. Added the limiter in `limit/bucket.go`, and its tests pass.",
		synth.Say("Let me look at how requests are routed."), synth.Edit("limit/bucket.go"),
		synth.Run("go test ./limit", "--- FAIL: TestRefill\nFAIL", 1), synth.Edit("limit/bucket.go"), synth.Run("go test ./limit", "ok", 0))
	s.Turn("Good. Keep error bodies in RFC 9457 format from now on. Commit that.", "Committed.",
		synth.Run("git commit -am 'Add a token bucket limiter'", "[main 4c1d9e2] Add a token bucket limiter", 0))
	s.Do(synth.Prompt("Now return 429 with a Retry-After header from the middleware."), synth.Edit("api/middleware.go"),
		synth.Run("go test ./api", "--- FAIL: TestRetryAfter\n    middleware_test.go:48: got 0, want 30\nFAIL", 1),
		synth.Say("Next I will round the wait up to whole seconds."), synth.Read("api/middleware.go", "package api"))
	_, brief, _ := strings.Cut(regexp.MustCompile(`show \w+`).ReplaceAllString(s.Compact(), "show 3fa9c1"), "\n")
	testbed.Has(t, readDoc(t, "README.md"), "just now)\n"+strings.TrimSpace(brief)+"\n```")
}

func anchors(page string) []string {
	headings := submatches(`(?m)^#+ (.*)`, strings.ToLower(page))
	for i, heading := range headings {
		headings[i] = strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading, ""), " ", "-")
	}
	return headings
}

func TestManualHasNoBrokenLinkAndNoOrphanPage(t *testing.T) {
	t.Parallel()
	const link = `\]\(([^):#]+)(?:#[^)]*)?\)`
	for _, name := range manual(t) {
		for _, target := range submatches(link, readDoc(t, name)) {
			if _, err := os.Stat(filepath.Join(testbed.Root(), filepath.Dir(name), target)); err != nil {
				t.Errorf("%s links to %s", name, target)
			}
		}
		for _, target := range submatches(`\]\(([^):#]*#[^)]*)\)`, readDoc(t, name)) {
			page, anchor, _ := strings.Cut(target, "#")
			if !slices.Contains(anchors(readDoc(t, path.Join(path.Dir(name), cmp.Or(page, path.Base(name))))), anchor) {
				t.Errorf("%s links to %s, which is no heading", name, target)
			}
		}
		if name != "README.md" && !slices.Contains(submatches(link, readDoc(t, "README.md")), name) {
			t.Errorf("the README does not link to %s", name)
		}
	}
}
