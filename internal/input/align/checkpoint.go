package align

import (
	"errors"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/state/sealed"
)

const stateVersion = 1

var errDamaged = errors.New("the saved state of the clocks is damaged")

// MarshalBinary saves the timeline, with the rows that it holds.
func (t *Timeline) MarshalBinary() ([]byte, error) { return sealed.Encode(stateVersion, &t.state) }

// UnmarshalBinary restores a timeline and its streams, under their old numbers.
// A followed file has a backlog again until CaughtUp is next called.
func (t *Timeline) UnmarshalBinary(data []byte) error {
	state, err := sealed.Decode[timelineState](stateVersion, data)
	if err != nil {
		return err
	}
	for _, s := range state.Streams {
		q := &s.Queue
		if !slices.IsSorted([]int{0, q.Drained, q.Placed, q.Spread, q.Sorted, q.Checked, len(q.Rows)}) {
			return errDamaged
		}
		if s.listening = math.NaN(); s.Followed {
			s.CaughtUp, s.Heard = false, math.NaN()
		}
		// What was saved up while lagtop was down is no sign of lateness.
		s.Deliveries.Arrival = 0
	}
	t.state = state
	return nil
}

type savedGrid struct {
	State gridState
	// Cells holds each channel's ticks that have not been passed on.
	Cells [][]float64
}

// MarshalBinary saves the grid, with the ticks that it holds.
func (g *Grid) MarshalBinary() ([]byte, error) {
	saved := savedGrid{State: g.state}
	for _, cells := range g.cells {
		saved.Cells = append(saved.Cells, cells[g.state.Sent-g.start:max(g.state.Top, g.state.Sent)-g.start])
	}
	return sealed.Encode(stateVersion, &saved)
}

// UnmarshalBinary restores a grid built on the same timebase.
func (g *Grid) UnmarshalBinary(data []byte) error {
	saved, err := sealed.Decode[savedGrid](stateVersion, data)
	if err != nil {
		return err
	}
	if len(saved.Cells) != len(saved.State.Lanes) {
		return errDamaged
	}
	g.state, g.start, g.cells, g.visited, g.width = saved.State, saved.State.Sent, nil, nil, gridWidth
	for _, cells := range saved.Cells {
		copy(g.addColumn(), cells)
	}
	return nil
}
