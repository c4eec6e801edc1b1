package claude

import (
	"strings"

	"ckpt/internal/harness/record"
)

// row is the top level of one transcript line.
type row struct {
	kind string

	message, attachment, toolResult record.Value
	id, parent, timestamp, session  record.Value
	cwd, branch, entrypoint         record.Value
	requestedModel, version         record.Value
	forkedFrom, requestSession      record.Value
	origin, denial, callEnded       record.Value
	subtype, compaction             record.Value

	sidechain, meta, summary, apiError bool
}

// parseRow splits a line in one pass, and stops as soon as it is known to be bookkeeping.
func parseRow(line record.Value) (r row) {
	for key, value := range line.Members() {
		if key == "type" {
			if r.kind = value.Text(); isBookkeeping(r.kind) {
				return r
			}
		}
		r.set(key, value)
	}
	return r
}

func (r *row) set(key string, value record.Value) {
	switch key {
	case "message":
		r.message = value
	case "attachment":
		r.attachment = value
	case "toolUseResult":
		r.toolResult = value
	case "uuid":
		r.id = value
	case "parentUuid":
		r.parent = value
	case "timestamp":
		r.timestamp = value
	case "sessionId":
		r.session = value
	case "cwd":
		r.cwd = value
	case "gitBranch":
		r.branch = value
	case "entrypoint":
		r.entrypoint = value
	case "requestedModel":
		r.requestedModel = value
	case "version":
		r.version = value
	case "forkedFrom":
		r.forkedFrom = value
	case "requestSessionId":
		r.requestSession = value
	case "origin":
		r.origin = value
	case "toolDenialKind":
		r.denial = value
	case "toolCallEnded":
		r.callEnded = value
	case "subtype":
		r.subtype = value
	case "compactMetadata":
		r.compaction = value
	case "isSidechain":
		r.sidechain = value.True()
	case "isMeta":
		r.meta = value.True()
	case "isCompactSummary":
		r.summary = value.True()
	case "isApiErrorMessage":
		r.apiError = value.True()
	}
}

// isBookkeeping lists the record types that repeat messages, or that are too large to look through for one.
func isBookkeeping(kind string) bool {
	switch kind {
	case "progress", "file-history-snapshot", "file-history-delta", "content-replacement", "last-prompt":
		return true
	}
	return strings.HasPrefix(kind, "api-request")
}
