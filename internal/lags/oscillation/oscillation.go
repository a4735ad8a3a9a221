package oscillation

import (
	"cmp"
	"slices"

	"github.com/lagtop/lagtop/internal/parallel"
)

// Histories holds the channels' latest cells, as a braid.Set does: a cell of
// level h is the mean of 2^h ticks, or NaN.
type Histories interface {
	Channels() int
	Levels() int
	Ticks() int64
	History(channel, level int) (start int64, cells []float64)
}

// Oscillation is a period that two or more channels share. Lengths are in ticks.
// Its field names are part of the checkpoint's format.
type Oscillation struct {
	Period float64
	// Channels are in the order that it reached them if HasStart, and otherwise by number.
	Channels []int
	// From and Until bound the ticks in which it was seen.
	From, Until int64
	// HasStart says that it began at From, and Ended that it stopped at Until.
	HasStart, Ended bool
	// HasFirst says that it plainly began in Channels[0].
	HasFirst bool
}

// Find returns the oscillations in the ticks from one on, the widest first.
func Find(h Histories, since int64) []Oscillation { return find(h, since, windowsPerLevel) }

// find searches so many of each level's latest windows.
func find(h Histories, since int64, windows int) []Oscillation {
	if h.Channels() < 2 {
		return nil
	}
	spells, searchers := make([][]spell, h.Channels()), make([]searcher, parallel.Workers())
	parallel.Do(len(searchers), len(spells), func(worker, channel int) {
		spells[channel] = searchers[worker].spells(past{h, channel, since}, windows)
	})
	found := group(slices.Concat(spells...))
	slices.SortStableFunc(found, func(a, b Oscillation) int {
		return cmp.Or(len(b.Channels)-len(a.Channels), cmp.Compare(b.Period, a.Period))
	})
	return found
}

// past is one channel's history from a tick on.
type past struct {
	Histories
	channel int
	since   int64
}

func (p past) cells(level int) (start int64, cells []float64) {
	start, cells = p.History(p.channel, level)
	skip := min(max(0, (p.since+1<<level-1)>>level-start), int64(len(cells)))
	return start + skip, cells[skip:]
}

// searcher holds a worker's scratch space.
type searcher struct {
	spectrum spectrum
	envelope envelope
}

// spells returns a channel's sustained cycles, without their harmonics and aliases.
func (s *searcher) spells(p past, windows int) (found []spell) {
	lines := s.spectrum.lines(p, windows)
	var fundamentals []line
	for _, l := range lines {
		if l.period < shortestPeriod || l.aliasAmong(lines) || l.harmonicOf(fundamentals, lines) {
			continue
		}
		s.envelope.follow(p, l.period)
		if sp, ok := s.envelope.spell(); ok && (!sp.ends || sp.heldUp(p)) {
			sp.channel, l.period = p.channel, sp.period
			if !slices.ContainsFunc(found, sp.agrees) {
				found, fundamentals = append(found, sp), append(fundamentals, l)
			}
		}
	}
	return found
}

// Membership returns a test of whether two channels are in one of the oscillations.
func Membership(oscillations []Oscillation) func(a, b int) bool {
	of := map[int][]int{}
	for i, o := range oscillations {
		for _, channel := range o.Channels {
			of[channel] = append(of[channel], i)
		}
	}
	return func(a, b int) bool { return intersect(of[a], of[b]) }
}

func intersect(a, b []int) bool {
	return slices.ContainsFunc(a, func(v int) bool { return slices.Contains(b, v) })
}
