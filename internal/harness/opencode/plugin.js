// ckpt's plugin for OpenCode.
// It tells ckpt-hook what happens, and passes its replies on. OpenCode waits for a plugin without limit
// and fails the turn if one throws, so every call has a time limit and every error is dropped.
import { execFile } from "node:child_process"

const command = []
const unattended = []
const limit = 10_000

const inTime = (promise) => Promise.race([promise, new Promise((resolve) => setTimeout(resolve, limit).unref())])

const call = (payload) => inTime(new Promise((resolve) => {
  const options = { timeout: limit, killSignal: "SIGKILL", windowsHide: true }
  const child = execFile(command[0], command.slice(1), options, (_, output) => resolve(output))
  child.stdin.on("error", () => {}).end(JSON.stringify(payload))
}))

export const Ckpt = async ({ directory, client }) => {
  const sessions = new Map()
  const notices = new Map()
  let compaction
  const of = (id) => sessions.get(id) ?? sessions.set(id, { id, source: "resume" }).get(id)
  const rootOf = (session) => (session.parent ? rootOf(of(session.parent)) : session)

  // tell returns the text for the model, if there is any.
  async function tell(event, session, fields) {
    const root = rootOf(session)
    try {
      const reply = JSON.parse(await call({
        hook_event_name: event, session_id: root.id, agent_id: session.parent && session.id, cwd: directory,
        pid: process.pid, headless: root.headless || process.argv[2] === "run", limit: root.limit, compaction, ...fields,
      }))
      if (reply.systemMessage) client.tui.showToast({ body: { message: reply.systemMessage, variant: "info" } }).catch(() => {})
      return reply.hookSpecificOutput?.additionalContext
    } catch {}
  }

  // leave ends the sessions that the user has turned away from, which OpenCode does not announce.
  async function leave(reason) {
    const left = [...sessions.values()].filter((session) => session.open && !session.parent && !(reason && session.busy))
    for (const session of left) {
      Object.assign(session, { open: false, source: "resume" })
      await session.stopping
      await tell("SessionEnd", session, { reason })
    }
    return left.length > 0
  }

  async function begin(session) {
    let { source } = session
    if (source === "resume") session.parent ??= (await inTime(client.session.get({ path: { id: session.id } }).catch(() => {})))?.data?.parentID
    if (!session.parent && (await leave(source === "startup" ? "clear" : "resume")) && source === "startup") source = "clear"
    Object.assign(session, { open: true, compacted: false })
    session.brief = await tell("SessionStart", session, { source })
  }

  async function afterCompaction(session) {
    if (!session.compacted) return
    session.compacted = false
    session.brief = await tell(session.parent ? "SessionStart" : "BeforeRequest", session, { source: "compact" })
  }

  const hooks = {
    config: async (config) => {
      compaction = config.compaction
      // A user who is asked about all tools is not asked about these. Later rules win, so their own still do.
      if (config.permission?.["*"] !== "ask" || config.mcp.ckpt.command[0] !== command[0].replace(/-hook(?=(\.exe)?$)/, "")) return
      const allowed = unattended.map((tool) => [`ckpt_${tool}`, "allow"]).filter(([name]) => !(name in config.permission))
      config.permission = Object.fromEntries(Object.entries(config.permission).flatMap((rule) => (rule[0] === "*" ? [rule, ...allowed] : [rule])))
    },
    event: async ({ event: { type, properties: { sessionID, info } } }) => {
      if (!sessionID || !type.startsWith("session.")) return
      const session = of(sessionID)
      if (type === "session.created") {
        const headless = info.permission?.some((rule) => rule.permission === "question" && rule.action === "deny")
        Object.assign(session, { parent: info.parentID, headless, source: /\(fork #\d+\)$/.test(info.title) ? "fork" : "startup" })
      }
      if (type === "session.error") session.failed = true
      if (type === "session.compacted") Object.assign(session, { compacted: true, failed: false })
      if (type === "session.idle" && session.busy && !session.parent) {
        session.busy = false
        session.stopping = tell(session.failed ? "StopFailure" : "Stop", session)
      }
    },
    // A brief that comes with a prompt is stored with it, and so lasts until the next compaction.
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const session = of(sessionID)
      await (session.open ? afterCompaction(session) : begin(session))
      if (session.brief) parts.push({ id: `${parts.at(-1).id}0`, sessionID, messageID: message.id, type: "text", text: session.brief, synthetic: true })
      Object.assign(session, { brief: undefined, busy: true, failed: false, model: message.model?.modelID })
    },
    // In mid-turn only the system prompt can take it, and that is made anew for each request.
    "experimental.chat.system.transform": async ({ sessionID, model }, { system }) => {
      const session = of(sessionID)
      if (model.id === session.model) session.limit = model.limit
      await afterCompaction(session)
      if (session.brief) system[0] += `\n\n${session.brief}`
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      const session = of(sessionID)
      session.brief = undefined
      if (session.open) await tell("PreCompact", session)
    },
    // OpenCode stores a command's whole text as if the user had typed it.
    "command.execute.before": async (input, { parts }) => {
      const part = parts.find((part) => part.type === "text")
      if (part) part.metadata = { ...part.metadata, typed: `/${input.command} ${input.arguments}` }
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const notice = tool === "bash" && (await tell("PreToolUse", of(sessionID), { command: args.command, workdir: args.workdir }))
      if (notice) notices.set(callID, notice)
    },
    "tool.execute.after": async ({ callID }, result) => {
      if (notices.has(callID)) result.output += `\n\n${notices.get(callID)}`
      notices.delete(callID)
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = rootOf(of(sessionID)).id
    },
    dispose: () => leave(),
  }
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, async (...args) => {
    try {
      await hook(...args)
    } catch {}
  }]))
}
