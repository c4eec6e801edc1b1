package wording

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "file"), "0 files"}, {Count(1, "file"), "1 file"},
		{Bytes(1), "1 KB"}, {Bytes(3 << 19), "1.5 MB"}, {Bytes(1 << 30), "1024 MB"},
		{Age(-time.Hour), "just now"}, {Age(119 * time.Minute), "119 min ago"}, {Age(2 * time.Hour), "2 hours ago"}, {Age(48 * time.Hour), "2 days ago"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
