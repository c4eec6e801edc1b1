package record

import (
	"slices"
)

// Push appends item and drops the oldest items past limit.
func Push[T any](items []T, item T, limit int) []T {
	if len(items) >= limit {
		items = slices.Delete(items, 0, len(items)-limit+1)
	}
	return append(items, item)
}

// Take removes and returns the newest item that matches.
func Take[T any](items *[]T, match func(T) bool) (T, bool) {
	for i, item := range slices.Backward(*items) {
		if match(item) {
			*items = slices.Delete(*items, i, i+1)
			return item, true
		}
	}
	var none T
	return none, false
}

// Limits on the tool calls that wait for their result.
const (
	maxPendingCalls = 64
	maxPendingBytes = 512 << 10
)

// Await adds a call to those that wait for a result, and gives up on the oldest when they are too
// many or too large.
func Await[T interface{ Size() int }](pending []T, call T) []T {
	pending = Push(pending, call, maxPendingCalls)
	total := 0
	for i, waiting := range slices.Backward(pending) {
		if total += waiting.Size(); total > maxPendingBytes && i < len(pending)-1 {
			return slices.Delete(pending, 0, i+1)
		}
	}
	return pending
}
