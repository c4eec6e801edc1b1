// Package inprocess opens workspaces in a scratch home, on a clock that the test moves. It serves the tests
// that need time to pass, or two steps to meet, which a test of the binaries cannot arrange.
package inprocess

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// Home is a scratch home with a clock.
type Home struct {
	*testbed.Home
	ahead time.Duration
}

// NewHome makes a Home with the given user settings.
func NewHome(t *testing.T, settings string) *Home {
	t.Helper()
	t.Parallel()
	h := &Home{Home: testbed.NewHome(t)}
	h.Configure(settings)
	return h
}

// Wait moves the clock on.
func (h *Home) Wait(span time.Duration) { h.ahead += span }

// Now is the time on the home's clock.
func (h *Home) Now() time.Time { return time.Now().Add(h.ahead) }

// Open returns a workspace in the project, on a connection of its own. A warning fails the test.
func (h *Home) Open(env ...string) *workspace.Workspace {
	h.T.Helper()
	ws, err := workspace.New(workspace.Options{
		Paths: h.Paths(), Env: h.With(env...).Env, Now: h.Now, LockTimeout: workspace.CommandLockTimeout,
		Report: func(err error) { h.T.Errorf("warning: %v", err) },
	}, h.Project)
	expect.OK(h.T, err)
	h.T.Cleanup(func() { expect.OK(h.T, ws.Close()) })
	return ws
}

// Save makes a checkpoint by hand.
func (h *Home) Save(ws *workspace.Workspace, message string) *checkpoint.Checkpoint {
	h.T.Helper()
	saved, err := engine.SaveNow(ws, engine.Save{Origin: checkpoint.FromUser, Message: message})
	expect.OK(h.T, err)
	return saved
}

// Session is a Claude Code session in the project.
type Session struct {
	*synth.Session
	home *Home
}

// Begin starts a session.
func (h *Home) Begin() Session {
	h.T.Helper()
	s := Session{synth.New("claude", h.Dir, h.Project), h}
	s.Hook(s.OnStart(harness.Startup))
	return s
}

// Hook handles a payload, as from a client that gives no process id.
func (s Session) Hook(payload []byte) (reply harness.Reply) {
	s.home.T.Helper()
	ws, agent := s.home.Open(), expect.Must(agents.Named("claude"))
	signal := expect.Must(agent.Signal(payload, ws.Env.Get))
	expect.OK(s.home.T, engine.Handle(ws, agent, signal, func(sent harness.Reply) error {
		reply = sent
		return nil
	}))
	return reply
}

// Turn adds a whole turn to the transcript, and reports its end.
func (s Session) Turn(prompt, closing string) {
	s.home.T.Helper()
	expect.OK(s.home.T, s.Append(synth.Prompt(prompt), synth.Say(closing), synth.EndTurn()))
	s.Hook(s.OnStop(closing))
}
