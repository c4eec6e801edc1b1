package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
)

func encryptCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "encrypt",
		Short: "Encrypt the store",
		Long: "Encrypt all checkpoints, notes, search text and code snapshots. The key is in the file named by\n" +
			"encryption.key_file, or else in the system's keychain, and is made if there is none. It is safe to\n" +
			"run while agents are at work, and to run again after an interruption.",
		Example: "  ckpt encrypt",
		Args:    arguments(0, 0),
		RunE: app.run(func(ws *workspace.Workspace, _ []string) error {
			changed, err := upkeep.SetEncrypted(ws, true)
			switch {
			case err != nil:
				return err
			case changed:
				app.printf("Encrypted the store. Keep a copy of the key, which is in %s: without it the store cannot be read.\n",
					cmp.Or(ws.Config.Encryption.KeyFile, "the system's keychain under \"ckpt\""))
			default:
				app.printf("The store is encrypted.\n")
			}
			return nil
		}),
	}
}

func decryptCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "decrypt",
		Short:   "Turn an encrypted store back into a plain one",
		Long:    "Turn an encrypted store back into a plain one. The key is left where it is.",
		Example: "  ckpt decrypt",
		Args:    arguments(0, 0),
		RunE: app.run(func(ws *workspace.Workspace, _ []string) error {
			changed, err := upkeep.SetEncrypted(ws, false)
			switch {
			case err != nil:
				return err
			case changed:
				app.printf("Decrypted the store.\n")
			default:
				app.printf("The store is not encrypted.\n")
			}
			return nil
		}),
	}
}
