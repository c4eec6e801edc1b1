package shellrun_test

import (
	"strings"
	"testing"

	"ckpt/internal/shell/shellrun"
)

// In what is wanted, "-" marks a deletion, ">" a late write and "?" MayWrite.
func TestWrites(t *testing.T) {
	for command, want := range map[string]string{
		`sed -i 's/a/b/' a.go "my dir/b.go"`:             "a.go my dir/b.go",
		`sed -E -i '' -e 's/a/b/' -e 's/c/d/' a.go`:      "a.go",
		`perl -0pi -e 's/a/b/' a.go`:                     "a.go",
		`perl -i.bak -pe 's/a/b/' a.go`:                  "a.go",
		`sed -n '1,9p' a.go | grep -i x`:                 "",
		"cd web && cat > src/a.ts <<'E'\nrm b\nE":        "web/src/a.ts",
		"(cd web; touch a.ts); echo x >> ../b.md":        "web/a.ts ../b.md",
		`f=src/a.go; printf x | tee -a "$f" >/dev/null`:  "src/a.go",
		`bash -lc 'cd a && rm -f b.go'`:                  "-a/b.go",
		`git -C web mv a.ts b.ts && git rm -q c.ts`:      "-web/a.ts web/b.ts -c.ts",
		`git rm --cached a.go`:                           "",
		`cp a.go b.go pkg; cp c.go lib; cp .env.ex .env`: "pkg/a.go pkg/b.go lib/c.go .env",
		`jq . a.json > a.new && mv a.new a.json`:         "a.json",
		`pytest > result.txt; go vet | tee vet.txt`:      "",
		`./serve > server.log 2> errors.txt`:             "",
		`rm -rf node_modules dist /tmp/x-*`:              "",
		`t=$(mktemp); echo x > $t; echo "a > b"`:         "",
		`touch a.go && go test && rm b.go`:               "a.go >-b.go",
		`sed -i s/a/b/ *.go`:                             "?",
		`cd "$WEB" && rm a.ts`:                           "?",
		`for f in a b; do rm $f; done`:                   "?",
		`test -f a.go || touch a.go`:                     "?",
		`rg -l a | xargs sed -i s/a/b/`:                  "?",
		`find . -name '*.go' -exec rm {} +`:              "?",
		`find . -name '*.go' | xargs wc -l`:              "",
		"python3 - <<E\nopen('a', 'w').write('x')\nE":    "?",
		`node -e "fs.writeFileSync('a', '')"`:            "?",
		`cat a | python3 -c "print(input())"`:            "",
		`python scripts/rename.py`:                       "?",
		`gofmt -w .`:                                     "?",
		`npx eslint --fix .`:                             "?",
		`npm run format`:                                 "?",
		`cargo fmt --check && npm run format:check`:      "",
		`git stash`:                             "?",
		`git checkout main`:                     "?",
		`git checkout -b fix && git stash list`: "",

		"cat > big.go <<'E'\n" + strings.Repeat("line\n", 9000) + "E\nrm old.go": "big.go -old.go",
		`echo x | tee - ""`:                     "",
		`echo x > a.go`:                         "a.go",
		`make && grep -n format a.go`:           "",
		`python scripts/bump.py`:                "?",
		`mv --help`:                             "",
		`cp a.go .`:                             "a.go",
		`rm -r .`:                               "?",
		`touch a.go; echo x > a.go`:             "a.go",
		`cd -; rm a.go`:                         "?",
		`rm b.go; gofmt -w a.go`:                "-b.go a.go ?",
		`gofmt -l a.go`:                         "",
		`awk -i inplace '{print}' a.txt`:        "a.txt",
		`awk '{print}' a.txt`:                   "",
		`touch -r a.go b.go`:                    "b.go",
		`cp a.go`:                               "",
		`cp -t lib a.go`:                        "lib/a.go",
		`sed -i '' s/a/b/ a.go`:                 "a.go",
		`sed -i --expression=s/a/b/ a.go`:       "a.go",
		`sed -i a.go -f fix.sed`:                "a.go",
		`sed -i a.go --expression s/a/b/`:       "a.go",
		`touch '$a.go' b\ c.go`:                 "$a.go b c.go",
		"touch `date`.go":                       "?",
		`touch $TMPDIR/a.go`:                    "",
		`d=lib; touch ${d}/a.go $d/b.go`:        "lib/a.go lib/b.go",
		`d=lib; touch ${d%b}/a.go`:              "?",
		`cd lib; touch $x/../a.go a/$x/../b.go`: "?",
		`git -c a=b rm a.go`:                    "-a.go",
		`git --no-pager rm a.go`:                "-a.go",
		`git apply --check a.patch`:             "",
		`find . -name rm -exec ls {} +`:         "",
		`cat fix.sh`:                            "",
		"touch " + strings.Repeat("a", 5000):    "?",
	} {
		script := shellrun.Parse(command)
		var got []string
		for _, write := range script.Writes {
			got = append(got, map[bool]string{true: ">"}[write.Late]+map[bool]string{true: "-"}[write.Deleted]+write.Path)
		}
		if script.MayWrite {
			got = append(got, "?")
		}
		if strings.Join(got, " ") != want || script.Writes != nil && !shellrun.NamesFiles(command) {
			t.Errorf("%.60q: got %q, want %q", command, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`a=$(pytest); echo "x=$?" > ${b}/c`, "set -eo pipefail\ncd a && sed -i -e x y | head -1 || exit 1", "cat <<E >a\nE\ngit -C a mv b c/"} {
		f.Add(seed, "x=1\n\x1b[1m3 passed")
	}
	f.Fuzz(func(t *testing.T, command, output string) {
		script := shellrun.Parse(command)
		script.Verdict(shellrun.Passed, output)
		for _, write := range script.Writes {
			if write.Path == "" || strings.Contains(write.Path, "\x00") {
				t.Errorf("%q writes %q", command, write.Path)
			}
		}
	})
}
