package transcript

import "ckpt/internal/session"

// relay runs produce and hands each of its events to consume, on the caller's goroutine. With
// much to read, produce gets a goroutine of its own.
func relay(size int64, consume func(session.Event), produce func(deliver func(session.Event)) error) (err error) {
	const worthAGoroutine, batchEvents, batchBytes = 1 << 20, 128, 128 << 10
	if size < worthAGoroutine {
		return produce(consume)
	}
	batches := make(chan []session.Event, 3)
	var panicked any
	go func() {
		defer close(batches)
		// A panic belongs to the caller, who may recover from it.
		defer func() { panicked = recover() }()
		batch, held := make([]session.Event, 0, batchEvents), 0
		err = produce(func(event session.Event) {
			batch, held = append(batch, event), held+len(event.Text)+len(event.Subject)
			if len(batch) == batchEvents || held > batchBytes {
				batches <- batch
				batch, held = make([]session.Event, 0, batchEvents), 0
			}
		})
		batches <- batch
	}()
	// Should consume panic, the producer must not be left waiting with its files open.
	defer func() {
		for open := true; open; {
			_, open = <-batches
		}
	}()
	for batch := range batches {
		for _, event := range batch {
			consume(event)
		}
	}
	if panicked != nil {
		panic(panicked)
	}
	return err
}
