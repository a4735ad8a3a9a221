package main

import (
	"context"
	"time"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/sources"
)

// outageNews words the changes in a destination's status. A sender may run for
// months, so they cannot wait for its summary.
type outageNews struct {
	wasDown, toldDown bool
	dropped           int64
	warnings          int
}

// tellOutages warns of them as they happen, and the function returned of any that are left.
func tellOutages(status func() sources.Status) (finish func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		var news outageNews
		for ticker := time.NewTicker(time.Second); ctx.Err() == nil; {
			select {
			case <-ticker.C:
			case <-ctx.Done():
			}
			for _, line := range news.next(status()) {
				warn(line)
			}
		}
	}()
	return func() { cancel(); <-done }
}

// next passes over an outage that only one look has seen.
func (n *outageNews) next(s sources.Status) (lines []string) {
	down := s.State == sources.Retrying
	switch {
	case down && n.wasDown && !n.toldDown:
		n.toldDown, lines = true, append(lines, s.Address+" is down: "+s.Problem)
	case s.State == sources.Reading && n.toldDown:
		lines = append(lines, s.Address+" is back; "+text.Count(s.Dropped-n.dropped, "frame")+" lost")
		n.toldDown, n.dropped = false, s.Dropped
	}
	for _, warning := range s.Warnings()[n.warnings:] {
		n.warnings, lines = n.warnings+1, append(lines, s.Address+": "+warning)
	}
	n.wasDown = down
	return lines
}
