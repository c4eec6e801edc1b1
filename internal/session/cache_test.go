package session_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/session"
)

// fill gives every field below v a value of its own.
func fill(v reflect.Value, next *int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // Unexported fields can be set only so.
	*next++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(*next), 1).UTC()))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "setup" {
				fill(value, next)
			}
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1 + *next%127).Convert(v.Type()))
	}
}

func TestEveryFieldIsSaved(t *testing.T) {
	s := &session.State{}
	fill(reflect.ValueOf(s).Elem(), new(0))
	if diff := cmp.Diff(s, reload(t, s), live...); diff != "" {
		t.Errorf("add the field to its type's code method, and raise cacheVersion:\n%s", diff)
	}
}
