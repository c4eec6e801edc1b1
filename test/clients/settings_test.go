//go:build clients

package clients

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/testbed"
)

func TestSkillsReachTheModelWithTheirArguments(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		sigil := "/"
		if c.name == "codex" {
			sigil = "$"
		}
		term := c.install().open()
		term.work()
		for skill, instruction := range map[string]string{
			"remember":   "Call the `remember` tool",
			"recall":     "Call the `recall` tool",
			"audit":      "Call the `audit` tool",
			"checkpoint": "call `workflow_checkpoint_list`",
			"whats-next": "Write a handoff for someone",
		} {
			words := "words for " + skill + "."
			if skill == "audit" { // With no flag before them, the words are taken for a request to the user's own skill.
				words = "--quick " + words
			}
			testbed.Has(t, term.say(sigil+skill+" "+words).first().String(), instruction, words)
		}
		// A skill's instructions are not the user's rules, and looking after ckpt is not the goal.
		brief := c.Ckpt("show", "--budget", "4000")
		testbed.Lacks(t, brief, "MCP server", "the shell", "Confirm in one line", "words for")
		testbed.Has(t, section(brief, "Goal"), "rounding of refunds")
		testbed.Has(t, section(brief, "Conversation"), nextStep)
	})
}

// The variable is set, so that a client which expands it in its settings would lose the path.
func TestClientsRunHooksFromAnAwkwardPath(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		dir := c.homePath("My Tools/it's $x #1?")
		c.Copy(testbed.Bin, dir)
		user := c.With("CKPT_HOME=" + filepath.Join(dir, "store"))
		testbed.Has(t, user.Exec("", filepath.Join(dir, "ckpt"), "install").Stdout, "hooks")
		if c.name == "codex" {
			c.trustHooks()
		}
		c.with("x=set").headless(task, c.workSteps()...)
		testbed.Has(t, user.Ckpt("show"), rule)

		if err := os.Remove(filepath.Join(dir, "ckpt-hook")); err != nil {
			t.Fatal(err)
		}
		testbed.Has(t, c.headless(goOn, step{run: "echo $((6*7))x"}).last().String(), "42x")
	})
}

func TestProjectScopeWorks(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.Ckpt("install", "--scope", "project")
		if c.name == "codex" {
			c.trustHooks()
		}
		c.headless(task, c.workSteps()...)
		testbed.Has(t, c.Ckpt("show"), rule)
		testbed.Has(t, c.Ckpt("doctor"), "project")
	})
}

func TestDoctorAgreesWithCodexAboutApproval(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		wantUnapproved := func() {
			t.Helper()
			if got := c.Try("doctor"); got.Code == 0 || !strings.Contains(got.Stdout, "not approved") {
				t.Errorf("%+v", got)
			}
		}
		testbed.Has(t, c.Ckpt("install"), "Hooks need review")
		wantUnapproved()
		c.trustHooks()
		c.Ckpt("install")
		c.Ckpt("doctor")

		dir := c.homePath("moved & <renamed> 工具")
		c.Copy(testbed.Bin, dir)
		c.Exec("", filepath.Join(dir, "ckpt"), "install")
		wantUnapproved()
		c.trustHooks()
		c.Ckpt("doctor")
	}, "codex")
}

func TestUninstallKeepsCodexApprovalOfLaterHooks(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.Ckpt("install")
		file, mark := c.homePath(".codex/hooks.json"), c.homePath("ran")
		// The first list to close is SessionStart's.
		later := encode(object{"hooks": []object{{"type": "command", "command": "touch '" + mark + "'"}}})
		c.Write(file, strings.Replace(c.Read(file), "\n    ]", ","+later+"\n    ]", 1))
		c.trustHooks()
		c.Ckpt("uninstall")
		testbed.Lacks(t, c.Read(file), "ckpt-hook")
		c.headless(goOn)
		if _, err := os.Stat(mark); err != nil {
			t.Errorf("the other hook no longer runs: %v", err)
		}
	}, "codex")
}

// A file that was unreadable before the install stays so, and doctor has to know which those are.
func TestDoctorAgreesWithTheClientsAboutTheirFiles(t *testing.T) {
	for name, opening := range map[string]string{"comment": "// mine\n", "byte order mark": "\uFEFF"} {
		t.Run(name, func(t *testing.T) {
			forEachClient(t, func(t *testing.T, c *client) {
				c.Ckpt("install")
				file := c.homePath("." + c.name + "/settings.json")
				if c.name == "codex" {
					file = c.homePath(".codex/hooks.json")
					c.trustHooks()
				}
				c.Write(file, opening+c.Read(file))
				c.model.play(nil)
				// A client may refuse to start.
				c.Exec("", c.program[0], slices.Concat(c.program[1:], c.headlessArgs, []string{task})...)
				saved := strings.Contains(c.Ckpt("list", "--json"), c.name)
				if doctor := c.Try("doctor"); saved != (doctor.Code == 0) {
					t.Errorf("saved: %v, but doctor says:\n%s", saved, doctor.Stdout)
				}
			})
		})
	}
}

// movedConfig returns the client with its config folder somewhere else, named by its own variable.
func (c *client) movedConfig() *client {
	c.t.Helper()
	dir := c.homePath("my config")
	from, to, variable := c.homePath("."+c.name), dir, "CODEX_HOME"
	switch c.name {
	case "claude":
		c.Copy(c.homePath(".claude.json"), filepath.Join(from, ".claude.json"))
		variable = "CLAUDE_CONFIG_DIR"
	case "gemini":
		to, variable = filepath.Join(dir, ".gemini"), "GEMINI_CLI_HOME"
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.Rename(from, to)); err != nil {
		c.t.Fatal(err)
	}
	return c.with(variable + "=" + dir)
}

// Codex passes none of these variables on to an MCP server.
func TestMovedConfigAndDataFoldersWork(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c = c.movedConfig().with("XDG_DATA_HOME=" + c.homePath("my data"))
		c.install().headless(task, step{call: "remember", args: object{"text": "Refunds round half to even."}})
		testbed.Has(t, c.Ckpt("show"), rule)
		testbed.Has(t, c.Ckpt("recall", "refunds", "--json"), "Refunds round half to even.")
	})
}
