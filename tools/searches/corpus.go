package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/internal/sys/disk"
)

// bench is a home folder with a store that holds the corpus.
type bench struct {
	program, corpus, work string
	oneProject            bool
	copies                int
	// repositories has that of each file of the corpus.
	repositories map[string]string
}

func (b *bench) project(file string, number int) string {
	if b.oneProject {
		return filepath.Join(b.work, "all")
	}
	return filepath.Join(b.work, fmt.Sprint(strings.ReplaceAll(b.repositories[file], "/", "-"), "-", number))
}

// run calls the program with no environment but its home, and returns its output and its CPU time.
func (b *bench) run(dir string, args ...string) ([]byte, time.Duration, error) {
	cmd := exec.Command(b.program, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	// The corpus is older and, when copied, larger than the quotas allow.
	cmd.Env = []string{"HOME=" + filepath.Join(b.work, "home"), "CKPT_QUOTA_MAX_SIZE=100GB", "CKPT_QUOTA_MAX_AGE=0"}
	out, err := cmd.Output()
	if err != nil {
		return out, 0, err
	}
	return out, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// prepare imports each copy and then deletes its transcripts, so that the store alone answers.
func (b *bench) prepare() error {
	data, err := os.ReadFile(filepath.Join(b.corpus, "index.tsv"))
	if err != nil {
		return err
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 {
		return errors.Join(errors.New("index.tsv has no rows"), err)
	}
	file, repo, harness := slices.Index(rows[0], "file"), slices.Index(rows[0], "repo"), slices.Index(rows[0], "harness")
	if min(file, repo, harness) < 0 {
		return errors.New("index.tsv needs the columns file, repo and harness")
	}
	b.repositories = map[string]string{}
	for _, row := range rows[1:] {
		b.repositories[row[file]] = row[repo]
	}
	if disk.Exists(b.work) {
		return nil
	}
	for number := range b.copies {
		var placed []string
		for _, row := range rows[1:] {
			path, err := b.place(row[file], row[harness], number)
			if err != nil {
				return fmt.Errorf("%s: %w", row[file], err)
			}
			placed = append(placed, path)
		}
		out, used, err := b.run(b.work, "import", "--history")
		fmt.Printf("%s (%.1f s of CPU)\n", bytes.TrimSpace(out), used.Seconds())
		for _, path := range placed {
			err = errors.Join(err, os.Remove(path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// place writes a transcript where its client would, with an id of its own and its project's folder.
func (b *bench) place(file, harness string, number int) (path string, err error) {
	packed, err := os.ReadFile(filepath.Join(b.corpus, file))
	if err != nil {
		return "", err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(unzipped)
	if err != nil {
		return "", err
	}
	sum, project := sha256.Sum256(fmt.Append(nil, file, number)), b.project(file, number)
	id := fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	data = relocate(data, project)
	switch first, _, _ := bytes.Cut(data, []byte("\n")); harness {
	case "codex":
		path = ".codex/sessions/rollout-2026-01-01T00-00-00-" + id + ".jsonl"
		data = bytes.ReplaceAll(data, []byte(gjson.GetBytes(first, "payload.id").String()), []byte(id))
	case "gemini":
		path = ".gemini/tmp/" + id + "/chats/session-" + id + ".json"
		data = bytes.ReplaceAll(data, []byte(gjson.GetBytes(data, "sessionId").String()), []byte(id))
		err = write(filepath.Join(b.work, "home", ".gemini", "tmp", id, ".project_root"), []byte(project))
	default:
		path = ".claude/projects/corpus/" + id + ".jsonl"
	}
	path = filepath.Join(b.work, "home", path)
	return path, errors.Join(err, os.MkdirAll(project, 0o700), write(path, data))
}

// relocate has a session run in another folder, and the paths below its first folder lead there.
func relocate(data []byte, project string) []byte {
	const key = `"cwd":`
	folder := regexp.MustCompile(`^ ?"((?:[^"\\]|\\.)*)"`)
	parts, first := bytes.Split(data, []byte(key)), ""
	for i, part := range parts[1:] {
		if found := folder.FindSubmatch(part); found != nil {
			if first == "" {
				first = string(found[1])
			}
			parts[i+1] = append(fmt.Appendf(nil, "%q", project), part[len(found[0]):]...)
		}
	}
	if data = bytes.Join(parts, []byte(key)); len(first) < 2 {
		return data
	}
	return bytes.ReplaceAll(data, []byte(`"`+first+"/"), []byte(`"`+project+"/"))
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}
