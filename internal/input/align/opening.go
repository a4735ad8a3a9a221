package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// A stream is judged on its first openingSamples, or live on its first
	// openingSeconds; a slow one gets up to slowOpeningSeconds.
	openingSamples     = 1 << 16
	openingSeconds     = 2
	slowOpeningSeconds = 5
)

// opening is what a stream's first rows show.
type opening struct {
	clock       sample.Clock
	stamped     []row     // the rows with a stamp on that clock
	steps       []float64 // sorted sizes of the steps between stamps of one kind of row
	backward    int       // how many of those steps went back
	standstills int       // how often a kind of row kept its stamp
	rounds      int
}

func examine(q *queue, rows []row) opening {
	var o opening
	var votes [sample.Elapsed + 1]int
	var passes rounds
	for i := range rows {
		r := &rows[i]
		if known(r.Time) && r.Clock <= sample.Elapsed {
			votes[r.Clock]++
		}
		if passes.starts(q.Channels[r.From:r.To]) {
			o.rounds++
		}
	}
	o.clock = sample.Clock(slices.Index(votes[:], slices.Max(votes[:])))
	previous := map[int32]float64{}
	for _, r := range rows {
		if !known(r.Time) || r.Clock != o.clock {
			continue
		}
		o.stamped = append(o.stamped, r)
		last, seen := previous[q.kind(&r)]
		previous[q.kind(&r)] = r.Time
		switch step := r.Time - last; {
		case !seen:
		case step == 0:
			o.standstills++
		default:
			o.steps = append(o.steps, math.Abs(step))
			if step < 0 {
				o.backward++
			}
		}
	}
	slices.Sort(o.steps)
	return o
}

// open settles what kind of stream this is, once it has seen enough.
func (s *stream) open(m moment) bool {
	q := &s.Queue
	if len(q.Rows) == 0 {
		return false
	}
	first := &q.Rows[0]
	full := len(q.Values) >= openingSamples
	sure := full || s.Ended
	followed := m.pulse && s.CaughtUp && !known(first.Arrival)
	if !sure && !followed && !m.waited(first, openingSeconds) {
		return false
	}
	rows := prefix(q.Rows, openingSamples)
	o := examine(q, rows)
	// A few stamps among many rows, as in a boot message, are no clock.
	stampless := len(o.stamped) == 0 || len(o.stamped) < o.rounds/16
	enough := len(o.steps) >= 2*max(1, len(o.stamped)/max(1, o.rounds)) || stampless && o.rounds >= 3
	if !sure && !enough && (!m.pulse || m.now-s.Began < slowOpeningSeconds) {
		return false
	}
	// Stamps that hardly move say less than the order of the rows does.
	stuck := len(o.steps) == 0 && o.standstills >= 2 || !sure && !enough && o.standstills >= 4
	if stuck {
		s.Warnings.add("its time stamps hardly change, so each row is taken as a tick; give --rate or another --time column")
		stampless = true
	}
	s.Opened, s.Counted, s.Clock = true, stampless, o.clock
	if stampless {
		s.openCounted(rows)
	} else {
		s.openStamped(o)
	}
	return true
}

func (s *stream) openCounted(rows []row) {
	s.Clock = sample.NoClock
	s.Counter.Rounds.findLeader(&s.Queue, rows)
	s.Counter.number(&s.Queue, s.traits(), &s.Cadence)
	if s.Rate > 0 {
		s.Clock = sample.Elapsed
		s.Live = s.realTime(rows, 0)
		return
	}
	s.Live = s.trickles(rows)
}

func (s *stream) openStamped(o opening) {
	if doubt := o.burstDoubt(); doubt != "" {
		s.Warnings.add(doubt)
	}
	s.learnPace(o)
	if s.Clock == sample.NoClock {
		s.Live = s.trickles(o.stamped)
	} else {
		s.Live = s.realTime(o.stamped, s.Repair.Pace)
	}
	s.Unordered = s.Unordered || o.newestFirst() || s.Backlog && o.shuffled()
	s.Live = s.Live && !s.Unordered
}

func (s *stream) learnPace(o opening) {
	if len(o.steps) > 0 {
		s.Repair.Pace = quantile(o.steps, 0.5)
		s.Spreader.learn(&s.Queue, o.stamped, s.Repair.Pace)
	}
}

func (o opening) newestFirst() bool { return len(o.steps) >= 2 && 4*o.backward > 3*len(o.steps) }

// shuffled reports whether a typical step crosses a good part of the whole span.
func (o opening) shuffled() bool {
	if len(o.steps) < 16 || 4*o.backward < len(o.steps) {
		return false
	}
	span := slices.MaxFunc(o.stamped, byTime).Time - slices.MinFunc(o.stamped, byTime).Time
	return quantile(o.steps, 0.5) > span/16
}

// trickles reports whether rows come as they are made, not as a file's contents.
func (s *stream) trickles(rows []row) bool {
	if !s.Backlog || s.Followed {
		return known(rows[len(rows)-1].Arrival - rows[0].Arrival)
	}
	return unhurried(rows, s.Ended)
}

// unhurried reports whether rows that could have been poured in were not.
func unhurried(rows []row, ended bool) bool {
	span := rows[len(rows)-1].Arrival - rows[0].Arrival
	var seen load
	for i := range rows {
		seen.add(&rows[i], i == 0 || rows[i].Arrival != rows[i-1].Arrival)
	}
	return span >= 1 && !seen.bulky() || known(span) && len(rows) < 3 && !ended
}

// realTime reports whether the stamps keep step with the arrivals. It looks at
// the later half, as a device may first empty its buffer.
func (s *stream) realTime(rows []row, resolution float64) bool {
	if !s.trickles(rows) {
		return false
	}
	middle := (rows[0].Arrival + rows[len(rows)-1].Arrival) / 2
	var delays []float64
	for _, r := range rows {
		if r.Arrival >= middle {
			delays = append(delays, r.Arrival-r.Time)
		}
	}
	if len(delays) == 0 {
		return false
	}
	slices.Sort(delays)
	if s.Host.Skew = quantile(delays, 0.25); s.expected > 0 {
		s.Host.Skew = delays[0] // Only the last row of a batch is prompt.
	}
	return quantile(delays, 0.75)-s.Host.Skew <= 1+resolution+s.expected
}
