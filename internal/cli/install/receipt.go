package install

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/textfile"
)

// receiptName is the file in the store's folder that remembers what an uninstall cannot see.
const receiptName = "install.json"

// receipt holds no content of the user's settings. Without it an uninstall still removes all of
// ckpt's entries, but also the containers that it empties, and it leaves empty folders.
type receipt struct {
	// Files are those that hold something of ckpt's, each with its jsondoc.Doc.Vacancies.
	Files map[string]map[string]string `json:"files"`
	// Folders are those that had to be made.
	Folders []string `json:"folders"`
	// Permits holds, by file, the entries that were added to its list of allowed tools.
	Permits map[string][]string `json:"permits,omitempty"`
	// lost says that there was no receipt to read.
	lost bool
}

func readReceipt(store string) receipt {
	r := receipt{Permits: map[string][]string{}}
	text, err := textfile.Read(filepath.Join(store, receiptName))
	if err != nil || json.Unmarshal([]byte(text), &r) != nil || r.Files == nil || r.Permits == nil {
		return receipt{Files: map[string]map[string]string{}, Permits: map[string][]string{}, lost: true}
	}
	return r
}

func (r *receipt) vacanciesOf(path string) map[string]string {
	if r.Files[path] == nil {
		r.Files[path] = map[string]string{}
	}
	return r.Files[path]
}

// note records the state that a plan leaves a file in.
func (r *receipt) note(f *file, removing bool) {
	if removing || f.after == nil {
		delete(r.Files, f.path)
		delete(r.Permits, f.path)
		return
	}
	r.vacanciesOf(f.path)
	r.noteFolders(f.path)
}

func (r *receipt) noteFolders(path string) {
	for dir := filepath.Dir(path); !disk.Exists(dir) && !slices.Contains(r.Folders, dir); dir = filepath.Dir(dir) {
		r.Folders = append(r.Folders, dir)
	}
}

// encode returns the receipt as it should stand at path, which is nil once nothing is installed.
func (r *receipt) encode(path string) ([]byte, error) {
	if len(r.Files) == 0 {
		return nil, nil
	}
	r.noteFolders(path)
	files := append(slices.Collect(maps.Keys(r.Files)), path)
	inUse := slices.DeleteFunc(slices.Clone(r.Folders), func(dir string) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, dir+string(filepath.Separator)) })
	})
	return json.MarshalIndent(receipt{Files: r.Files, Folders: inUse, Permits: r.Permits}, "", "  ")
}
