package install

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"

	"ckpt/internal/sys/textfile"
)

// seal adds a comment as the second line of a file that is all ckpt's. Its checksum of the other lines
// tells ckpt's untouched file, of any version, from one that the user wrote or edited.
func seal(name, text string) string {
	comment := fmt.Sprintf("Written by ckpt install (%08x). If you edit this file, ckpt leaves it alone.", crc32.ChecksumIEEE([]byte(text)))
	mark := "# " // YAML and TOML
	if filepath.Ext(name) == ".js" {
		mark = "// "
	}
	first, rest, _ := strings.Cut(text, "\n")
	return first + "\n" + mark + comment + "\n" + rest
}

func sealed(file string) bool {
	text, err := textfile.Read(file)
	lines := strings.SplitN(text, "\n", 3)
	return err == nil && len(lines) == 3 && text == seal(file, lines[0]+"\n"+lines[2])
}
