package risky

import (
	"slices"
	"strings"

	"ckpt/internal/shell"
)

func (s *scanner) database(program string, rest shell.Args) {
	switch program {
	case "psql", "pgcli", "mysql", "mariadb", "mycli", "sqlite", "sqlite3", "litecli", "duckdb", "sqlcmd", "sqlplus", "usql",
		"clickhouse", "clickhouse-client", "cockroach", "cqlsh", "snowsql", "bq", "turso", "wrangler":
		before := len(s.risk.Effects)
		if strings.Contains(s.input, migrationFile) || fromFiles(rest...) != "" {
			s.report("database migration", s.wholeTree(ChangesDatabase))
		}
		for _, text := range slices.Concat(rest, rest.Values("-c -e -q -Q --command --execute --query"), shell.Args{s.input}) {
			s.sql(text)
		}
		if shell.Among(program, "sqlite sqlite3 litecli duckdb") && len(s.risk.Effects) > before {
			s.report("", s.effect(Overwrites, rest.Operands("-c -cmd -e").First()))
		}
	case "dropdb":
		s.report("SQL DROP", s.wholeTree(ChangesDatabase))
	case "mysqladmin":
		if rest.Any("drop") {
			s.report("SQL DROP", s.wholeTree(ChangesDatabase))
		}
	case "mongo", "mongosh":
		script := strings.Join(rest, " ") + s.input
		if strings.Contains(script, ".drop(") || strings.Contains(script, ".dropDatabase(") || strings.Contains(script, ".deleteMany({})") {
			s.report("MongoDB drop", s.wholeTree(ChangesDatabase))
		}
	case "redis-cli", "valkey-cli":
		if shell.Args(strings.Fields(strings.ToLower(strings.Join(rest, " ") + " " + s.input))).Any("flushall flushdb") {
			s.report("Redis flush", s.wholeTree(ChangesDatabase))
		}
	}
}

func (s *scanner) sql(text string) {
	for statement := range strings.SplitSeq(withoutQuotedSQL(text), ";") {
		words := shell.Args(strings.Fields(strings.ToUpper(statement)))
		if len(words) < 2 {
			continue
		}
		s.matchPatterns(strings.Fields(statement))
		for shell.Among(words.First(), "DO $$ BEGIN") {
			words = words[1:]
		}
		switch verb := words.First(); {
		case verb == "DROP", verb == "TRUNCATE":
			s.report("SQL "+verb, s.wholeTree(ChangesDatabase))
		case verb == "ALTER" && words.Any("DROP TRUNCATE"):
			s.report("SQL DROP", s.wholeTree(ChangesDatabase))
		case verb == "DELETE" && !words.Any("WHERE"):
			s.report("SQL DELETE without WHERE", s.wholeTree(ChangesDatabase))
		}
	}
}

// withoutQuotedSQL blanks the comments, strings and quoted names in SQL, and the lines that are
// commands to the client, such as \c or .mode, which end without a semicolon.
func withoutQuotedSQL(text string) string {
	var plain strings.Builder
	for lineStart := true; text != ""; {
		var opener, closer, blank string
		switch c := text[0]; {
		case c == '\'' || c == '"' || c == '`':
			opener, closer, blank = text[:1], text[:1], " ? "
		case strings.HasPrefix(text, "/*"):
			opener, closer, blank = "/*", "*/", " "
		case strings.HasPrefix(text, "--"), lineStart && (c == '\\' || c == '.' || c == '#'):
			closer, blank = "\n", " "
		default:
			plain.WriteByte(c)
			lineStart, text = c == '\n' || lineStart && c <= ' ', text[1:]
			continue
		}
		_, text, _ = strings.Cut(text[len(opener):], closer)
		plain.WriteString(blank)
		lineStart = closer == "\n"
	}
	return plain.String()
}
