package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ckpt/config"
	"ckpt/internal/notes/formats"
	"ckpt/internal/policy"
)

func load(t *testing.T, user, project string, env ...string) (config.Config, config.Problems) {
	t.Helper()
	paths, tree := config.Paths{Config: t.TempDir()}, t.TempDir()
	for path, text := range map[string]string{paths.File(): user, filepath.Join(tree, config.ProjectFile): project} {
		if text == "" {
			continue
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return config.Load(paths, []string{tree}, env, formats.Names())
}

func TestEachSourceIsOverTheOneBefore(t *testing.T) {
	got, problems := load(t,
		"route: mine\ntriggers:\n  files: 1\n  token_interval: 1\n  time: 90s\nredact:\n  patterns: [a]\n",
		"triggers:\n  files: 2\n  token_interval: 2\nredact:\n  patterns: [b]\n",
		"CKPT_TRIGGERS_TOKEN_INTERVAL=9", "CKPT_TRIGGERS_TOKEN_INTERVAL=3", "CKPT_REDACT_PATTERNS=c{1,2}",
		"CKPT_TRIGGERS_SHARES=10, 20", "CKPT_ROUTE=", "CKPT_BIN=/opt")
	want := config.Default()
	want.Route, want.RedactPatterns = "mine", []string{"a", "b", "c{1,2}"}
	want.Triggers.Time, want.Triggers.Files, want.Triggers.TokenInterval, want.Triggers.Shares = 90*time.Second, 2, 3, []int{10, 20}
	if problems != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v\n%v", got, want, problems)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"restore:\n  budget: 1200\n  mode: pointer\n  max_age: 168h\nwatch:\n  autostart: false\n",
		"\ufeff# mine\r\n\r\nRestore:\r\n  Budget: 1,200\r\n  MODE: Pointer \r\n  max_age: 7 days\r\nwatch:\r\n  autostart: No\r\nquota:\r\n",
		"---\nrestore.budget: '1.2k'\nrestore.mode: pointer\nrestore.max_age: 1w\nwatch.autostart: off\n",
	} {
		got, problems := load(t, text, "")
		want := policy.Restore{Budget: 1200, Mode: policy.Pointer, MaxAge: 7 * 24 * time.Hour}
		if got.Restore != want || got.Watch.Autostart || problems != nil {
			t.Errorf("%q gave %+v, %v", text, got.Restore, problems)
		}
	}
}

func TestProblemsAreNamedAndChangeNothing(t *testing.T) {
	for _, test := range []struct {
		user, project, env, want string
		severity                 config.Severity
	}{
		{user: "restore:\n  budgte: 5", want: `unknown key "restore.budgte"`, severity: config.Invalid},
		{user: "restore:\n  budget: lots", want: `restore.budget: "lots"`, severity: config.Invalid},
		{user: "restore:\n  budget: 600.5", want: "restore.budget", severity: config.Invalid},
		{user: "restore:\n  budget: [1, 2]", want: "restore.budget", severity: config.Invalid},
		{user: "restore:\n  max_age: 3", want: "a number and a unit", severity: config.Invalid},
		{user: "triggers:\n  shares: [35, 170]", want: "triggers.shares", severity: config.Invalid},
		{user: "triggers:\n  token_interval: 50,00", want: "triggers.token_interval", severity: config.Invalid},
		{user: "layers:\n  useful:\n    strategy: squash", want: "layers.useful.strategy", severity: config.Invalid},
		{user: "quota:\n  max_size: huge", want: "quota.max_size", severity: config.Invalid},
		{user: "encryption:\n  enabled: maybe", want: "encryption.enabled", severity: config.Unsafe},
		{user: "encrypt: true", want: "encrypt", severity: config.Unsafe},
		{user: "a: [", want: "config.yaml", severity: config.Unsafe},
		{user: strings.Repeat("# comment\n", 30_000), want: "limit", severity: config.Unsafe},
		{project: "encryption:\n  key_file: key", want: "may not set encryption.key_file", severity: config.Ignored},
		{project: "files:\n  thoughts: [../../.ssh/*]", want: "files.thoughts", severity: config.Ignored},
		{project: "redact:\n  patterns: ['(']", want: "redact.patterns", severity: config.Unsafe},
		{project: "disabled: true", want: `unknown key "disabled"`, severity: config.Unsafe},
		{project: "disable:", want: "has no value", severity: config.Unsafe},
		{project: "redact:\npatterns: [a]", want: `unknown key "patterns"`, severity: config.Unsafe},
		{project: "triggers:\n  disable: true", want: "triggers.disable", severity: config.Unsafe},
		{project: "route: default\n---\ndisable: true", want: "second", severity: config.Unsafe},
		{project: "triggers:\n  timer: 5m", want: "triggers.timer", severity: config.Ignored},
		{env: "CKPT_DISABLED=1", want: "CKPT_DISABLED", severity: config.Unsafe},
		{env: "CKPT_RESTORE_BUDGT=1", want: "CKPT_RESTORE_BUDGT", severity: config.Invalid},
		{env: "CKPT_TRIGGERS_FILES=-1", want: "triggers.files", severity: config.Invalid},
		{env: "CKPT_ROUTE=../x", want: "is not a name", severity: config.Unsafe},
	} {
		got, problems := load(t, test.user, test.project, test.env)
		err := problems.Between(test.severity, test.severity)
		if len(problems) != 1 || err == nil || !strings.Contains(err.Error(), test.want) || !reflect.DeepEqual(got, config.Default()) {
			t.Errorf("%.60q gave %v", test.user+test.project+test.env, problems)
		}
	}
}

func TestProjectFileIsNotFollowedOutOfTheProject(t *testing.T) {
	outside, tree := filepath.Join(t.TempDir(), "secret.yaml"), t.TempDir()
	if err := os.WriteFile(outside, []byte("hunter2: x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(tree, config.ProjectFile)); err != nil {
		t.Fatal(err)
	}
	_, problems := config.Load(config.Paths{Config: t.TempDir()}, []string{tree}, nil, formats.Names())
	if len(problems) != 1 || !strings.Contains(problems[0].String(), "out of the project") {
		t.Errorf("got %v", problems)
	}
}

func TestSizeLimitHoldsThroughALink(t *testing.T) {
	tree, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(tree, "large.yaml"), []byte(strings.Repeat("# comment\n", 30_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("large.yaml", filepath.Join(tree, config.ProjectFile)); err != nil {
		t.Fatal(err)
	}
	_, problems := config.Load(config.Paths{Config: t.TempDir()}, []string{tree}, nil, formats.Names())
	if len(problems) != 1 || !strings.Contains(problems[0].String(), "limit") {
		t.Errorf("got %v", problems)
	}
}

func TestTildeIsTheHomeFolderOnEverySystem(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		got, _ := load(t, "encryption:\n  key_file: ~/key\n", "", variable+"="+home)
		if want := filepath.Join(home, "key"); got.Encryption.KeyFile != want {
			t.Errorf("with %s: got %q, want %q", variable, got.Encryption.KeyFile, want)
		}
	}
}

func TestPrintedSettingsReadBack(t *testing.T) {
	want := config.Default()
	want.RedactPatterns, want.Quota.MaxSize, want.Triggers.Time = []string{`a,"b\d`, "c"}, 1536<<20, 90*time.Second
	var text strings.Builder
	for _, setting := range want.Settings() {
		text.WriteString(setting.Key + ": " + setting.String() + "\n")
	}
	got, problems := load(t, text.String(), "")
	same := func(a, b config.Setting) bool { return a.String() == b.String() }
	if problems != nil || !slices.EqualFunc(got.Settings(), want.Settings(), same) {
		t.Errorf("%v\n%+v", problems, got)
	}
}

func TestOnlyTheEnvironmentLiftsAnOptOut(t *testing.T) {
	byProject, _ := load(t, "disable: true", "disable: false")
	byVariable, _ := load(t, "disable: true", "", "CKPT_DISABLE=0")
	if !byProject.Disable || byVariable.Disable {
		t.Errorf("off after the project's file: %t; after the variable: %t", byProject.Disable, byVariable.Disable)
	}
}
