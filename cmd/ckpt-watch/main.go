// Command ckpt-watch follows the live sessions of one store, in the foreground, until they are idle.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"ckpt/watch"
)

func main() {
	home := flag.String("home", "", "the store's `folder` (default: $CKPT_HOME, or the user's data folder)")
	configDir := flag.String("config", "", "the `folder` of config.yaml and templates (default: the store's if that is given, or the user's config folder)")
	flag.Parse()
	// Nobody waits for the watcher's bulk work, so it trades some time for a smaller heap.
	debug.SetGCPercent(30)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := watch.Run(ctx, *home, *configDir, os.Environ(), os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "ckpt-watch:", err)
		os.Exit(1)
	}
}
