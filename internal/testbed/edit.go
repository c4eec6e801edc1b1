package testbed

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"ckpt/internal/testbed/expect"
)

// EditAtRandom makes some changes to the project. It uses few names, so that files, folders and links
// keep taking each other's place.
func (h *Home) EditAtRandom(random *rand.Rand, changes int) {
	for range changes {
		path := h.Project
		for range 1 + random.IntN(3) {
			if info, err := os.Lstat(path); err == nil && !info.IsDir() {
				expect.OK(h.T, os.Remove(path))
			}
			path = filepath.Join(path, string(rune('a'+random.IntN(3))))
		}
		expect.OK(h.T, os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755))
		content := fmt.Appendf(nil, "%d\r\n\x00", random.IntN(1000))
		switch kind := random.IntN(6); kind {
		case 0:
		case 1:
			expect.OK(h.T, os.Symlink("b", path))
		default:
			expect.OK(h.T, os.WriteFile(path, content, []os.FileMode{0o644, 0o644, 0o755, 0o600}[kind-2]))
		}
	}
}
