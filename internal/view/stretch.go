package view

import (
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
)

// Part is the findings of one stretch of time, as --from and --until would give them.
type Part struct {
	Timebase sample.Timebase
	// First is the tick of the whole at which it begins.
	First, Ticks int64
	// Names has the channels that Pairs refers to.
	Names []string
	Pairs []finding.Finding
}

// Part returns the snapshot's own findings, to be compared with others.
func (s *Snapshot) Part() Part {
	p := Part{Timebase: s.Timebase, Ticks: s.Ticks, Pairs: s.Pairs}
	for _, c := range s.Channels {
		p.Names = append(p.Names, c.Name)
	}
	return p
}
