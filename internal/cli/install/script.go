package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/textfile"
)

// script returns the file that runs hook for a client that takes a script.
func script(file harness.HookFile, hook Invocation) string {
	words, _ := json.Marshal(hook.words()) // Strings always encode.
	return seal(file.Path, strings.Replace(file.Script, harness.ScriptCommand+"[]", harness.ScriptCommand+string(words), 1))
}

// putScript writes the script, or removes it if text is nil, unless the file is the user's.
func (p *Plan) putScript(file harness.HookFile, text []byte) error {
	if disk.Exists(file.Path) && !sealed(file.Path) {
		p.tell(file.Path + " is yours or has your edits, so it was left as it is; delete it and run this again")
		return nil
	}
	return p.put(file.Path, "hooks", text)
}

// installedScript returns what the script runs, or nil, and whether another version of ckpt wrote it.
func installedScript(file harness.HookFile) (hook *Invocation, outdated bool, err error) {
	text, err := textfile.Read(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	_, rest, _ := strings.Cut(text, "\n"+harness.ScriptCommand)
	var words []string
	if json.NewDecoder(strings.NewReader(rest)).Decode(&words) != nil || len(words) == 0 {
		return nil, false, err
	}
	hook = &Invocation{words[0], words[1:]}
	return hook, sealed(file.Path) && text != script(file, *hook), nil
}
