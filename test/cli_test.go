package test

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"ckpt/internal/cli"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func allCommands(parent *cobra.Command) []*cobra.Command {
	var commands []*cobra.Command
	for _, command := range parent.Commands() {
		commands = append(append(commands, command), allCommands(command)...)
	}
	return commands
}

func TestEveryCommandExplainsItself(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	for _, command := range allCommands(cli.Root(&cli.App{})) {
		words := strings.Fields(command.CommandPath())[1:]
		testbed.Has(t, h.Ckpt(append(words, "--help")...), "Examples:", "ckpt "+words[0])
		if result := h.Try(append(words, "--no-such-flag")...); result.Code != 2 {
			t.Errorf("%q took an unknown flag: %+v", words, result)
		} else {
			testbed.Has(t, result.Stderr, "--no-such-flag", "--help")
		}
	}
}

func TestBadArgumentsNameTheCause(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	for args, want := range map[string][]string{
		"show cp-1999":                  {"cp-1999", "ckpt list"},
		"show --budget 3":               {"--budget", "at least"},
		"show a b":                      {`"b"`, "--help"},
		"brief":                         {"TRANSCRIPT", "--help"},
		"brief missing.jsonl":           {"missing.jsonl"},
		"brief " + h.Write("a", "hi\n"): {"transcript"},
		"save --thoughts missing.md":    {"missing.md"},
		"save --tokens -5":              {"-5", "whole number"},
		"recall":                        {"recent"},
		"forget":                        {"--line"},
		"lsit":                          {"list", "--help"},
		"completion tcsh":               {"tcsh", "zsh"},
		"list --home=":                  {"--home", "name a folder"},
		"list --routes --session x":     {"routes", "session"},
		"uninstall --agent=":            {"--agent is empty"},
		"diff a":                        {"ckpt diff -- PATH"},
	} {
		result := h.Try(strings.Fields(args)...)
		if result.Code != 2 || result.Stdout != "" {
			t.Errorf("ckpt %s: %+v", args, result)
		}
		testbed.Has(t, result.Stderr, want...)
	}
	if listed := h.Ckpt("list", "--json"); listed != "[]\n" {
		t.Errorf("a failed command saved something: %s", listed)
	}
}

func TestListsSayWhatTheyLeaveOut(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "Ported the client")
	h.Ckpt("task", "add", "Port the server")
	testbed.Has(t, h.Ckpt("list", "--route", "billing"), "No checkpoint matches")
	testbed.Has(t, h.Ckpt("task", "--status", "blocked"), "No task matches")
	testbed.Lacks(t, h.Ckpt("list", "--limit", "1"), "--limit 0")
	h.Ckpt("save", "Ported the server")
	testbed.Has(t, h.Ckpt("list", "--limit", "1"), "Ported the server", "the latest 1;")
	if listed := h.Checkpoints("--limit", "1"); len(listed) != 1 {
		t.Errorf("listed %v", listed)
	}
}

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "Ported the client")
	readOnly := expect.Must(os.Open(h.Write("brief.md", "")))
	defer readOnly.Close()
	for command, want := range map[string]int{"show": 2, "list": 2, "export": 2, "statusline": 0} {
		cmd := h.Command(testbed.Binary("ckpt"), command)
		cmd.Stdout = readOnly
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != want {
			t.Errorf("ckpt %s: %v, want status %d", command, cmd.ProcessState, want)
		}
	}
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--route", "billing", "Ported the client")
	testbed.Has(t, h.Ckpt("__complete", "show", ""), h.Checkpoints()[0].ID, "Ported the client")
	testbed.Has(t, h.Ckpt("__complete", "save", "--route", ""), "billing")
	testbed.Has(t, h.Ckpt("completion", "zsh"), "#compdef ckpt")
}

func TestCodexSandboxIsNamed(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_HOME=/sys/ckpt", "CODEX_THREAD_ID=thread")
	testbed.Has(t, h.Try("remember", "a note").Stderr, "sandbox", "$remember")
}

func TestProjectSettingsAreUntrusted(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write(".ckpt.yaml", "route: docs\nexport:\n  auto: [brief]\nrestore:\n  mode: off\n")
	result := h.Try("save", "Wrote the intro")
	testbed.Has(t, result.Stdout, "route docs")
	testbed.Has(t, result.Stderr, "may not set export.auto", "may not set restore.mode")
	if status := h.Git("status", "--porcelain"); status != "?? .ckpt.yaml" {
		t.Errorf("the work tree changed: %s", status)
	}
	testbed.Has(t, h.Try("config").Stdout, "docs", "inject")
}
