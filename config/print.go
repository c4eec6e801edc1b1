package config

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// String returns the setting's value as it would be written in a config file.
func (s Setting) String() string {
	switch value := s.Value.(type) {
	case *time.Duration:
		return largestUnit(*value, []string{"d", "h", "m", "s", "ms", "ns"}, day, time.Hour, time.Minute, time.Second, time.Millisecond, 1)
	case *Size:
		return largestUnit(*value, []string{"GB", "MB", "KB", "B"}, gigabyte, megabyte, kilobyte, 1)
	}
	field := reflect.ValueOf(s.Value).Elem()
	if field.Kind() == reflect.Slice && field.Len() == 0 {
		return "[]"
	}
	if field.Kind() == reflect.String && field.Len() > 0 {
		return field.String()
	}
	text, _ := json.Marshal(s.Value) // Numbers, switches and lists of them always encode.
	return strings.ReplaceAll(string(text), `","`, `", "`)
}

// largestUnit writes a value in the first unit that divides it. The last unit must be 1.
func largestUnit[T ~int64](value T, names []string, units ...T) string {
	if value == 0 {
		return "0"
	}
	i := slices.IndexFunc(units, func(unit T) bool { return value%unit == 0 })
	return strconv.FormatInt(int64(value/units[i]), 10) + names[i]
}
