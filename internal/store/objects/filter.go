package objects

import "path"

// Filter makes trees without some of their files. It passes over what the pool does not have.
type Filter struct {
	pool     *Pool
	unwanted func(name string, content []byte) bool
	done     map[Entry]Filtered
}

// Filtered is a new tree, and the paths of the files that it has lost.
type Filtered struct {
	ID      string
	Removed []string
}

// NewFilter returns a filter that asks once for each version of a file.
func (p *Pool) NewFilter(unwanted func(name string, content []byte) bool) *Filter {
	return &Filter{p, unwanted, map[Entry]Filtered{}}
}

// Apply puts the new tree in the pool, which the caller must Flush.
func (f *Filter) Apply(tree string) (Filtered, error) { return f.entry(Entry{ModeFolder, ".", tree}) }

// entry takes a whole path for a name. A file that goes gets no ID.
func (f *Filter) entry(e Entry) (Filtered, error) {
	result, known := f.done[e]
	if known {
		return result, nil
	}
	if result.ID = e.ID; e.ID == "" || !f.pool.Knows(e.ID) {
		return result, nil
	}
	content, err := f.pool.Get(e.ID)
	switch {
	case err != nil:
	case e.Mode == ModeFolder:
		result, err = f.tree(e, content)
	case f.unwanted(e.Name, content):
		result = Filtered{Removed: []string{e.Name}}
	}
	f.done[e] = result
	return result, err
}

func (f *Filter) tree(folder Entry, content []byte) (result Filtered, err error) {
	format, kept := FormatOf(folder.ID), []byte{}
	entries, err := format.Entries(content)
	for i := 0; err == nil && i < len(entries); i++ {
		var inner Filtered
		e := entries[i]
		if inner, err = f.entry(Entry{e.Mode, path.Join(folder.Name, e.Name), e.ID}); inner.ID != "" {
			kept = Entry{e.Mode, e.Name, inner.ID}.Append(kept)
		}
		result.Removed = append(result.Removed, inner.Removed...)
	}
	if result.ID = folder.ID; err != nil || len(result.Removed) == 0 {
		return result, err
	}
	result.ID = format.ID(Tree, kept)
	return result, f.pool.Put(result.ID, f.pool.kind(keyOf(folder.ID)), kept)
}
