// Package hooks answers coding agents: one payload in, one reply out.
package hooks

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	ossignal "os/signal"
	"syscall"
	"time"

	"ckpt/config"
	"ckpt/internal/engine"
	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/redact"
	"ckpt/internal/sys/bounded"
	"ckpt/internal/sys/errlog"
)

const (
	// maxPayload is far above the largest tool result that a client passes to a hook.
	maxPayload  = 64 << 20
	payloadWait = 2 * time.Second
)

// deadline is how long the hook may run. Clients allow least at the end of a session or after an
// interrupt, and a snapshot before a risky command needs most.
func deadline(signal harness.Signal) time.Duration {
	switch {
	case signal.Moment == harness.End || signal.Unfinished:
		return 1400 * time.Millisecond
	case signal.Moment == harness.BeforeCommand:
		return 8 * time.Second
	}
	return 4 * time.Second
}

// Run answers one hook payload. It prints only a reply that the agent accepts, and records failures
// in the log. If it has not returned by its deadline it calls quit, from another goroutine.
// Either way the process must then exit with status 0.
func Run(args []string, env config.Environ, stdin io.Reader, stdout io.Writer, quit func()) {
	c := &call{started: time.Now(), env: env, quit: quit}
	flags := flag.NewFlagSet("ckpt-hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	agentName := flags.String("agent", "", "")
	home := flags.String("home", "", "")
	configDir := flags.String("config", "", "")
	flagErr := flags.Parse(args)
	var err error
	if c.paths, err = config.Locate(*home, *configDir, env); err != nil {
		return
	}
	if flagErr != nil {
		c.log(fmt.Errorf("%w; the hook takes --agent NAME, --home DIR and --config DIR", flagErr), nil)
		return
	}
	var agent harness.Agent
	var signal harness.Signal
	read := c.step("read the payload", payloadWait, func() (err error) {
		agent, signal, err = c.read(*agentName, stdin)
		return err
	})
	if read && signal.Permit {
		c.log(write(stdout, agent.Encode(signal, harness.Reply{})), nil)
	} else if read && signal.Moment != harness.Other {
		what := agent.Name() + " " + signal.Event
		c.step(what, deadline(signal), func() error { return c.answer(what, agent, signal, stdout) })
	}
}

type call struct {
	started time.Time
	env     config.Environ
	paths   config.Paths
	quit    func()
}

// step does work, which must end within limit of the hook's start, and reports whether it succeeded.
// The work stays on the calling goroutine: handing it to another would cost a tenth of a short call.
func (c *call) step(what string, limit time.Duration, work func() error) bool {
	timer := time.AfterFunc(limit-time.Since(c.started), func() {
		c.log(fmt.Errorf("%s: gave up after %v", what, limit), nil)
		c.quit()
	})
	defer timer.Stop()
	err := bounded.Recover(work)
	if err != nil {
		c.log(fmt.Errorf("%s: %w", what, err), nil)
	}
	return err == nil
}

// read returns as soon as one JSON value has come, so a client that leaves stdin open loses nothing.
func (c *call) read(agentName string, stdin io.Reader) (harness.Agent, harness.Signal, error) {
	var payload json.RawMessage
	input := bufio.NewReader(io.LimitReader(stdin, maxPayload))
	// PowerShell puts a byte order mark before what it pipes.
	if first, _, _ := input.ReadRune(); first != '\ufeff' {
		_ = input.UnreadRune()
	}
	if err := json.NewDecoder(input).Decode(&payload); err != nil {
		return nil, harness.Signal{}, fmt.Errorf("it is not one JSON value of up to %d MB: %w", maxPayload>>20, err)
	}
	agent, err := agents.Calling(agentName, payload)
	if err != nil {
		return nil, harness.Signal{}, err
	}
	signal, err := agent.Signal(payload, c.env.Get)
	return agent, signal, err
}

func (c *call) answer(what string, agent harness.Agent, signal harness.Signal, stdout io.Writer) error {
	allowed := deadline(signal)
	var ws *workspace.Workspace
	report := func(err error) {
		if err != nil {
			c.log(fmt.Errorf("%s: %w", what, err), ws)
		}
	}
	send := func(reply harness.Reply) error { return write(stdout, agent.Encode(signal, reply)) }
	options := workspace.Options{
		Paths: c.paths, Env: c.env, Now: time.Now, Report: report,
		LockTimeout: allowed / 2, ReadUntil: c.started.Add(min(allowed/3, time.Second)),
	}
	ws, err := workspace.New(options, cmp.Or(signal.Dir, "."))
	if err != nil {
		reply, err := options.PassOver(signal, err)
		return errors.Join(err, send(reply))
	}
	// A fault that hooks can work around is not logged at every command.
	if signal.Moment != harness.BeforeCommand && signal.Moment != harness.BeforeRequest && !ws.Config.Disable {
		report(ws.Problems.Between(config.Ignored, config.Invalid))
	}
	// The store is not closed: all that was committed is in its files, and the exit lets go of them.
	report(engine.Handle(ws, agent, signal, send))
	upkeep.AfterSaves(ws)
	return nil
}

func write(stdout io.Writer, reply []byte) error {
	if len(reply) == 0 {
		return nil
	}
	// A client that has stopped listening must not turn the exit status into a signal's.
	ossignal.Ignore(syscall.SIGPIPE)
	_, err := stdout.Write(reply)
	return err
}

// log records a failure, cleaned with the user's own patterns too once a workspace has read them.
func (c *call) log(err error, ws *workspace.Workspace) {
	if err == nil {
		return
	}
	clean := new(redact.Redactor).Clean
	if ws != nil {
		clean = ws.Clean
	}
	errlog.Append(c.paths.Logs(), errlog.Entry{At: time.Now(), Log: errlog.Hook, Message: clean(err.Error())})
}
