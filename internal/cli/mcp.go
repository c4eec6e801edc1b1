package cli

import (
	"os"

	"github.com/spf13/cobra"

	"ckpt/internal/mcp"
)

func mcpCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the MCP tools on standard input and output",
		Long:    "Serve the MCP tools on standard input and output. `ckpt install` registers this with each agent.",
		Example: "  claude mcp add ckpt -- ckpt mcp",
		Args:    arguments(0, 0),
	}
	client := cmd.Flags().String("agent", "", "the `name` of the client that starts the server")
	app.routeFlag(cmd)
	app.agentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := app.options()
		if err != nil {
			return err
		}
		server := &mcp.Server{Options: options, Version: Version, Client: *client, ClientPID: os.Getppid()}
		return server.Serve(cmd.Context(), app.Stdin, app.Stdout)
	}
	return cmd
}
