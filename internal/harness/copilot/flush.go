package copilot

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"ckpt/internal/harness/record"
)

// awaitCall waits until a running client has written its record of the hook call with this timestamp, and so all
// that came before. It writes in batches, 100 ms late. Its payloads do not repeat the closing message, and
// after a headless turn no later hook would read that.
func awaitCall(transcript string, timestamp record.Value) {
	const longest, pause = 500 * time.Millisecond, 10 * time.Millisecond
	if holder(filepath.Dir(transcript)) == 0 {
		return
	}
	mark := []byte(`"timestamp":` + timestamp)
	for limit := time.Now().Add(longest); !bytes.Contains(endOf(transcript), mark) && time.Now().Before(limit); {
		time.Sleep(pause)
	}
}

// endOf returns as much of a file's last bytes as can be read.
func endOf(path string) []byte {
	const most = 32 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(info.Size(), most))
	n, _ := file.ReadAt(end, info.Size()-int64(len(end)))
	return end[:n]
}
