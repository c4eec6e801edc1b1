package risky

import (
	"slices"
	"strings"

	"ckpt/internal/shell"
)

// migrator describes a tool that changes a database when it is given one of its verbs, after one
// of its groups of subcommands if it has any.
type migrator struct{ programs, groups, verbs string }

var migrators = [...]migrator{
	{"manage.py django-admin django", "", "migrate flush reset_db"},
	{"alembic aerich", "", "upgrade downgrade"},
	{"flask", "db", "upgrade downgrade"},
	{"prisma", "migrate db", "dev deploy reset push"},
	{"drizzle-kit", "", "push migrate drop"},
	{"supabase", "db migration", "reset push up down"},
	{"flyway", "", "migrate clean undo"},
	{"liquibase", "", "update rollback rollback-count dropAll drop-all"},
	{"goose migrate dbmate sql-migrate db-migrate node-pg-migrate", "", "up up-to up-by-one down down-to redo reset drop goto rollback migrate"},
	{"diesel sqlx cargo", "migration migrate database", "run revert redo reset drop"},
	{"atlas", "migrate schema", "apply down clean"},
	{"dotnet dotnet-ef", "database", "update drop"},
}

// taskRunners name a migration by a task, such as db:migrate.
const taskRunners = "rails rake artisan console mix knex sequelize sequelize-cli typeorm mikro-orm make just task mvn mvnw gradle gradlew"

func migrates(program string, rest shell.Args) bool {
	var found bool
	if shell.Among(program, taskRunners) {
		operands := rest.Operands("-C -f")
		found = !shell.Among(operands.First(), "g generate test") && slices.ContainsFunc(operands, namesMigration)
	} else if i := slices.IndexFunc(migrators[:], func(m migrator) bool { return shell.Among(program, m.programs) }); i >= 0 {
		found = rest.Any(migrators[i].verbs) && (migrators[i].groups == "" || rest.Any(migrators[i].groups))
	}
	return found && !rest.Any("-h --plan --check --sql --pretend --create-only --just-print") && (program != "make" || !rest.Any("-n"))
}

// namesMigration reports whether the name of a task or script says that it changes a database.
func namesMigration(task string) bool {
	if strings.ContainsAny(task, "=/ ") {
		return false
	}
	parts := shell.Args(strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return strings.ContainsRune(":._-", r) }))
	switch {
	case parts.Any("status list show make new gen generate test check lint currentversion"):
		return false
	case parts.Any("migrate flywaymigrate flywayclean"):
		return !parts.Any("create")
	}
	return parts.Any("db database ecto schema migration migrations prisma") &&
		parts.Any("drop reset rollback push wipe purge load run up down revert fresh")
}

// migrationFile stands for the content of a file that is named as a migration.
const migrationFile = unknown + "migration\n"

func fromFiles(names ...string) string {
	for _, name := range names {
		if name = strings.ToLower(name); strings.HasSuffix(name, ".sql") && strings.Contains(name, "migrat") {
			return migrationFile
		}
	}
	return ""
}
