//go:build linux

package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func sourceFile(i int) string { return fmt.Sprintf("pkg%d/part%d/file%d.go", i/1000, i/25, i) }

// packedProject commits files of about 1 KB, 25 to a folder.
func packedProject(h *testbed.Home, files int) {
	var script strings.Builder
	script.WriteString("commit refs/heads/main\ncommitter a <a@example.com> 0 +0000\ndata 0\n")
	for i := range files {
		var content strings.Builder
		for line := range 30 {
			fmt.Fprintf(&content, "\tvalue%d := compute(%d, input)\n", line, (i*31+line)*7919%1_000_003)
		}
		fmt.Fprintf(&script, "M 644 inline %s\ndata %d\n%s", sourceFile(i), content.Len(), content.String())
	}
	h.Exec(script.String(), "git", "fast-import", "--quiet")
	h.Git("reset", "--quiet", "--hard")
	time.Sleep(time.Second) // git reads again every file that is as young as the index
	h.Git("status")
}

// BenchmarkCode times the hook before a risky command, and the undo of that, against git status. Each
// time, 20 files are edited and 5 are new.
func BenchmarkCode(b *testing.B) {
	eachSize(b, "files", "500,50000", func(b *testing.B, files int) {
		project := testbed.NewHome(b)
		packedProject(project, files)
		status := job{home: project, args: []string{"git", "--no-optional-locks", "status", "--porcelain"}}
		edit := func() {
			for i := range 25 {
				project.Write(sourceFile(i*files/20), time.Now().String())
			}
		}
		// Each has a store of its own, and a watcher that seems to run, so that the hook leaves it its share.
		fresh := func(b *testing.B, encrypted bool) *testbed.Session {
			h := project.With("CKPT_HOME="+b.TempDir(), fmt.Sprint("CKPT_ENCRYPTION_ENABLED=", encrypted), "CKPT_ENCRYPTION_KEY_FILE="+keyFile(project))
			h.T = b
			check(os.MkdirAll(h.Paths().Run(), 0o700))
			release := expect.Must(watchlock.Claim(h.Paths().Run()))
			b.Cleanup(func() { check(release()) })
			s := h.Session("claude")
			s.Turn("Add a rate limit.", "Done.")
			return s
		}
		const destroy, makesWhole = "git reset --hard && git clean -fd", "git gc --prune=now"
		for name, command := range map[string]string{"first": destroy, "first,whole": makesWhole} {
			b.Run(name, func(b *testing.B) {
				var s *testbed.Session
				measure(b, status, "x-status", "", func() job {
					edit()
					s = fresh(b, false)
					return hook(s, s.OnCommand(command))
				})
				var bytes int64
				for _, pack := range expect.Must(filepath.Glob(filepath.Join(s.Home.Paths().Store, "*.store", "objects", "*"))) {
					bytes += expect.Must(os.Stat(pack)).Size()
				}
				b.ReportMetric(float64(bytes)/(1<<20), "store-MB")
			})
		}
		for _, setting := range []string{"plain", "encrypted", "undo", "text=auto"} {
			b.Run(setting, func(b *testing.B) {
				if setting == "text=auto" {
					project.Write(".gitattributes", "* text=auto\n")
				}
				s := fresh(b, setting == "encrypted")
				s.Hook(s.OnCommand(makesWhole))
				measure(b, status, "x-status", "ckpt ", func() job {
					if edit(); setting != "undo" {
						return hook(s, s.OnCommand(destroy))
					}
					s.Hook(s.OnCommand(destroy))
					project.Exec("", "sh", "-c", destroy+" && sleep 1 && git status")
					return ckpt(s.Home, "undo", "--yes")
				})
			})
		}
	})
}
