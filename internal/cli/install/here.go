package install

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"ckpt/config"
	"ckpt/internal/harness"
)

// Here describes the installation that this program is part of, for the user's own settings.
func Here(paths config.Paths, getenv harness.Getenv) (Options, error) {
	home := getenv("HOME")
	if runtime.GOOS == "windows" {
		home = cmp.Or(getenv("USERPROFILE"), home)
	}
	if !filepath.IsAbs(home) {
		return Options{}, errors.New("the user's home folder is not known; set HOME")
	}
	bin, err := programFolder()
	return Options{Place: harness.Place{Home: home, Getenv: getenv}, Bin: bin, Paths: paths, GOOS: runtime.GOOS}, err
}

// programFolder prefers the folder that ckpt was called in to the one that a link leads to:
// a package manager's links outlast an upgrade, and its versioned folders do not.
func programFolder() (string, error) {
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		if dir, err := filepath.Abs(filepath.Dir(called)); err == nil && hasPrograms(dir) {
			return dir, nil
		}
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Dir(self), err
}
