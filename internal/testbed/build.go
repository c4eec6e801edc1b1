// Package testbed runs ckpt's real binaries in a scratch home with a cleared environment.
package testbed

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// coverVariable names a folder in which the binaries record their coverage.
const coverVariable = "TESTBED_COVERDIR"

// Bin is the folder that holds the binaries once Main has built them.
var Bin string

// Main builds the binaries, runs the tests and exits. TESTBED_BUILDFLAGS adds flags such as -race.
// TESTBED_BIN names a folder of binaries to use instead, for a system that has no Go.
func Main(m *testing.M) {
	if Bin = os.Getenv("TESTBED_BIN"); Bin != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "ckpt-bin-")
	if err == nil {
		err = build(dir)
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, "build the binaries:", err)
	} else {
		Bin = dir
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// Root returns the root of the source tree.
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

func build(dir string) error {
	args := []string{"build", "-ldflags=-s -w", "-o", dir + string(filepath.Separator)}
	if os.Getenv(coverVariable) != "" {
		args = append(args, "-cover", "-covermode=atomic", "-coverpkg=ckpt/...")
	}
	args = append(append(args, strings.Fields(os.Getenv("TESTBED_BUILDFLAGS"))...), "./cmd/...")
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = Root(), os.Stderr
	if !slices.Contains(args, "-race") {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	return cmd.Run()
}

// touchSources looks at every source file, which is how go test learns that a cached result
// depends on the binaries' code.
func touchSources() {
	_ = filepath.WalkDir(Root(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" || entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}

// Binary returns the path of one of the built programs.
func Binary(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(Bin, name)
}
