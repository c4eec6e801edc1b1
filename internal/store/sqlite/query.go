package sqlite

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// Script runs statements that take no values.
func (db *DB) Script(sql string) error { return db.explain(db.conn.Exec(sql)) }

// Changes returns how many rows the last statement changed.
func (db *DB) Changes() int64 { return db.conn.Changes() }

// Exec runs one statement.
func (db *DB) Exec(sql string, args ...any) error {
	return db.each(sql, args, func(*sqlite3.Stmt) {})
}

// Prepare compiles a statement ahead of its use.
func (db *DB) Prepare(sql string) error {
	_, err := db.prepare(sql)
	return err
}

// Steps returns how many instructions each statement has run since the last call. Unlike time, that does not vary.
func (db *DB) Steps() map[string]int {
	counts := map[string]int{}
	for sql, statement := range db.statements {
		counts[sql] = statement.Status(sqlite3.STMTSTATUS_VM_STEP, true)
	}
	return counts
}

// prepare compiles a statement, once for the connection.
func (db *DB) prepare(sql string) (statement *sqlite3.Stmt, err error) {
	if statement = db.statements[sql]; statement == nil {
		if statement, _, err = db.conn.Prepare(sql); err != nil {
			return nil, db.explain(err)
		}
		db.statements[sql] = statement
	}
	return statement, nil
}

// each calls row for every result. row must not use the database.
func (db *DB) each(sql string, args []any, row func(*sqlite3.Stmt)) error {
	statement, err := db.prepare(sql)
	if err != nil {
		return err
	}
	for i, arg := range args {
		if err := bind(statement, i+1, arg); err != nil {
			return db.explain(err)
		}
	}
	for statement.Step() {
		row(statement)
	}
	return db.explain(statement.Reset())
}

// Rows reads every result into the fields that columns points to.
func Rows[T any](db *DB, columns func(*T) []any, sql string, args ...any) ([]T, error) {
	var results []T
	var row T
	fields := columns(&row)
	err := db.each(sql, args, func(statement *sqlite3.Stmt) {
		for i, field := range fields {
			scan(statement, i, field)
		}
		results = append(results, row)
	})
	return results, err
}

// Column returns the results of a query for one column.
func Column[T any](db *DB, sql string, args ...any) ([]T, error) {
	return Rows(db, func(value *T) []any { return []any{value} }, sql, args...)
}

// One returns a query's single value, or the zero value if it has no result.
func One[T any](db *DB, sql string, args ...any) (value T, err error) {
	err = db.each(sql, args, func(statement *sqlite3.Stmt) { scan(statement, 0, &value) })
	return value, err
}

// bind takes values, and the pointers that scan takes, so that one list of fields serves both ways.
func bind(statement *sqlite3.Stmt, at int, arg any) error {
	switch value := arg.(type) {
	case string:
		return statement.BindText(at, value)
	case int:
		return statement.BindInt(at, value)
	case int64:
		return statement.BindInt64(at, value)
	case bool:
		return statement.BindBool(at, value)
	case []byte:
		if value == nil {
			return statement.BindNull(at)
		}
		return statement.BindBlob(at, value)
	case time.Time:
		if value.IsZero() {
			return statement.BindInt(at, 0)
		}
		return statement.BindInt64(at, value.UnixNano())
	case *string:
		return bind(statement, at, *value)
	case *int:
		return bind(statement, at, *value)
	case *int64:
		return bind(statement, at, *value)
	case *bool:
		return bind(statement, at, *value)
	case *[]byte:
		return bind(statement, at, *value)
	case *time.Time:
		return bind(statement, at, *value)
	}
	return errors.ErrUnsupported
}

func scan(statement *sqlite3.Stmt, at int, field any) {
	switch value := field.(type) {
	case *string:
		*value = statement.ColumnText(at)
	case *int:
		*value = statement.ColumnInt(at)
	case *int64:
		*value = statement.ColumnInt64(at)
	case *float64:
		*value = statement.ColumnFloat(at)
	case *bool:
		*value = statement.ColumnBool(at)
	case *[]byte:
		*value = statement.ColumnBlob(at, nil)
	case *time.Time:
		*value = time.Time{}
		if nanoseconds := statement.ColumnInt64(at); nanoseconds != 0 {
			*value = time.Unix(0, nanoseconds).UTC()
		}
	default:
		panic(fmt.Sprintf("sqlite: no column is read into a %T", field))
	}
}

// Conditions builds a WHERE clause. Only constant text enters the SQL; values are bound.
type Conditions struct {
	terms []string
	args  []any
}

// Add adds a term, if it is wanted.
func (c *Conditions) Add(wanted bool, term string, args ...any) {
	if wanted {
		c.terms, c.args = append(c.terms, term), append(c.args, args...)
	}
}

// Equal matches a column, unless the value is empty.
func (c *Conditions) Equal(name, value string) { c.Add(value != "", name+"=?", value) }

// Args returns the values of the terms.
func (c *Conditions) Args() []any { return c.args }

// Where returns the clause, which is empty if there is no term.
func (c *Conditions) Where() string {
	if len(c.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.terms, " AND ")
}

// Limited returns the values, followed by one for "LIMIT ?" at which zero means all.
func (c *Conditions) Limited(limit int) []any {
	if limit <= 0 {
		limit = -1
	}
	return append(c.args, limit)
}

// Values returns the placeholders for one row.
func Values(row []any) string { return "(?" + strings.Repeat(",?", len(row)-1) + ")" }
