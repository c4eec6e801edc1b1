package exports

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ckpt/internal/engine/workspace"
)

// ReportPattern names a store's reports in the folder for temporary files, as os.CreateTemp takes it.
func ReportPattern(ws *workspace.Workspace) string {
	return fmt.Sprintf("ckpt-report-%08x-*.html", uint32(workspace.HashText(ws.Paths.Store)))
}

// RemoveReports deletes those reports, which quote what the store held.
func RemoveReports(ws *workspace.Workspace) error {
	names, err := fs.Glob(os.DirFS(os.TempDir()), ReportPattern(ws))
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(os.TempDir(), name)))
	}
	return err
}
