package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ckpt/internal/sys/textfile"
)

const (
	// maxFileSize bounds a config file, which every hook parses.
	maxFileSize = 256 << 10
	// maxNames bounds the search of a folder for a misnamed file.
	maxNames = 200
)

// look reports whether a folder has the settings file of this name, and lists the files that may be meant as it.
func look(folder, name string) (present bool, misnamed []string) {
	var names []string
	dir, err := os.Open(folder)
	if err == nil {
		names, _ = dir.Readdirnames(maxNames)
		_ = dir.Close()
	}
	if err != nil || len(names) == maxNames {
		names = append(names, name, strings.TrimSuffix(name, "yaml")+"yml")
	}
	names = slices.DeleteFunc(names, func(other string) bool { return !resembles(other, name) })
	if len(names) == 0 {
		return false, nil
	}
	proper, err := os.Lstat(filepath.Join(folder, name))
	for _, other := range slices.Compact(slices.Sorted(slices.Values(names))) {
		path := filepath.Join(folder, other)
		// Where letter case does not count, the two are one file.
		if info, err := os.Lstat(path); err != nil || info.IsDir() || proper != nil && os.SameFile(info, proper) {
			continue
		}
		// Other programs keep a ckpt.yaml too.
		if text, _ := readSmall(path); other[0] == '.' || strings.Contains(strings.ToLower(text), "redact") || startsALine(text, disableKey) || startsALine(text, "encryption") {
			misnamed = append(misnamed, other)
		}
	}
	return err == nil, misnamed
}

// resembles allows for another letter case or extension, a missing dot, and the .txt that Notepad adds.
func resembles(other, name string) bool {
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	other = strings.TrimPrefix(other, ".")
	if len(other) < len(stem) || !strings.EqualFold(other[:len(stem)], stem) {
		return false
	}
	extension := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(other[len(stem):])), ".txt")
	return slices.Contains([]string{".yaml", ".yml", ".yaml.yaml", ".json", ".toml", "rc"}, extension)
}

func startsALine(text, word string) bool {
	return strings.Contains("\n"+strings.ToLower(text), "\n"+word)
}

func readSmall(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case info.Size() > maxFileSize:
		return "", fmt.Errorf("is larger than the limit of %d KB", maxFileSize>>10)
	}
	return textfile.Read(path)
}

// hasSecondDocument finds what a YAML reader would pass over without a word.
func hasSecondDocument(text string) bool {
	if !strings.Contains(text, "\n---") && !strings.Contains(text, "\n...") {
		return false
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for first := true; ; first = false {
		var document any
		if err := decoder.Decode(&document); err != nil {
			return !first && !errors.Is(err, io.EOF)
		}
		if !first && document != nil {
			return true
		}
	}
}
