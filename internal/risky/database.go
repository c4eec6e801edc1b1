package risky

import (
	"slices"
	"strings"
)

func (s *scanner) database(program string, rest args) {
	switch program {
	case "psql", "pgcli", "mysql", "mariadb", "mycli", "sqlite", "sqlite3", "litecli", "duckdb", "sqlcmd", "sqlplus", "usql",
		"clickhouse", "clickhouse-client", "cockroach", "cqlsh", "snowsql", "bq", "turso", "wrangler":
		if strings.Contains(s.input, migrationFile) || fromFiles(rest...) != "" {
			s.report("database migration")
		}
		for _, text := range slices.Concat(rest, rest.values("-c -e -q -Q --command --execute --query"), args{s.input}) {
			s.sql(text)
		}
	case "dropdb":
		s.report("SQL DROP")
	case "mysqladmin":
		if rest.any("drop") {
			s.report("SQL DROP")
		}
	case "mongo", "mongosh":
		script := strings.Join(rest, " ") + s.input
		if strings.Contains(script, ".drop(") || strings.Contains(script, ".dropDatabase(") || strings.Contains(script, ".deleteMany({})") {
			s.report("MongoDB drop")
		}
	case "redis-cli", "valkey-cli":
		if args(strings.Fields(strings.ToLower(strings.Join(rest, " ") + " " + s.input))).any("flushall flushdb") {
			s.report("Redis flush")
		}
	}
}

func (s *scanner) sql(text string) {
	for statement := range strings.SplitSeq(withoutQuotedSQL(text), ";") {
		words := args(strings.Fields(strings.ToUpper(statement)))
		if len(words) < 2 {
			continue
		}
		s.matchPatterns(strings.Fields(statement))
		for among(words.first(), "DO $$ BEGIN") {
			words = words[1:]
		}
		switch verb := words.first(); {
		case verb == "DROP", verb == "TRUNCATE":
			s.report("SQL " + verb)
		case verb == "ALTER" && words.any("DROP TRUNCATE"):
			s.report("SQL DROP")
		case verb == "DELETE" && !words.any("WHERE"):
			s.report("SQL DELETE without WHERE")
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
