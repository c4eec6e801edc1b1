package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/term"

	"ckpt/internal/cli/view"
	"ckpt/internal/sys/plainjson"
	"ckpt/internal/sys/printable"
	"ckpt/internal/sys/wording"
)

// write sends text as it is: a view, which has cleaned the stored text in it, or a file's content.
// Run reports the first failure.
func (a *App) write(text string) {
	if a.writeErr == nil {
		_, a.writeErr = io.WriteString(a.Stdout, text)
	}
}

// printf writes text that may hold stored or typed words, with no control sequence left in it.
func (a *App) printf(format string, args ...any) {
	a.write(printable.Text(fmt.Sprintf(format, args...)))
}

func (a *App) printTable(rows [][]string) { a.write(a.terminal().Table(rows)) }

func (a *App) printJSON(value any) error {
	text, err := plainjson.Encode(value, "", "  ")
	if err == nil {
		a.write(text + "\n")
	}
	return err
}

// answer prints a command's result: the value with --json, and else whatever describe prints.
func (a *App) answer(value any, describe func()) error {
	if a.asJSON {
		return a.printJSON(value)
	}
	describe()
	return nil
}

// verdict is answer for a command whose exit status says yes or no.
func (a *App) verdict(yes bool, value any, describe func()) error {
	if err := a.answer(value, describe); err != nil || yes {
		return err
	}
	return errNo
}

// listOf makes an empty list print as [] and not as null.
func listOf[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// terminal describes where output goes. A pipe gets neither colour nor cut lines.
func (a *App) terminal() view.Terminal {
	width := terminalWidth(a.Stdout)
	if columns, err := strconv.Atoi(a.Env.Get("COLUMNS")); err == nil && columns > 0 && width > 0 {
		width = columns
	}
	return view.Terminal{Width: width, Color: width > 0 && a.Env.Get("NO_COLOR") == "" && a.Env.Get("TERM") != "dumb", Now: a.Now()}
}

// terminalWidth returns the columns of the terminal that stream is, or 0 for a pipe or a file.
func terminalWidth(stream io.Writer) int {
	file, ok := stream.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

func (a *App) age(at time.Time) string { return wording.Age(a.Now().Sub(at)) }
