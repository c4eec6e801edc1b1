package worktree

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"ckpt/internal/store/objects"
)

// ErrLost says that neither the store nor the repository has an object.
var ErrLost = errors.New("is in neither the store nor the repository")

// TreeOf returns the tree that a full object id stands for, or "" if the repository lacks it.
func (r *Repo) TreeOf(ctx context.Context, id string) (string, error) {
	if ObjectID(id) == "" {
		return "", nil
	}
	tree, err := r.Git(ctx, "", "rev-parse", "--quiet", "--verify", id+"^{tree}")
	return tree, UnlessNoMatch(err)
}

// TreeOfCommit is TreeOf for a caller that goes on to read the tree: one git process does both.
func (r *Repo) TreeOfCommit(ctx context.Context, commit string) (string, error) {
	if ObjectID(commit) == "" {
		return "", nil
	}
	content, err := r.Read(ctx, commit)
	first, _, _ := strings.Cut(string(content), "\n")
	return ObjectID(strings.TrimPrefix(first, "tree ")), err
}

// knows reports whether an object can be read without git.
func (r *Repo) knows(id string) bool {
	_, made := r.Made[id]
	return made || r.Pool != nil && r.Pool.Knows(id)
}

// Read returns an object from wherever it is.
func (r *Repo) Read(ctx context.Context, id string) (content []byte, err error) {
	if content, made := r.Made[id]; made {
		return content, nil
	}
	if r.knows(id) {
		return r.Pool.Get(id)
	}
	if r.catalog == nil || r.catalog.stopped() != nil {
		r.catalog.close()
		if r.catalog, err = r.startCatalog(ctx); err != nil {
			return nil, err
		}
	}
	if _, err = io.WriteString(r.catalog.requests, id+"\n"); err == nil {
		content, err = nextObject(r.catalog.answers)
	}
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return content, err
}

// Entries reads a tree. That of no id is empty.
func (r *Repo) Entries(ctx context.Context, tree string) ([]objects.Entry, error) {
	if tree == "" {
		return nil, nil
	}
	content, err := r.Read(ctx, tree)
	if err != nil {
		return nil, err
	}
	return objects.FormatOf(tree).Entries(content)
}

// catalog is a git that gives one object after another, as they are asked for.
type catalog struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stopped  func() error
}

func (r *Repo) startCatalog(ctx context.Context) (*catalog, error) {
	cmd := r.command(ctx, "cat-file", "--batch")
	requests, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, explain(err)
	}
	return &catalog{cmd, requests, bufio.NewReader(answers), ctx.Err}, nil
}

func (c *catalog) close() {
	if c != nil {
		_, _ = c.requests.Close(), c.cmd.Wait() // It only read.
	}
}

// nextObject reads one answer of cat-file --batch.
func nextObject(answers *bufio.Reader) ([]byte, error) {
	head, err := answers.ReadString('\n')
	words := strings.Fields(head) // "<id> <kind> <size>", or "<id> missing"
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	if len(words) != 3 {
		return nil, fmt.Errorf("object %.64s %w", strings.TrimSuffix(head, " missing\n"), ErrLost)
	}
	size, _ := strconv.Atoi(words[2])
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(answers, content)
	return content[:size], err
}

// ReadAll gives many of the repository's objects in turn, and passes over those that it lacks.
func (r *Repo) ReadAll(ctx context.Context, ids []string, use func(id string, content []byte) error) error {
	if len(ids) == 0 {
		return nil
	}
	output, feed := io.Pipe()
	defer output.Close()
	go func() {
		feed.CloseWithError(r.Stream(ctx, strings.NewReader(Terminated(ids, "\n")), feed, "cat-file", "--batch", "--buffer"))
	}()
	answers := bufio.NewReaderSize(output, 64<<10)
	for _, id := range ids {
		content, err := nextObject(answers)
		if err == nil {
			err = use(id, content)
		}
		if err != nil && !errors.Is(err, ErrLost) {
			return err
		}
	}
	_, err := io.Copy(io.Discard, answers)
	return err
}

// Sizes returns the size of each of the repository's objects, or -1 for one that it lacks.
func (r *Repo) Sizes(ctx context.Context, ids []string) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	output, err := r.Git(ctx, Terminated(ids, "\n"), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	sizes := make([]int64, 0, len(ids))
	for line := range strings.Lines(output) {
		size, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
		if err != nil {
			size = -1
		}
		sizes = append(sizes, size)
	}
	return sizes, err
}
