package objects

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

// ErrMissing says that a pool does not have an object.
var ErrMissing = errors.New("is not in the store")

// Files is the folder of a pool. A file that fails its checksum or is missing is ErrDamaged.
type Files interface {
	// List returns the names in order.
	List() ([]string, error)
	Size(name string) int64
	Read(name string) ([]byte, error)
	// Write returns once the file is whole on disk.
	Write(name string, data []byte) error
	Remove(names ...string) error
}

// Pool is the objects that a folder held when it was opened, and those put since. One goroutine may
// use it at a time. Many pools may add to one folder, but none may be open while another tidies it.
type Pool struct {
	files Files
	packs []*pack
	where map[key]place
	// unreadable names the files that give no object.
	unreadable []string
	// next gathers what has been put and not yet written.
	next     *pack
	contents map[*pack][]byte
}

type place struct {
	pack *pack
	line int
}

func (at place) get() line { return at.pack.lines[at.line] }

// Open reads what a folder holds.
func Open(files Files) (*Pool, error) {
	names, err := files.List()
	if err != nil {
		return nil, err
	}
	p, count := &Pool{files: files, next: &pack{}, contents: map[*pack][]byte{}}, 0
	has := func(name string) bool { _, found := slices.BinarySearch(names, name); return found }
	for _, name := range names {
		stem, isPack := strings.CutSuffix(name, packSuffix)
		if !isPack {
			if !has(strings.TrimSuffix(name, listSuffix) + packSuffix) {
				p.unreadable = append(p.unreadable, name)
			}
			continue
		}
		one := &pack{name: stem, stored: files.Size(name) + files.Size(stem+listSuffix)}
		if err = ErrDamaged; has(stem + listSuffix) {
			err = p.readList(one, listSuffix)
		}
		if errors.Is(err, ErrDamaged) {
			err = p.readList(one, packSuffix)
		}
		if errors.Is(err, ErrDamaged) {
			p.unreadable = append(p.unreadable, name)
		} else if err != nil {
			return nil, err
		}
		p.packs, count = append(p.packs, one), count+len(one.lines)
	}
	p.where = make(map[key]place, count)
	for _, one := range p.packs {
		for i := range one.lines {
			p.note(place{one, i})
		}
	}
	return p, nil
}

func (p *Pool) readList(one *pack, suffix string) error {
	file, err := p.files.Read(one.name + suffix)
	if err != nil {
		return err
	}
	return one.readList(file)
}

// note prefers, of two copies, a whole tree and then the later one.
func (p *Pool) note(at place) {
	if l := at.get(); l.kind != PartialTree || p.kind(l.key) != Tree {
		p.where[l.key] = at
	}
}

func (p *Pool) kind(k key) Kind {
	if at, found := p.where[k]; found {
		return at.get().kind
	}
	return 0
}

// Has reports whether the pool has an object and, for a tree, all below it.
func (p *Pool) Has(id string) bool {
	kind := p.kind(keyOf(id))
	return kind != 0 && kind != PartialTree
}

// Knows reports whether Get can give an object.
func (p *Pool) Knows(id string) bool { return p.kind(keyOf(id)) != 0 }

// Put adds an object, unless the pool has it. It is on disk by the next Flush, after all put before it.
func (p *Pool) Put(id string, kind Kind, content []byte) error {
	if p.Has(id) || p.kind(keyOf(id)) == kind {
		return nil
	}
	return p.put(keyOf(id), kind, content)
}

func (p *Pool) put(k key, kind Kind, content []byte) error {
	// Trees are read far more often than files, so they share a pack with few of them.
	if n := len(p.next.lines); n > 0 && p.next.lines[n-1].kind.isTree() != kind.isTree() && p.next.content > 8*smallBytes {
		if err := p.Flush(); err != nil {
			return err
		}
	}
	p.next.add(k, kind, int64(len(content)))
	p.where[k], p.contents[p.next] = place{p.next, len(p.next.lines) - 1}, append(p.contents[p.next], content...)
	if p.next.content < packBytes {
		return nil
	}
	return p.Flush()
}

// Flush writes what has been put.
func (p *Pool) Flush() error {
	one := p.next
	if len(one.lines) == 0 {
		return nil
	}
	one.name = fmt.Sprintf("%016x-%s", time.Now().UnixNano(), strings.ToLower(rand.Text()[:8]))
	list := deflate(one.list(), gzip.NoCompression)
	file := slices.Concat(list, deflate(p.contents[one], gzip.BestSpeed))
	if err := p.files.Write(one.name+packSuffix, file); err != nil {
		return err
	}
	delete(p.contents, one)
	one.stored, p.packs, p.next = int64(len(file)), append(p.packs, one), &pack{}
	if len(file) <= smallBytes {
		return nil
	}
	return p.files.Write(one.name+listSuffix, list)
}

// Get returns an object's content, which the caller must not change.
func (p *Pool) Get(id string) ([]byte, error) {
	at, found := p.where[keyOf(id)]
	if !found {
		return nil, fmt.Errorf("object %s %w", id, ErrMissing)
	}
	return p.read(at)
}

func (p *Pool) read(at place) ([]byte, error) {
	content, unpacked := p.contents[at.pack]
	if !unpacked {
		file, err := p.files.Read(at.pack.name + packSuffix)
		if err == nil {
			content, err = at.pack.readContent(file)
		}
		if err != nil {
			return nil, err
		}
		p.remember(at.pack, content)
	}
	l := at.get()
	return content[l.offset : l.offset+l.size : l.offset+l.size], nil
}

func (p *Pool) remember(one *pack, content []byte) {
	const mostRemembered = 16 * packBytes
	total := 0
	for _, other := range p.contents {
		total += len(other)
	}
	if total > mostRemembered {
		p.contents = map[*pack][]byte{p.next: p.contents[p.next]}
	}
	p.contents[one] = content
}

// Compare orders ids so that getting many in turn unpacks each pack once.
func (p *Pool) Compare(a, b string) int {
	name := func(id string) string { return cmp.Or(p.where[keyOf(id)].pack, p.next).name }
	return strings.Compare(name(a), name(b))
}
