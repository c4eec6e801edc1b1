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
		if !gjson.Valid(text) {
			plain, err := hujson.Standardize([]byte(text))
			if err != nil {
				continue
			}
			text = string(plain)
		}
		all = append(all, Settings{path, gjson.Parse(text)})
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
