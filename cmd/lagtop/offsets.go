package main

import (
	"strings"
	"sync/atomic"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/view"
)

// findOffsets settles each offset=auto. It comes before signals are caught, as
// half a search is of no use.
func findOffsets(in *ingest.Config) error {
	var status atomic.Pointer[ingest.Status]
	status.Store(&ingest.Status{})
	return showing(func() string { return "lagtop: finding the offset: " + progress(status.Load().Sources) }, func() error { return in.FindOffsets(status.Store) })
}

// tellOffsets says what offset=auto found, for output that has no place for it.
func tellOffsets(sources []view.Source, say func(string)) {
	for _, s := range sources {
		if s.Offset.Found() {
			say(s.Name + ": " + strings.Join(s.Offset.Words(), "; "))
		}
	}
}
