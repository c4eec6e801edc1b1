package snapshot

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/shell"
	"ckpt/internal/sys/disk"
)

// IsOutput reports whether a file or folder that no snapshot holds looks like what a build makes again.
// Its name is relative to root.
func IsOutput(root, name string) bool {
	const (
		// A name that has one of these words in it, between dots, dashes or underscores.
		words = "build builds dist out output outputs target bin obj debug release cache caches pycache tmp temp coverage cov htmlcov lcov nyc " +
			"gen generated site static next nuxt turbo svelte angular astro expo vite docusaurus vercel netlify wrangler serverless " +
			"deps egg eggs wheel deriveddata cmakefiles bazel stack log logs report reports results artifacts hypothesis"
		extensions = ".o .a .so .dylib .dll .exe .obj .lib .class .jar .war .pyc .pyo .whl .wasm .map .test .prof .tsbuildinfo .eslintcache " +
			".d .aux .pid .lock .swp .tgz .log .out .tmp .cache .coverage .ds_store"
	)
	name = strings.TrimSuffix(name, "/")
	full := filepath.Join(root, name)
	info, err := os.Lstat(full)
	if err != nil || isDependencies(name) {
		return true
	}
	folders := name
	if !info.IsDir() {
		base := strings.ToLower(path.Base(name))
		if isSecretName(base) {
			return false
		}
		if shell.Among(path.Ext(base), extensions) || path.Ext(base) == "" && isProgram(full, info) {
			return true
		}
		folders = path.Dir(name)
	}
	parts := strings.FieldsFunc(strings.ToLower(folders), func(r rune) bool { return strings.ContainsRune("/.-_", r) })
	isMark := func(mark string) bool { return disk.Exists(filepath.Join(full, mark)) }
	return shell.Args(parts).Any(words) || slices.ContainsFunc([]string{"CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"}, isMark)
}

// isProgram tells a compiled program from a script.
func isProgram(path string, info os.FileInfo) bool {
	if !info.Mode().IsRegular() || info.Mode()&0o100 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [256]byte
	n, _ := file.Read(start[:])
	return slices.Contains(start[:n], 0)
}
