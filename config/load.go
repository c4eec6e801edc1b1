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

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
)

// Load reads the settings for a folder. The first of folders is the root of its work tree; the project files
// of the others can only turn ckpt off or add to what is redacted. A key that has a problem keeps the value
// that it had before. formats names the forms that export.auto may ask for.
func Load(paths Paths, folders []string, env Environ, formats []string) (Config, Problems) {
	l := &loader{config: Default(), folders: folders}
	l.settings = l.config.settings(formats)
	l.readFolder(paths.Config, userFile, fromUser)
	for i, folder := range folders {
		if i == 0 {
			l.readFolder(folder, ProjectFile, fromTree)
		} else {
			l.readFolder(folder, ProjectFile, fromAround)
		}
	}
	l.readEnviron(env)
	l.anchorKeyFile(paths.Config, env)
	l.vetWriter(paths, env)
	return l.config, l.problems
}

// authority says whose a source of settings is, and so what it may set.
type authority uint8

const (
	fromUser authority = iota
	fromEnviron
	fromTree
	fromAround
)

type loader struct {
	config   Config
	settings []Setting
	problems Problems
	folders  []string
	// writerFault says that one of the user's settings for the writer could not be used.
	writerFault bool
}

func (l *loader) readFolder(folder, name string, from authority) {
	present, misnamed := look(folder, name)
	for _, other := range misnamed {
		l.problems = append(l.problems, Problem{Unsafe, filepath.Join(folder, other), fmt.Errorf("is not read; name it %s, or remove it", name)})
	}
	if !present {
		return
	}
	path := filepath.Join(folder, name)
	values, err := l.parseFile(path, from)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil {
		l.problems = append(l.problems, Problem{Unsafe, path, fmt.Errorf("%w; mend or remove the file", err)})
		return
	}
	for _, key := range slices.Sorted(slices.Values(values.AllKeys())) {
		switch value := values.Get(key); {
		case from == fromAround && !l.concernsSecrecy(key):
		case value != nil && value != "":
			l.set(values, key, path, from)
		case meansOff(key):
			l.problems = append(l.problems, Problem{Unsafe, path, fmt.Errorf("%.80q has no value; write `disable: true`, or remove it", key)})
		}
	}
}

func (l *loader) parseFile(path string, from authority) (*viper.Viper, error) {
	if from != fromUser && l.leadsOut(path) {
		return nil, errors.New("is a link that leads out of the project")
	}
	text, err := readSmall(path)
	if err != nil {
		return nil, err
	}
	if hasSecondDocument(text) {
		return nil, errors.New("has settings after a second `---`, which are not read")
	}
	values := viper.New()
	values.SetConfigType("yaml")
	return values, values.ReadConfig(strings.NewReader(text))
}

// leadsOut reports whether a project's file is a link to anything but a file below it or another of the project's.
func (l *loader) leadsOut(path string) bool {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	target, err := filepath.EvalSymlinks(path)
	shared := filepath.Base(target) == ProjectFile && slices.Contains(l.folders, filepath.Dir(target))
	return err != nil || !shared && !strings.HasPrefix(target, filepath.Dir(path)+string(filepath.Separator))
}

func (l *loader) readEnviron(env Environ) {
	for _, entry := range env.Settings() {
		name, value, _ := strings.Cut(entry, "=")
		key, known := keyOf(name, l.settings)
		misspelt := strings.HasPrefix(key, disableKey) && !strings.Contains(key, ".")
		if !known && !l.knownSection(key) && !misspelt {
			continue // Other programs and scripts use the prefix too.
		}
		values := viper.New()
		values.Set(key, value)
		l.set(values, key, name, fromEnviron)
	}
}

// set takes one key from values, or records why it cannot.
func (l *loader) set(values *viper.Viper, key, source string, from authority) {
	project := from >= fromTree
	i := slices.IndexFunc(l.settings, func(s Setting) bool { return s.Key == key })
	var err error
	severity, ofWriter := l.severity(key, project), strings.HasPrefix(key, writerSection+".")
	switch {
	case ofWriter && from == fromEnviron: // A project's settings for an agent can set variables.
		severity, err = Ignored, fmt.Errorf("the environment may not set %.80s; move it to your own config.yaml", key)
	case i < 0:
		err = fmt.Errorf("unknown key %.80q; `ckpt config` lists the keys", key)
	case project && !l.settings[i].Project:
		err = fmt.Errorf("a project may not set %s; move it to your own config.yaml", key)
	default:
		before := l.config
		switch err = l.settings[i].decode(values); {
		case err != nil:
		case key == redactKey:
			// No source can take away a pattern that another gave.
			l.config.RedactPatterns = slices.Concat(before.RedactPatterns, l.config.RedactPatterns)
		case key == disableKey && l.config.Disable:
			l.config.DisabledBy = source
		case key == disableKey && from != fromEnviron:
			// A cloned repository must not lift the user's opt-out.
			l.config.Disable = before.Disable
		}
	}
	if err != nil {
		l.problems = append(l.problems, Problem{severity, source, err})
		l.writerFault = l.writerFault || ofWriter && from == fromUser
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

// severity is that of a problem with the key.
func (l *loader) severity(key string, project bool) Severity {
	section, _, _ := strings.Cut(key, ".")
	switch {
	case l.concernsSecrecy(key), section == "route":
		return Unsafe
	case project:
		return Ignored
	case section == "encryption":
		return Unsafe
	}
	return Invalid
}

// concernsSecrecy reports whether a key is, or may be meant as, an opt-out or a pattern to redact.
// Any key outside the known sections may be a misspelt or misplaced one.
func (l *loader) concernsSecrecy(key string) bool {
	if slices.ContainsFunc(l.settings, func(s Setting) bool { return s.Key == key }) {
		return key == disableKey || key == redactKey
	}
	return !l.knownSection(key) || meansOff(key) || strings.Contains(key, "redact") || strings.HasSuffix(key, ".patterns")
}

func meansOff(key string) bool { return strings.Contains(key, disableKey) }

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
