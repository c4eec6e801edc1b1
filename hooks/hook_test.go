package hooks_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"ckpt/config"
	"ckpt/hooks"
	"ckpt/internal/sys/errlog"
)

type faultyInput struct{}

func (faultyInput) Read([]byte) (int, error) { panic("a fault in the input") }

func TestAPanicIsOnlyLogged(t *testing.T) {
	home := t.TempDir()
	hooks.Run([]string{"--agent", "claude", "--home", home}, nil, faultyInput{}, io.Discard, func() {})
	logged := errlog.Since(config.Paths{Store: home}.Logs(), time.Time{})
	if len(logged) != 1 || !strings.Contains(logged[0].Message, "a fault in the input") {
		t.Errorf("logged %+v", logged)
	}
}
