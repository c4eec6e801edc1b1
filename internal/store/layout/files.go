package layout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store/blob"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// Exists reports whether a store has been made in dir.
func Exists(dir string) bool {
	return disk.Exists(blob.Plain(dir).Path(formatFile))
}

func contentFolders() []string {
	return []string{plainFolder, encryptedFolder, buildingFolder, discardedFolder}
}

// Files returns patterns, for fs.Glob, of every file that a store keeps in its folder. The user may
// have other files there.
func Files() []string {
	digest := strings.Repeat("[0-9a-f]", 16) + "*"
	content := []string{IndexFile + "*", SearchFile + "*", blob.KeyCheck, atomicfile.TempPattern, Attachments + "/" + digest, Damaged + "/" + digest}
	for _, folder := range append(BlobFolders(), Checkpoints+"/*") {
		content = append(content, folder+"/*.gz", folder+"/"+atomicfile.TempPattern)
	}
	var patterns []string
	for _, folder := range contentFolders() {
		for _, pattern := range content {
			patterns = append(patterns, folder+"/"+pattern)
		}
	}
	// The format file is last, so that a removal that is cut short still leaves a store to remove.
	return append(patterns, projectLockFile, mainLockFile, gateLockFile, convertLockFile, codeLockFile, atomicfile.TempPattern, formatFile)
}

// Folders returns patterns of the folders that hold Files, the inner ones first.
func Folders() []string {
	var patterns []string
	for _, content := range contentFolders() {
		for _, folder := range append([]string{Checkpoints + "/*"}, BlobFolders()...) {
			patterns = append(patterns, content+"/"+folder)
		}
		patterns = append(patterns, content)
	}
	return patterns
}

// HasBlobs reports whether the store in dir has anything in one of its blob folders. It needs no key.
func HasBlobs(dir, folder string) bool {
	return slices.ContainsFunc(contentFolders(), func(content string) bool {
		entries, _ := os.ReadDir(filepath.Join(dir, content, folder))
		return len(entries) > 0
	})
}
