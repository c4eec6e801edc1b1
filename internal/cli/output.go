package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"ckpt/internal/redact"
	"ckpt/internal/view"
	"ckpt/internal/wording"
)

const columnGap = "  "

// printf writes text that may hold stored or typed words, with no control sequence left in it.
func (a *App) printf(format string, args ...any) {
	fmt.Fprint(a.Stdout, redact.Printable(fmt.Sprintf(format, args...)))
}

func (a *App) printJSON(value any) error {
	encoder := json.NewEncoder(a.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// listOf makes an empty list print as [] and not as null.
func listOf[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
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

// width returns the columns that output must fit, or 0 if it goes to no terminal.
func (a *App) width() int {
	width := terminalWidth(a.Stdout)
	if columns, err := strconv.Atoi(a.Env.Get("COLUMNS")); err == nil && columns > 0 && width > 0 {
		return columns
	}
	return width
}

// printTable aligns rows in columns. On a terminal each row is cut to one line; in a pipe nothing is cut.
func (a *App) printTable(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if row[i] = strings.Join(strings.Fields(redact.Printable(cell)), " "); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	var table strings.Builder
	limit := a.width()
	for _, row := range rows {
		for i := range len(row) - 1 {
			row[i] = runewidth.FillRight(row[i], widths[i])
		}
		line := strings.TrimRight(strings.Join(row, columnGap), " ")
		if limit > 0 {
			line = runewidth.Truncate(line, limit, "…")
		}
		table.WriteString(line + "\n")
	}
	fmt.Fprint(a.Stdout, table.String())
}

func (a *App) age(at time.Time) string { return wording.Age(a.Now().Sub(at)) }

// terminal describes where output goes. A pipe gets neither colour nor cut lines.
func (a *App) terminal() view.Terminal {
	width := a.width()
	return view.Terminal{Width: width, Color: width > 0 && a.Env.Get("NO_COLOR") == "" && a.Env.Get("TERM") != "dumb", Now: a.Now()}
}

// draw writes a view, which has cleaned the stored text in it and may hold colours of its own.
func (a *App) draw(text string) error {
	_, err := a.Stdout.Write([]byte(text))
	return err
}
