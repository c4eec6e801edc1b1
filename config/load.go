package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"

	"ckpt/internal/textfile"
)

// maxFileSize bounds a config file, which every hook parses.
const maxFileSize = 256 << 10

// Load reads the settings for a work tree, or for none if tree is empty. A key that has a problem
// keeps the value that it had before.
func Load(paths Paths, tree string, env Environ) (Config, Problems) {
	l := &loader{config: Default()}
	l.settings = l.config.Settings()
	l.readFile(paths.File(), false)
	if tree != "" {
		l.readFile(filepath.Join(tree, ProjectFile), true)
	}
	l.readEnviron(env)
	l.anchorKeyFile(paths.Config, env)
	return l.config, l.problems
}

type loader struct {
	config   Config
	settings []Setting
	problems Problems
}

func (l *loader) readFile(path string, project bool) {
	values, err := parseFile(path, project)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	if err != nil {
		l.problems = append(l.problems, Problem{Unsafe, path, fmt.Errorf("%w; mend or remove the file", err)})
		return
	}
	for _, key := range slices.Sorted(slices.Values(values.AllKeys())) {
		if value := values.Get(key); value != nil && value != "" {
			l.set(values, key, path, project)
		}
	}
}

// statInside is os.Stat for a project's file. It refuses a link that leads out of the file's folder.
func statInside(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return info, err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !strings.HasPrefix(target, filepath.Dir(path)+string(filepath.Separator)) {
		return nil, errors.New("is a link that leads out of the project")
	}
	return os.Stat(target)
}

func parseFile(path string, project bool) (*viper.Viper, error) {
	stat := os.Stat
	if project {
		stat = statInside
	}
	info, err := stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("is larger than the limit of %d KB", maxFileSize>>10)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	values := viper.New()
	values.SetConfigType("yaml")
	return values, values.ReadConfig(strings.NewReader(text))
}

func (l *loader) readEnviron(env Environ) {
	for _, entry := range env.Settings() {
		name, value, _ := strings.Cut(entry, "=")
		key, known := keyOf(name, l.settings)
		if !known && !l.knownSection(key) {
			continue // Other programs and scripts use the prefix too.
		}
		values := viper.New()
		values.Set(key, value)
		l.set(values, key, name, false)
	}
}

// set takes one key from values, or records why it cannot.
func (l *loader) set(values *viper.Viper, key, source string, project bool) {
	i := slices.IndexFunc(l.settings, func(s Setting) bool { return s.Key == key })
	var err error
	severity := l.severity(key, project)
	switch {
	case i < 0:
		err = fmt.Errorf("unknown key %.80q; `ckpt config` lists the keys", key)
	case project && !l.settings[i].Project:
		err = fmt.Errorf("a project may not set %s; move it to your own config.yaml", key)
	default:
		earlier := l.config.RedactPatterns
		if err = l.settings[i].decode(values); err == nil && key == redactKey {
			// No source can take away a pattern that another gave.
			l.config.RedactPatterns = slices.Concat(earlier, l.config.RedactPatterns)
		}
	}
	if err != nil {
		l.problems = append(l.problems, Problem{severity, source, err})
	}
}

// decode sets the field from values. On an error the field is left as it was.
func (s Setting) decode(values *viper.Viper) error {
	field := reflect.ValueOf(s.Value).Elem()
	before := field.Interface()
	field.SetZero()
	err := values.UnmarshalKey(s.Key, s.Value, viper.DecodeHook(mapstructure.DecodeHookFuncType(readValue)))
	if decoding := (*mapstructure.DecodeError)(nil); errors.As(err, &decoding) {
		err = decoding.Unwrap()
	}
	if err == nil && s.check != nil {
		err = s.check()
	}
	if err != nil {
		field.Set(reflect.ValueOf(before))
		return fmt.Errorf("%s: %w", s.Key, err)
	}
	return nil
}

// severity is that of a problem with the key. An unknown section may be a misspelt secret one.
func (l *loader) severity(key string, project bool) Severity {
	section, _, _ := strings.Cut(key, ".")
	switch {
	case section == "redact", section == "disable", section == "route":
		return Unsafe
	case project:
		return Ignored
	case section == "encryption", !l.knownSection(key):
		return Unsafe
	}
	return Invalid
}

func (l *loader) knownSection(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return slices.ContainsFunc(l.settings, func(s Setting) bool { return strings.HasPrefix(s.Key, section+".") })
}

// anchorKeyFile makes the key file's path mean the same in every folder that a hook runs in.
func (l *loader) anchorKeyFile(dir string, env Environ) {
	path := &l.config.Encryption.KeyFile
	if rest, ok := strings.CutPrefix(*path, "~/"); ok {
		*path = filepath.Join(env.Home(), rest)
	} else if *path != "" && !filepath.IsAbs(*path) {
		*path = filepath.Join(dir, *path)
	}
}
