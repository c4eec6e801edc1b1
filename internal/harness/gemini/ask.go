package gemini

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/sys/textfile"
)

// askSettings are the settings of the call's folder. No flag does what they do.
const askSettings = `{"hooksConfig":{"enabled":false},"tools":{"core":[]},"skills":{"enabled":false},"model":{"maxSessionTurns":1},
"ide":{"enabled":false},"context":{"includeDirectoryTree":false}}`

// Call implements harness.Asker. The client always saves the session, so that is removed afterwards.
func (a Agent) Call(q harness.Question) (harness.Call, error) {
	const roleFile = "role.md"
	home, err := record.Home(q.Getenv, "GEMINI_CLI_HOME", "")
	call := harness.Call{
		Args: []string{"gemini", "--extensions=none", "--allowed-mcp-server-names=none", "--output-format=json"},
		// An @path in the prompt would attach that file.
		Input: strings.ReplaceAll(q.Prompt, "@", `\@`),
		// After an error the client leaves the prompt among its temporary files.
		Env:    []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD=" + filepath.Join(q.Dir, roleFile), "TMPDIR=" + q.Dir, "TEMP=" + q.Dir},
		Unset:  []string{a.SessionVariable(), "GEMINI_PROJECT_DIR", "GEMINI_CWD", "GEMINI_CLI_IDE_WORKSPACE_PATH"},
		Files:  map[string]string{roleFile: harness.Role, ".gemini/settings.json": askSettings},
		Traces: func() []string { return foldersFor(home, q.Dir) },
	}
	if model := cmp.Or(q.Model, q.SessionModel); model != "" {
		call.Args = append(call.Args, "--model="+model)
	}
	return call, err
}

// foldersFor returns the folders that the client keeps for the project in dir.
func foldersFor(home, dir string) (folders []string) {
	for _, kind := range []string{"tmp", "history"} {
		for _, marker := range record.Find(home, ".gemini/"+kind+"/*/.project_root") {
			// On Windows the client notes the path in lower case.
			if root, _ := textfile.Read(marker); strings.EqualFold(strings.TrimSpace(root), dir) {
				folders = append(folders, filepath.Dir(marker))
			}
		}
	}
	return folders
}

// Answer implements harness.Asker.
func (Agent) Answer(output string) (harness.Answer, error) {
	// Warnings can come before the result, which starts on a line of its own.
	result := gjson.Parse(output[strings.LastIndex(output, "\n{")+1:])
	answer := harness.Answer{Text: strings.ReplaceAll(result.Get("response").Str, `\@`, "@")}
	for _, model := range result.Get("stats.models").ForEach {
		answer.Tokens += int(model.Get("tokens.total").Int())
	}
	if failure := result.Get("error"); failure.Exists() {
		return answer, errors.New(failure.Get("message").Str)
	}
	return answer, nil
}

// EndpointVariables implements harness.Asker.
func (Agent) EndpointVariables() []string {
	return []string{
		"GEMINI_CLI_HOME", "GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL",
		"GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT",
	}
}
