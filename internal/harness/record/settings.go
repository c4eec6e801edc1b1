package record

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"ckpt/internal/sys/textfile"
)

// Settings is one of a client's JSON files of settings.
type Settings struct {
	Path string
	// Loose says that it has a comment or a trailing comma, for which some clients refuse it.
	Loose bool
	gjson.Result
}

// ReadSettings returns, in order, those of the files that can be read and hold word.
// They may have comments.
func ReadSettings(word string, paths ...string) []Settings {
	var all []Settings
	for _, path := range paths {
		text, _ := textfile.Read(path)
		if !strings.Contains(text, word) {
			continue
		}
		loose := !gjson.Valid(text)
		if loose {
			plain, err := hujson.Standardize([]byte(text))
			if err != nil {
				continue
			}
			text = string(plain)
		}
		all = append(all, Settings{path, loose, gjson.Parse(text)})
	}
	return all
}

// Strongest returns a key's value in the last of the files that has it, and that file's path.
func Strongest(files []Settings, key string) (gjson.Result, string) {
	for _, file := range slices.Backward(files) {
		if value := file.Get(key); value.Exists() {
			return value, file.Path
		}
	}
	return gjson.Result{}, ""
}
