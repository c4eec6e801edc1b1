package install_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"ckpt/config"
	"ckpt/internal/cli/install"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

// bed is a scratch user. Its programs only print their arguments.
type bed struct {
	*testbed.Home
	install.Options
	env map[string]string
}

func newBed(t *testing.T, agents ...string) *bed {
	t.Helper()
	t.Parallel()
	home := testbed.NewHome(t)
	b := &bed{Home: home.In(home.Dir), env: map[string]string{"CLAUDE_CODE_MANAGED_SETTINGS_PATH": home.Path("managed")}}
	store := filepath.Join(home.Dir, ".local/share/ckpt")
	b.Options = install.Options{
		Place:  harness.Place{Home: home.Dir, Getenv: func(name string) string { return b.env[name] }},
		Agents: agents, Paths: config.Paths{Store: store, Config: store}, GOOS: runtime.GOOS,
	}
	b.moveBin("bin")
	return b
}

func (b *bed) moveBin(dir string) {
	b.Bin = b.Path(dir)
	for _, name := range []string{"ckpt", "ckpt-hook", "ckpt.exe", "ckpt-hook.exe"} {
		expect.OK(b.T, os.Chmod(b.Write(filepath.Join(dir, name), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700))
	}
}

func (b *bed) apply(plan func(install.Options) (*install.Plan, error)) *install.Plan {
	b.T.Helper()
	p, err := plan(b.Options)
	expect.OK(b.T, err)
	expect.OK(b.T, p.Apply())
	return p
}

func (b *bed) install() *install.Plan { b.T.Helper(); return b.apply(install.Install) }
func (b *bed) uninstall()             { b.T.Helper(); b.apply(install.Uninstall) }

func (b *bed) json(file, path string) gjson.Result {
	b.T.Helper()
	plain, err := hujson.Standardize([]byte(b.Read(file) + "\n"))
	expect.OK(b.T, err)
	return gjson.GetBytes(plain, path)
}

// tree is every name in the home, with its mode and its content or target.
func (b *bed) tree() map[string]string {
	tree := map[string]string{}
	expect.OK(b.T, filepath.Walk(b.Dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(path)
		target, _ := os.Readlink(path)
		tree[path] = info.Mode().String() + target + "\n" + string(content)
		return nil
	}))
	return tree
}

func (b *bed) unchangedSince(before map[string]string) {
	b.T.Helper()
	if diff := cmp.Diff(before, b.tree()); diff != "" {
		b.T.Errorf("the home changed:\n%s", diff)
	}
}

func (b *bed) want(got, want any) {
	b.T.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		b.T.Error(diff)
	}
}
