package config

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
)

// Paths are the folders that ckpt keeps its files in.
type Paths struct {
	// Store holds checkpoints, notes and logs. Config holds config.yaml and the user's templates.
	Store, Config string
	// Custom says that a flag or a variable has moved either folder from its usual place.
	Custom bool
}

// Locate returns home if it is not empty, else CKPT_HOME, else the platform's folders for the user.
// configDir, if not empty, takes the place of the config folder.
func Locate(home, configDir string, env Environ) (Paths, error) {
	paths, err := locate(home, env)
	if err == nil && configDir != "" {
		paths.Custom = true
		paths.Config, err = filepath.Abs(configDir)
	}
	return paths, err
}

func locate(home string, env Environ) (Paths, error) {
	if home == "" {
		home = env.Get("CKPT_HOME")
	}
	if home != "" {
		home, err := filepath.Abs(home)
		return Paths{Store: home, Config: home, Custom: true}, err
	}
	data, config := platformFolders(env)
	if !filepath.IsAbs(data) || !filepath.IsAbs(config) {
		return Paths{}, errors.New("the user's home folder is not known; set HOME or CKPT_HOME")
	}
	usualData, usualConfig := platformFolders(slices.Concat(env, Environ{"XDG_DATA_HOME=", "XDG_CONFIG_HOME="}))
	moved := data != usualData || config != usualConfig
	return Paths{Store: filepath.Join(data, "ckpt"), Config: filepath.Join(config, "ckpt"), Custom: moved}, nil
}

// Flags returns the arguments that lead any of ckpt's programs to these folders, whatever its environment.
func (p Paths) Flags() []string {
	switch {
	case !p.Custom:
		return nil
	case p.Config == p.Store:
		return []string{"--home", p.Store}
	}
	return []string{"--home", p.Store, "--config", p.Config}
}

func platformFolders(env Environ) (data, config string) {
	switch runtime.GOOS {
	case "windows":
		return env.Get("LOCALAPPDATA"), env.Get("APPDATA")
	case "darwin":
		support := filepath.Join(env.Get("HOME"), "Library", "Application Support")
		return support, support
	}
	xdg := func(name, usual string) string {
		if dir := env.Get(name); filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
		return filepath.Join(env.Get("HOME"), usual)
	}
	return xdg("XDG_DATA_HOME", ".local/share"), xdg("XDG_CONFIG_HOME", ".config")
}

// File is the user's config file.
func (p Paths) File() string { return filepath.Join(p.Config, userFile) }

// Templates is the folder of the user's own templates.
func (p Paths) Templates() string { return filepath.Join(p.Config, "templates") }

// Logs is the folder of the hook's and the watcher's logs.
func (p Paths) Logs() string { return filepath.Join(p.Store, "logs") }

// Run is the folder of the watcher's lock and signals.
func (p Paths) Run() string { return filepath.Join(p.Store, "run") }

// Off is the folder that records when ckpt was off in which session.
func (p Paths) Off() string { return filepath.Join(p.Store, "off") }
