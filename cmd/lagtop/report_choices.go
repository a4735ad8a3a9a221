package main

import (
	"slices"

	"github.com/lagtop/lagtop/internal/parallel"
	"github.com/lagtop/lagtop/internal/view"
)

// withChoices returns the snapshot with a trial of other values of δ on each
// channel that is filtered here, if the user has set a DKF flag.
func withChoices(m view.Monitor, s *view.Snapshot) *view.Snapshot {
	if !s.Settings.FilterSet {
		return s
	}
	shown := *s
	shown.Channels = slices.Clone(s.Channels)
	parallel.Do(parallel.Workers(), len(s.Channels), func(_, i int) {
		if c := &shown.Channels[i]; c.DKF != nil && !c.DKF.Received {
			c.DKF = new(*c.DKF)
			c.DKF.Choices, _ = m.Alternatives(i) // A server that has gone away leaves the rest of the report standing.
		}
	})
	return &shown
}
