package errlog

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestLoggingLeavesNoGoroutineAndBoundedFiles(t *testing.T) {
	dir, before := t.TempDir(), runtime.NumGoroutine()
	for range 1500 {
		Append(dir, Entry{At: time.Now(), Log: Watcher, Message: strings.Repeat("x", maxMessage)})
	}
	Append(dir, Entry{At: time.Now(), Log: Watcher, Message: "the\nlast"})
	if more := runtime.NumGoroutine() - before; more > 2 {
		t.Errorf("%d more goroutines", more)
	}
	logs, _ := filepath.Glob(filepath.Join(dir, "*.log"))
	for _, log := range logs {
		if info, err := os.Stat(log); err != nil || len(logs) != 2 || info.Size() > maxLog+2*maxMessage {
			t.Errorf("%s of %q: %v, %v", log, logs, info, err)
		}
	}
	if entries := Since(dir, time.Time{}); entries[len(entries)-1].Message != "the; last" {
		t.Errorf("the last entry is %+v", entries[len(entries)-1])
	}
}
