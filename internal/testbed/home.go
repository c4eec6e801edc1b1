package testbed

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

var sourcesTouched sync.Once

// Home is a scratch user with one git repository. Its watcher does not start unless a test asks.
type Home struct {
	T testing.TB
	// Dir is $HOME, Store is $CKPT_HOME, and Project is the folder that commands run in.
	Dir, Store, Project string
	// Env is the whole environment. Of two entries with one name, the later wins.
	Env []string
}

// NewHome makes a Home that is removed when the test ends.
func NewHome(t testing.TB) *Home {
	t.Helper()
	sourcesTouched.Do(touchSources)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{T: t, Dir: dir, Store: filepath.Join(dir, "store"), Project: filepath.Join(dir, "project")}
	h.Env = []string{
		"HOME=" + dir, "CKPT_HOME=" + h.Store, "PATH=" + toolPath(t), "CKPT_WATCH_AUTOSTART=false",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"CLAUDE_CODE_MANAGED_SETTINGS_PATH=" + filepath.Join(dir, "managed"), "GEMINI_CLI_SYSTEM_SETTINGS_PATH=" + filepath.Join(dir, "managed", "gemini.json"),
	}
	if runtime.GOOS == "windows" {
		h.Env = append(h.Env, "USERPROFILE="+dir, "TEMP="+os.TempDir(), "ComSpec="+os.Getenv("ComSpec"),
			"LOCALAPPDATA="+filepath.Join(dir, "AppData", "Local"), "APPDATA="+filepath.Join(dir, "AppData", "Roaming"))
	}
	if race := os.Getenv("GORACE"); race != "" {
		h.Env = append(h.Env, "GORACE="+race)
	}
	if cover := os.Getenv(coverVariable); cover != "" {
		h.Env = append(h.Env, "GOCOVERDIR="+cover)
	}
	if err := os.Mkdir(h.Project, 0o755); err != nil {
		t.Fatal(err)
	}
	h.Git("init", "--quiet", "--initial-branch=main")
	return h
}

// toolPath reaches git and the system's tools, but no coding client installed beside them elsewhere.
func toolPath(t testing.TB) string {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join([]string{filepath.Dir(git), "/usr/bin", "/bin"}, string(filepath.ListSeparator))
}

// With returns the same home with more environment variables.
func (h *Home) With(env ...string) *Home {
	other := *h
	other.Env = slices.Concat(h.Env, env)
	return &other
}

// In returns the same home with another folder to run in.
func (h *Home) In(dir string) *Home {
	other := *h
	other.Project = dir
	return &other
}

// Command prepares any program to run in the project.
func (h *Home) Command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = h.Project, h.Env
	return cmd
}

// Result is what a finished program left.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Exec runs any program to its end, whatever its exit status.
func (h *Home) Exec(stdin, path string, args ...string) Result {
	h.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := h.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		h.T.Errorf("run %s: %v", path, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Try runs ckpt, which may fail.
func (h *Home) Try(args ...string) Result {
	h.T.Helper()
	return h.Exec("", Binary("ckpt"), args...)
}

// Ckpt runs ckpt, which must succeed, and returns its output.
func (h *Home) Ckpt(args ...string) string {
	h.T.Helper()
	return h.must(Binary("ckpt"), args)
}

// Git runs git, which must succeed, and returns its trimmed output.
func (h *Home) Git(args ...string) string {
	h.T.Helper()
	return strings.TrimSpace(h.must("git", args))
}

func (h *Home) must(path string, args []string) string {
	h.T.Helper()
	result := h.Exec("", path, args...)
	if result.Code != 0 {
		h.T.Fatalf("%s %q: exit %d\n%s%s", filepath.Base(path), args, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Path resolves a name against the project.
func (h *Home) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.Project, name)
}

// Write saves a file, with its folders, and returns its path.
func (h *Home) Write(name, content string) string {
	h.T.Helper()
	path := h.Path(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		h.T.Fatal(err)
	}
	return path
}

// Read returns a file's content.
func (h *Home) Read(name string) string {
	h.T.Helper()
	data, err := os.ReadFile(h.Path(name))
	if err != nil {
		h.T.Fatal(err)
	}
	return string(data)
}

// Configure writes the user's config file.
func (h *Home) Configure(yaml string) {
	h.T.Helper()
	h.Write(filepath.Join(h.Store, "config.yaml"), yaml)
}
