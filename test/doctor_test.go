package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/cli/doctor"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// healthyHome has ckpt installed in Claude Code, and one session saved.
func healthyHome(t *testing.T) *testbed.Home {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("install", "--agent", "claude")
	h.Session("claude").Turn("Fix the rounding of refunds.", "Refunds now round half to even.", synth.Edit("refund.go"))
	return h
}

// diagnose returns the findings of one level as text. The exit status must agree with them.
func diagnose(h *testbed.Home, level doctor.Level, flags ...string) string {
	h.T.Helper()
	result := h.Try(append([]string{"doctor", "--json"}, flags...)...)
	var report doctor.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		h.T.Fatalf("%v: %+v", err, result)
	}
	text, code := "", 0
	for _, check := range report.Checks {
		if check.Level == level {
			text += check.Area + ": " + check.Detail + " " + check.Remedy + "\n"
		}
		if check.Level == doctor.Failure {
			code = 1
		}
	}
	if result.Code != code || report.OK != (code == 0) {
		h.T.Errorf("the status disagrees with the checks: %+v", result)
	}
	return text
}

func TestDoctorFindsNothingWrongWithAHealthyHome(t *testing.T) {
	h := healthyHome(t)
	h.Watch()
	out := h.Ckpt("doctor")
	testbed.Has(t, out, "8 hooks registered", "last seen", "1 checkpoint and 0 notes verified", "last heartbeat", "used of")
	testbed.Lacks(t, out, "warn ", "FAIL")
}

func TestDoctorNamesEachFaultAndItsRemedy(t *testing.T) {
	settings := func(old, replacement string) func(*testbed.Home) {
		return func(h *testbed.Home) {
			h.Write(hookFileOf(h, "claude"), strings.Replace(h.Read(hookFileOf(h, "claude")), old, replacement, 1))
		}
	}
	write := func(name, text string) func(*testbed.Home) {
		return func(h *testbed.Home) { h.Write(filepath.Join(h.Dir, name), text) }
	}
	const fails, warns = doctor.Failure, doctor.Warning
	for name, c := range map[string]struct {
		fault func(*testbed.Home)
		level doctor.Level
		want  []string
	}{
		"uninstalled":      {func(h *testbed.Home) { h.Ckpt("uninstall") }, fails, []string{"not registered", "ckpt install --agent claude"}},
		"one agent lacks":  {write(".gemini/settings.json", "{}"), warns, []string{"Gemini CLI", "ckpt install --agent gemini"}},
		"hook missing":     {settings(`"PreCompact"`, `"Other"`), fails, []string{"missing", "PreCompact", "ckpt install"}},
		"program missing":  {settings("/ckpt-hook", "/gone/ckpt-hook"), fails, []string{"gone/ckpt-hook", "ckpt install"}},
		"hooks off":        {settings("{", `{"disableAllHooks":true,`), fails, []string{"disableAllHooks"}},
		"managed only":     {write("managed/managed-settings.d/1.json", `{"allowManagedHooksOnly":true}`), fails, []string{"allowManagedHooksOnly", "1.json", "administrator"}},
		"settings broken":  {settings("{", "{{"), fails, []string{"settings.json", "line 1"}},
		"settings comment": {settings("{", "{// mine\n"), fails, []string{"comment"}},
		"twice":            {settings("{", `{"enabledPlugins":{"ckpt@ckpt":true},`), warns, []string{"installed twice"}},
		"other store":      {settings("/store", "/elsewhere"), warns, []string{"elsewhere", "CKPT_HOME"}},
		"no server":        {write(".claude.json", "{}"), warns, []string{"MCP server is not listed"}},
		"server missing":   {write(".claude.json", `{"mcpServers":{"ckpt":{"command":"/gone/ckpt"}}}`), fails, []string{"/gone/ckpt"}},
		"skill missing":    {func(h *testbed.Home) { _ = os.RemoveAll(h.Dir + "/.claude/skills/recall") }, warns, []string{"skills are missing: recall"}},
		"not approved":     {func(h *testbed.Home) { h.Ckpt("install", "--agent", "codex") }, fails, []string{"not approved", "Hooks need review"}},
		"plugin unseen":    {write(".codex/config.toml", "[plugins.'ckpt@ckpt']\nenabled = true\n"), fails, []string{"plugin's hooks are not approved"}},
		"bad value":        {write("store/config.yaml", "restore: {budget: lots}"), fails, []string{"restore.budget", "config.yaml"}},
		"bad YAML":         {write("store/config.yaml", "restore: ["), fails, []string{"config.yaml", "nothing is saved"}},
		"project key":      {write("project/.ckpt.yaml", "restore: {mode: off}"), warns, []string{"restore.mode", ".ckpt.yaml"}},
		"turned off":       {write("project/.ckpt.yaml", "disable: true"), warns, []string{"turned off"}},
		"newer store":      {write("store/format", "999"), fails, []string{"newer version", "not touched"}},
		"not encrypted":    {write("store/config.yaml", "encryption: {enabled: true}"), fails, []string{"key:", "ckpt encrypt"}},
		"over quota":       {write("store/config.yaml", "quota: {max_size: 1KB}"), warns, []string{"over the limit", "ckpt prune"}},
		"logged error":     {func(h *testbed.Home) { h.Session("claude").Hook([]byte(`{"cut`)) }, warns, []string{"read the payload", "1 error"}},
		"unheard session": {func(h *testbed.Home) {
			s, later := h.Session("claude").Do(synth.Prompt("Hello.")), time.Now().Add(time.Minute)
			_ = os.Chtimes(s.Path, later, later)
		}, warns, []string{"no hook ran in its latest session"}},
		"unknown record": {func(h *testbed.Home) {
			s := h.Session("claude").Do(synth.Prompt("Hello."))
			_ = s.Write([]byte(`{"type":"hologram","message":"Hello."}` + "\n"))
			s.Turn("Go on.", "Done.")
		}, warns, []string{"hologram", "Upgrade"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := healthyHome(t)
			c.fault(h)
			testbed.Has(t, diagnose(h, c.level), c.want...)
			if failures := diagnose(h, fails); c.level == warns && failures != "" {
				t.Error(failures)
			}
		})
	}
}

