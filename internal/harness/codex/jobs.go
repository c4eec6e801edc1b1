package codex

import (
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
)

// maxRunning bounds the commands, and the subagents, that wait to be seen ending. Many commands are
// never looked at again, and every hook reads and writes those that wait.
const maxRunning = 12

// leaveRunning waits for a command that a later look may find ended.
func (d *decoder) leaveRunning(c call) {
	d.endProcess(c.Process)
	running := slices.DeleteFunc(slices.Clone(d.Calls), func(c call) bool { return c.Process == 0 })
	if len(running) >= maxRunning {
		d.endProcess(running[0].Process)
	}
	d.Calls = record.Await(d.Calls, c)
	if len(c.Commands) == 1 {
		d.emit(session.Event{Kind: session.JobStart, Job: strconv.Itoa(c.Process), Subject: c.Commands[0].Line})
	}
}

// giveUpOnRunning is called when a turn ends. The client records no end for a command that nobody looks
// at again, so one that ends by itself, as a check does and a server does not, is taken to last one more turn at most.
func (d *decoder) giveUpOnRunning() {
	mayServe := func(step shellrun.Step) bool { return step.Kind == shellrun.Other }
	var over []int
	for i, c := range d.Calls {
		if c.Process == 0 || len(c.Commands) != 1 {
			continue
		}
		if d.Calls[i].Outlived = true; c.Outlived && !slices.ContainsFunc(shellrun.Parse(c.Commands[0].Line).Steps, mayServe) {
			over = append(over, c.Process)
		}
	}
	for _, process := range over {
		d.endProcess(process)
	}
}

// stillRunning notes a command that has returned before its typed record, which comes when it ends.
func (d *decoder) stillRunning(c call, parts []string) {
	if len(c.Commands) != 1 || len(parts) == 0 {
		return
	}
	if r := readResult(parts[len(parts)-1]); r.process != 0 && r.outcome == session.Unreported {
		c.Process, c.Script = r.process, false
		d.leaveRunning(c)
	}
}

// endProcess stops waiting for a command, and returns its call.
func (d *decoder) endProcess(process int) (call, bool) {
	c, known := record.Take(&d.Calls, func(c call) bool { return c.Process == process && process != 0 })
	if known && len(c.Commands) == 1 {
		d.emit(session.Event{Kind: session.JobEnd, Job: strconv.Itoa(process)})
	}
	return c, known
}

// polled finishes a command that was left running, once a later look finds that it has ended.
func (d *decoder) polled(process int, output string) {
	r := readResult(output)
	if r.outcome == session.Unreported && !strings.HasPrefix(output, "write_stdin failed: Unknown process") {
		return
	}
	if c, known := d.endProcess(process); known && !d.Itemised && r.outcome != session.Unreported {
		d.finish(c, r)
	}
}

// taskTitle returns the first line of what a subagent is asked.
func taskTitle(task string) string {
	title, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	return strings.Clone(title)
}

// startAgent notes a subagent, by its thread's id or by its path. Several records may tell of one.
func (d *decoder) startAgent(id, task string) {
	if id == "" || slices.Contains(d.Agents, id) {
		return
	}
	if len(d.Agents) == maxRunning {
		d.endAgent(d.Agents[0])
	}
	d.Agents = append(d.Agents, strings.Clone(id))
	d.emit(session.Event{Kind: session.JobStart, Job: id, Subject: taskTitle(task), Delegated: true})
}

// endAgent takes a path in full or relative to its parent's.
func (d *decoder) endAgent(id string) {
	if id, known := record.Take(&d.Agents, func(known string) bool { return known == id || strings.HasSuffix(known, "/"+id) }); known {
		d.emit(session.Event{Kind: session.JobEnd, Job: id})
	}
}

// agentActivity decodes the record that releases with named subagents write when one starts or stops.
func (d *decoder) agentActivity(activity record.Value) {
	thread, path := activity.Member("agent_thread_id").Text(), activity.Member("agent_path").Text()
	d.Spawn(thread)
	switch activity.Member("kind").Text() {
	case "started":
		// It comes while the call that has the task is waiting for its output, or after that has started the job.
		id := record.Hash(activity.Member("id").Text() + activity.Member("event_id").Text())
		if c, known := record.Take(&d.Calls, func(c call) bool { return c.ID == id }); known {
			d.startAgent(path, c.Task)
		} else {
			d.startAgent(path, path)
		}
	case "", "interacted":
	default:
		d.endAgent(path)
		d.endAgent(thread)
	}
}

// agentStatuses ends the subagents that an object of statuses, by id, shows to have stopped.
func (d *decoder) agentStatuses(statuses record.Value) {
	for id, status := range statuses.Members() {
		d.agentStatus(id, status)
	}
}

func (d *decoder) agentStatus(id string, status record.Value) {
	if word := status.Text(); status.Present() && word != "running" && word != "pending_init" {
		d.endAgent(id)
	}
}

// agentNotification reads the message by which the client tells the agent that a subagent has stopped.
func (d *decoder) agentNotification(message record.Value) {
	if len(d.Agents) == 0 {
		return
	}
	text := message.Member("content").Texts()
	if message.Member("role").Text() != "user" {
		text = mailContent(text).Text()
	}
	notice := record.Value(record.Inner(text, "subagent_notification"))
	d.agentStatus(notice.Member("agent_path").Text()+notice.Member("agent_id").Text(), notice.Member("status"))
}
