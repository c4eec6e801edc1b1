package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ckpt/internal/policy"
	"ckpt/internal/sys/atomicfile"
)

const writerSection = "writer"

// words is a command line. Unlike other lists, it cannot be given as one text.
type words []string

func (c *Config) checkWriterTimeout() error {
	if c.Writer.Timeout <= 0 {
		return errors.New("a call needs a time limit; give one such as 2m")
	}
	return nil
}

// vetWriter drops the writer's settings if a project may have chosen them, by pointing a variable such as
// CKPT_HOME at a folder of its own. It turns the writer off if one is faulty, for that may be the one
// that keeps the text on this machine.
func (l *loader) vetWriter(paths Paths, env Environ) {
	w := &l.config.Writer
	if (w.Enabled || len(w.Command) > 0) && paths.Custom && len(l.folders) > 0 && within(paths.Config, l.folders[0]) && !within(env.Home(), l.folders[0]) {
		*w = policy.DefaultWriter()
		l.problems = append(l.problems, Problem{Ignored, paths.File(), errors.New("is inside the project, so it may not set up the writer; keep your settings elsewhere")})
	}
	if l.writerFault {
		w.Enabled = false
	}
}

func within(path, folder string) bool {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// WriterChosen reports whether the user's file has anything to say about the writer, or cannot be read.
func WriterChosen(paths Paths) bool {
	_, root, err := readUserFile(paths)
	return err != nil || member(root, writerSection) != nil || member(root, writerSection+".enabled") != nil
}

// ChooseWriter sets writer.enabled in the user's file, and keeps its other settings and its comments.
func ChooseWriter(paths Paths, enabled bool) error {
	text, root, err := readUserFile(paths)
	if err == nil {
		text, err = withWriter(text, root, strconv.FormatBool(enabled))
	}
	if err != nil {
		return fmt.Errorf("%s: %w; set writer.enabled there yourself", paths.File(), err)
	}
	return atomicfile.Update(paths.File(), []byte(text), 0o600)
}

func withWriter(text string, document *yaml.Node, value string) (string, error) {
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return strings.TrimLeft(text+"\n", "\n") + writerSection + ":\n  enabled: " + value + "\n", nil
	}
	node := member(document, writerSection+".enabled")
	if node == nil {
		node = document.Content[0]
		for _, key := range []string{writerSection, "enabled"} {
			if node.Tag == "!!null" {
				*node = yaml.Node{Kind: yaml.MappingNode}
			}
			if node.Kind != yaml.MappingNode {
				return "", errors.New("its layout is not one that ckpt can edit")
			}
			if member(node, key) == nil {
				node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Tag: "!!null"})
			}
			node = member(node, key)
		}
	}
	*node = yaml.Node{Kind: yaml.ScalarNode, Value: value, LineComment: node.LineComment}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.String(), err
}

func readUserFile(paths Paths) (text string, document *yaml.Node, err error) {
	if text, err = readSmall(paths.File()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	if hasSecondDocument(text) {
		return "", nil, errors.New("it has settings after a second `---`")
	}
	document = &yaml.Node{}
	return text, document, yaml.Unmarshal([]byte(text), document)
}

// member returns the value of a key in a mapping, or in a document that is one, or nil.
func member(node *yaml.Node, key string) *yaml.Node {
	if node.Kind == yaml.DocumentNode {
		node = node.Content[0]
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if strings.EqualFold(node.Content[i].Value, key) {
			return node.Content[i+1]
		}
	}
	return nil
}
