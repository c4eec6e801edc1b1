package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 16

// resolve follows every link in a path, also one whose target does not exist yet.
func resolve(path string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	dir, err := resolve(filepath.Dir(path), links)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	link, _ := os.Readlink(path)
	switch {
	case link == "":
		return path, nil
	case links == 0:
		return "", fmt.Errorf("%s is a link that leads in a circle", path)
	case filepath.IsAbs(link):
		return resolve(link, links-1)
	}
	return resolve(filepath.Join(dir, link), links-1)
}
