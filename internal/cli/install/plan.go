package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"ckpt/internal/cli/install/jsondoc"
	"ckpt/internal/cli/install/tomldoc"
	"ckpt/internal/sys/textfile"
)

// Plan is a set of edits that have been worked out but not made.
type Plan struct {
	Sites []Outcome
	// Remaining names the other agents whose user settings have ckpt, after an uninstall.
	Remaining []string

	options  Options
	removing bool
	receipt  receipt
	files    []*file
}

// file is a file's content before and after the plan. Nil means that it does not exist.
type file struct {
	path          string
	before, after []byte
}

func newPlan(o Options) *Plan { return &Plan{options: o, receipt: readReceipt(o.Store)} }

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func (p *Plan) tell(note string) {
	site := &p.Sites[len(p.Sites)-1]
	site.Notes = append(site.Notes, note)
}

// open returns a file with the edits so far. Two names for one file give the same one.
func (p *Plan) open(name string) (*file, error) {
	path, err := filepath.Abs(name)
	if err == nil {
		path, err = resolve(path, maxLinks)
	}
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(p.files, func(f *file) bool { return f.path == path }); i >= 0 {
		return p.files[i], nil
	}
	data, err := readOrNil(path)
	if err != nil {
		return nil, err
	}
	p.files = append(p.files, &file{path, data, data})
	return p.files[len(p.files)-1], nil
}

func readOrNil(path string) ([]byte, error) {
	data, err := textfile.ReadBytes(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// edit replaces a file's content by what change makes of it.
func (p *Plan) edit(name, part string, change func(*file) ([]byte, error)) error {
	f, err := p.open(name)
	if err != nil {
		return err
	}
	after, err := change(f)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if same(after, f.after) {
		return nil
	}
	// A cloned repository must not choose which of the user's files is written.
	if project := p.options.Place.Project; project != "" {
		if relative, err := filepath.Rel(project, f.path); err != nil || !filepath.IsLocal(relative) {
			return fmt.Errorf("%s is a link out of the project, to %s", name, f.path)
		}
	}
	f.after = after
	site := &p.Sites[len(p.Sites)-1]
	site.Changes = append(site.Changes, Change{name, part})
	return nil
}

func (p *Plan) put(name, part string, data []byte) error {
	return p.edit(name, part, func(*file) ([]byte, error) { return data, nil })
}

func (p *Plan) editJSON(name, part string, change func(*jsondoc.Doc) error) error {
	return p.edit(name, part, func(f *file) ([]byte, error) {
		doc, err := jsondoc.Parse(f.after, p.receipt.vacanciesOf(f.path))
		if err == nil {
			err = change(doc)
		}
		if err != nil {
			return nil, err
		}
		return doc.Bytes(), nil
	})
}

func (p *Plan) editTOML(name, part string, change func(*tomldoc.Doc) error) error {
	return p.edit(name, part, func(f *file) ([]byte, error) {
		doc, err := tomldoc.Parse(f.after)
		if err == nil {
			err = change(doc)
		}
		if err != nil {
			return nil, err
		}
		vacancies, after := p.receipt.vacanciesOf(f.path), doc.Bytes()
		if bytes.Equal(after, f.after) {
			return f.after, nil
		}
		if f.after != nil && len(f.after) == 0 {
			vacancies[""] = ""
		}
		if _, wasThere := vacancies[""]; len(after) == 0 && !wasThere {
			return nil, nil
		}
		return after, nil
	})
}
