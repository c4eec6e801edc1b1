package process

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// viaInterpreter makes a batch file, which is how npm installs a program, get its arguments as they are.
// Package exec quotes them for programs, and cmd.exe reads that otherwise.
func viaInterpreter(cmd *exec.Cmd) error {
	if kind := strings.ToLower(filepath.Ext(cmd.Path)); kind != ".cmd" && kind != ".bat" {
		return nil
	}
	words := []string{quoteForBatch(cmd.Path)}
	for _, arg := range cmd.Args[1:] {
		if strings.ContainsAny(arg, "\r\n") {
			return errors.New("a batch file cannot take an argument with a line break")
		}
		words = append(words, quoteForBatch(arg))
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`
	return err
}

// quoteForBatch doubles a quote, so that cmd.exe stays inside the word, and the backslashes before one.
// Nothing escapes a percent sign, so an empty expansion follows it and ends the variable's name.
func quoteForBatch(word string) string {
	parts := strings.Split(strings.ReplaceAll(word, "%", "%%cd:~,%"), `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `""`) + `"`
}
