package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Size is a number of bytes.
type Size int64

const (
	kilobyte Size = 1 << (10 * (iota + 1))
	megabyte
	gigabyte
)

const day = 24 * time.Hour

// ParseDuration reads a span of time such as "90s", "1h30m", "3d" or "2 weeks".
func ParseDuration(text string) (time.Duration, error) {
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return span, nil
	}
	span, ok := scaled(strings.TrimSuffix(strings.ToLower(text), "s"), map[string]time.Duration{
		"sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day,
	})
	if !ok {
		return 0, fmt.Errorf("%q is not a span of time; give a number and a unit, such as 5m, 12h or 3d", text)
	}
	return span, nil
}

// ParseSince reads a point in the past: an age such as "7d", a date, or an RFC 3339 time.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if age, err := ParseDuration(strings.TrimSuffix(text, " ago")); err == nil {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			// The store counts time in nanoseconds, which reach only a few centuries.
			const century = 100 * 365 * day
			return now.Add(min(max(at.Sub(now), -century), century)), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time; give an age such as 7d, or a date such as 2027-01-31", text)
}

// ParseCount reads a whole number such as "50000", "50,000" or "50k".
func ParseCount(text string) (int, error) {
	digits := strings.ReplaceAll(text, "_", "")
	if groups := strings.Split(digits, ","); len(groups[len(groups)-1]) == len("000") { // The comma of "1,5" parts no thousands.
		digits = strings.Join(groups, "")
	}
	if count, err := strconv.Atoi(strings.TrimSuffix(digits, "%")); err == nil && count >= 0 {
		return count, nil
	}
	count, ok := scaled(digits, map[string]int{"k": 1e3, "m": 1e6})
	if !ok {
		return 0, fmt.Errorf("%q is not a whole number of 0 or more", text)
	}
	return count, nil
}

func parseSize(text string) (Size, error) {
	size, ok := scaled(text, map[string]Size{
		"": 1, "b": 1, "k": kilobyte, "kb": kilobyte, "kib": kilobyte,
		"m": megabyte, "mb": megabyte, "mib": megabyte, "g": gigabyte, "gb": gigabyte, "gib": gigabyte,
	})
	if !ok {
		return 0, fmt.Errorf("%q is not a size; give one such as 500MB or 1GB", text)
	}
	return size, nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// scaled reads a number of 0 or more that is followed by one of the units.
func scaled[T ~int | ~int64](text string, units map[string]T) (T, bool) {
	name := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, name), 64)
	unit, known := units[strings.ToLower(strings.TrimSpace(name))]
	number *= float64(unit)
	return T(number), err == nil && known && number < math.MaxInt64
}

// readValue is the decode hook that gives YAML scalars and environment variables one meaning.
func readValue(from, to reflect.Type, value any) (any, error) {
	if from.Kind() == reflect.Slice || from.Kind() == reflect.Map {
		if to.Kind() != from.Kind() {
			return nil, fmt.Errorf("takes one value, not %v", value)
		}
		return value, nil
	}
	text := strings.TrimSpace(fmt.Sprint(value))
	switch to {
	case reflect.TypeFor[time.Duration]():
		return ParseDuration(text)
	case reflect.TypeFor[Size]():
		return parseSize(text)
	case reflect.TypeFor[int]():
		return ParseCount(text)
	case reflect.TypeFor[bool]():
		return parseSwitch(text)
	case reflect.TypeFor[words]():
		return nil, errors.New("takes a list of words, such as [ollama, run, qwen3]")
	case reflect.TypeFor[regexps]():
		return []string{text}, nil
	case reflect.TypeFor[[]string](), reflect.TypeFor[[]int]():
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' }), nil
	}
	return text, nil
}
