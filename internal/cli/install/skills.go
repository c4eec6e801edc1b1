package install

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"ckpt/internal/harness"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/textfile"
	"ckpt/templates/skills"
)

func skillNames() []string {
	folders, _ := fs.ReadDir(skills.Files, ".")
	var names []string
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}

func skillPath(pattern harness.Pattern, name string) string {
	return filepath.Join(pattern.Dir, strings.Replace(pattern.Name, "*", name, 1))
}

func (p *Plan) addSkills(site harness.Site) error {
	for _, name := range skillNames() {
		if theirs := usersSkill(site.Skills, name); theirs != "" {
			p.tell(fmt.Sprintf("%s is yours, so ckpt's %s skill was not written", theirs, name))
			continue
		}
		text, err := renderSkill(name, path.Ext(site.Skills.Own.Name))
		if err != nil {
			return err
		}
		if err := p.put(skillPath(site.Skills.Own, name), "skill", []byte(seal(site.Skills.Own.Name, text))); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) removeSkills(site harness.Site) error {
	for _, name := range skillNames() {
		if file := skillPath(site.Skills.Own, name); sealed(file) {
			if folder := filepath.Dir(file); filepath.Base(folder) == name {
				p.receipt.Folders = append(p.receipt.Folders, folder)
			}
			if err := p.put(file, "skill", nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// usersSkill returns the file of the user's own skill of that name, if there is one.
func usersSkill(files harness.SkillFiles, name string) string {
	for _, pattern := range slices.Concat([]harness.Pattern{files.Own}, files.Rivals) {
		if file := skillPath(pattern, name); disk.Exists(file) && !sealed(file) {
			return file
		}
	}
	return ""
}

func renderSkill(name, extension string) (string, error) {
	source, err := skills.Files.ReadFile(name + "/SKILL.md")
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(source)
	if err != nil || extension != ".toml" {
		return text, err
	}
	var command struct {
		Description string `toml:"description"`
		Prompt      string `toml:"prompt,multiline"`
	}
	front, body, _ := strings.Cut(text, "\n---\n")
	if err := yaml.Unmarshal([]byte(front), &command); err != nil {
		return "", fmt.Errorf("read skill %s: %w", name, err)
	}
	// With no placeholder in the prompt, the client appends what the user typed.
	command.Prompt = body
	out, err := toml.Marshal(command)
	return string(out), err
}
