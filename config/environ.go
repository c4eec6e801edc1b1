package config

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
)

const variablePrefix = "CKPT_"

// DisableVariable turns ckpt off.
const DisableVariable = variablePrefix + "DISABLE"

// Environ is a process's environment, as from os.Environ. Of two entries with one name, the later wins.
type Environ []string

// Get returns the value of a variable, or "".
func (e Environ) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Home returns the user's home folder, or "".
func (e Environ) Home() string { return cmp.Or(e.Get("HOME"), e.Get("USERPROFILE")) }

// Settings returns the entries of the environment that may be ckpt's settings.
func (e Environ) Settings() Environ {
	var kept Environ
	for _, entry := range e {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, variablePrefix) && name != "CKPT_HOME" && value != "" && value == e.Get(name) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// Recorded returns the entries to record with a session: those that set a key. Other programs use
// the prefix too, and their values may be secret.
func (e Environ) Recorded() Environ {
	entries := e.Settings()
	if len(entries) == 0 {
		return nil
	}
	settings := new(Config).Settings()
	return slices.DeleteFunc(entries, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		key, known := keyOf(name, settings)
		return !known || strings.HasPrefix(key, writerSection+".")
	})
}

// Disabled reports whether CKPT_DISABLE is on, which no file can override.
func (e Environ) Disabled() bool {
	value := e.Get(DisableVariable)
	if value == "" {
		return false
	}
	on, _ := parseSwitch(value)
	return on
}

// keyOf returns the key that a variable sets. If there is none, it returns the key that may have been meant.
func keyOf(variable string, settings []Setting) (key string, known bool) {
	spelled := strings.ToLower(strings.TrimPrefix(variable, variablePrefix))
	for _, s := range settings {
		if len(spelled) == len(s.Key) && spelled == strings.ReplaceAll(s.Key, ".", "_") {
			return s.Key, true
		}
	}
	return strings.Replace(spelled, "_", ".", 1), false
}
