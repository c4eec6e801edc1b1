package process

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"
)

const roleVariable = "PROCESS_TEST_ROLE"

// TestMain lets the test binary stand for the programs that the tests start.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	pid := os.Getpid()
	if role == "parent" {
		child := self("child")
		if child.Start() != nil {
			os.Exit(1)
		}
		pid = child.Process.Pid
	}
	fmt.Println(pid)
	time.Sleep(2 * time.Minute)
}

func self(role string, args ...string) *exec.Cmd {
	path, _ := os.Executable()
	cmd := exec.Command(path, args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func waitUntilEnded(t *testing.T, pid int, birth string) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); Alive(pid, birth); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("process %d is still alive", pid)
		}
	}
}

func TestAProcessIsKnownByItsBirth(t *testing.T) {
	words := []string{"--size", "two words", "", `{"a":"é"}`}
	cmd := self("child", words...)
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	_, _ = bufio.NewReader(out).ReadString('\n')
	pid := cmd.Process.Pid
	birth := Birth(pid)
	if birth == "" || !Alive(pid, birth) || Alive(pid, birth+"0") {
		t.Errorf("born %q: alive %v, and under another mark %v", birth, Alive(pid, birth), Alive(pid, birth+"0"))
	}
	if got := Args(pid); runtime.GOOS != "windows" && !slices.Equal(got, cmd.Args) {
		t.Errorf("its arguments are %q", got)
	}
	_ = cmd.Process.Kill()
	waitUntilEnded(t, pid, birth) // Nobody has waited for it yet.
}

func TestRunGroupEndsGrandchildren(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := self("parent")
	out, in := io.Pipe()
	cmd.Stdout = in
	done := make(chan error)
	go func() {
		err := RunGroup(ctx, cmd)
		_ = in.CloseWithError(err)
		done <- err
	}()
	var grandchild int
	_, err := fmt.Fscanln(out, &grandchild)
	birth := Birth(grandchild)
	cancel()
	if ended := <-done; err != nil || birth == "" || !errors.Is(ended, context.Canceled) {
		t.Fatalf("grandchild %d, born %q: %v; the group ended with %v", grandchild, birth, err, ended)
	}
	waitUntilEnded(t, grandchild, birth)
}

func TestParseProcArgs(t *testing.T) {
	block := func(count uint32, text string) []byte {
		return append(binary.NativeEndian.AppendUint32(nil, count), text...)
	}
	for _, c := range []struct {
		block []byte
		want  []string
	}{
		{block(3, "/bin/claude\x00\x00\x00\x00claude\x00\x00two words\x00KEY=secret\x00"), []string{"claude", "", "two words"}},
		{block(1, "/bin/claude\x00claude\x00"), []string{"claude"}},
		{block(2, "/bin/claude\x00claude\x00--cut-sho"), nil},
		{nil, nil},
	} {
		if got := parseProcArgs(c.block); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, want %q", c.block, got, c.want)
		}
	}
}