func TestDoctorRepairsADamagedStore(t *testing.T) {
	h := healthyHome(t)
	h.Ckpt("save", "The second")
	blobs, _ := filepath.Glob(h.Store + "/plain.store/checkpoints/*/" + h.Checkpoints()[0].ID + "*")
	h.Write(blobs[0], "torn")
	testbed.Has(t, diagnose(h, doctor.Failure), filepath.Base(blobs[0]), "--repair")
	testbed.Has(t, diagnose(h, doctor.OK, "--repair"), "repaired", "1 checkpoint and")
	h.Ckpt("doctor")
}

func TestDoctorGoesOnPastAStoreThatDoesNotOpen(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Configure("encryption: {enabled: true, key_file: my.key}")
	h.Ckpt("install", "--agent", "claude")
	testbed.Has(t, diagnose(h, doctor.OK), "my.key opens the store")
	h.Write(h.Store+"/my.key", strings.Repeat("wrong", 10))
	testbed.Has(t, diagnose(h, doctor.Failure), "key: ", "Put the store's key back")
	testbed.Has(t, diagnose(h, doctor.OK), "8 hooks registered")
	testbed.Has(t, diagnose(h.With("CKPT_HOME="+h.Write("file", "")), doctor.Failure), "not a directory", "a folder that you can write")
}

func TestDoctorFindsAHungWatcher(t *testing.T) {
	h := healthyHome(t)
	release, err := watchlock.Claim(h.Paths().Run())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = release() }()
	earlier := time.Now().Add(-time.Hour)
	_ = os.Chtimes(filepath.Join(h.Paths().Run(), "heartbeat"), earlier, earlier)
	testbed.Has(t, diagnose(h, doctor.Failure), "is hung", "End process")
}
