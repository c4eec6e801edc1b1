package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/internal/engine/status"
	"ckpt/internal/notes/audit"
)

func (s *Server) addAuditTool(server *sdk.Server) error {
	return addTool(s, server, "audit", "Check the work before a commit.", reads, call.audit)
}

type auditArguments struct {
	Quick bool `json:"quick,omitempty"`
}

func (c call) audit(in auditArguments) (string, error) {
	findings, err := status.Audit(c.Workspace, c.target, in.Quick)
	return audit.Describe(findings), err
}
