package bank

import (
	"math"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// MaxDelay is the most samples for which an update may wait.
	MaxDelay = 1024
	// mostHeld ends a wait early, before its frames would swamp a receiver.
	mostHeld = 1 << 15
)

// Line takes rows through a bank's filters to a transmitter, in order.
//
// With a delay, rows pass at once until one needs an update. That one and those
// after it are then held for so many rounds, and all go together, each filter
// looking ahead at the rest. A round lasts until some channel comes again, so no
// sample waits for more than that many of its own channel's, however slow the
// others are. Emptying the queue costs a few more updates than always looking the
// whole delay ahead, but takes about a third of the packets. It also ends each
// frame with a fresh row, by which the receiver times the sender's clock.
type Line struct {
	bank     *Bank
	out      *link.Transmitter
	state    lineState
	channels []sample.Channel
	base     sample.Timebase
	// watch, unless it is nil, is given each value that is published.
	watch func(float64)

	// ids and values are the row being gathered.
	ids    []int32
	values []float64
	update []byte
}

// lineState's fields are exported for checkpoints.
type lineState struct {
	// Rows and Rounds count those taken, and Latest has each channel's last of both.
	Rows, Rounds int64
	Latest       []struct{ Row, Round int64 }
	// Broken carries a break past rows that have no samples.
	Broken bool
	// Held has waited since that round.
	Held      sample.Batch
	HeldSince int64
}

// NewLine returns a line for a bank from NewSending.
func NewLine(b *Bank, out *link.Transmitter) *Line { return &Line{bank: b, out: out} }

// Admit must be told of channels before their rows are written.
func (l *Line) Admit(channels []sample.Channel, base sample.Timebase) {
	l.bank.Admit(channels, base)
	l.channels, l.base = channels, base
	l.state.Latest = append(l.state.Latest, make([]struct{ Row, Round int64 }, max(0, len(channels)-len(l.state.Latest)))...)
}

// Rows counts those that have been written.
func (l *Line) Rows() int64 { return l.state.Rows }

// Write takes row i without its missing cells. A channel that comes twice begins
// another row. The row was taken at a time on the transmitter's clock, or now if that is NaN.
func (l *Line) Write(b *sample.Batch, i int, taken float64) {
	s, row := &l.state, b.Rows[i]
	s.Broken = s.Broken || row.Break
	for at := b.Start(i); at < row.End; at++ {
		id := b.Channels[at]
		if math.IsNaN(b.Values[at]) || l.bank.filters[id] == nil {
			continue
		}
		if s.Latest[id].Row > s.Rows {
			l.endRow(row, taken)
		}
		s.Latest[id].Row, l.ids, l.values = s.Rows+1, append(l.ids, id), append(l.values, b.Values[at])
	}
	if len(l.ids) > 0 {
		l.endRow(row, taken)
	}
}

func (l *Line) endRow(row sample.Row, taken float64) {
	s, delay := &l.state, int64(l.bank.config.Delay)
	l.countRound(taken)
	row.Break, s.Broken = s.Broken, false
	if s.Rows++; len(s.Held.Rows) == 0 && (delay == 0 || !l.needsUpdate()) {
		l.send(row, l.ids, l.values)
	} else {
		if len(s.Held.Rows) == 0 {
			s.HeldSince = s.Rounds
			l.out.Hold()
		}
		s.Held.Channels, s.Held.Values = append(s.Held.Channels, l.ids...), append(s.Held.Values, l.values...)
		if s.Held.EndRow(row); s.Rounds-s.HeldSince >= delay || len(s.Held.Values) >= mostHeld {
			l.Release()
		}
	}
	l.ids, l.values = l.ids[:0], l.values[:0]
}

func (l *Line) countRound(taken float64) {
	s := &l.state
	for _, id := range l.ids {
		if s.Latest[id].Round == s.Rounds {
			s.Rounds++
			l.out.Round(taken)
			break
		}
	}
	for _, id := range l.ids {
		s.Latest[id].Round = s.Rounds
	}
}

func (l *Line) needsUpdate() bool {
	for i, id := range l.ids {
		if l.bank.filters[id].Source.WouldSend(l.values[i]) {
			return true
		}
	}
	return false
}

// Advance is the transmitter's, after sending the rows that have waited as long
// as the delay usually takes. So a source that stalls holds nothing back.
func (l *Line) Advance(now float64) {
	if now >= l.out.WaitEnds() && l.out.Ready() {
		l.Release()
	}
	l.out.Advance(now)
}

// Release sends the rows that are held.
func (l *Line) Release() {
	held := &l.state.Held
	for i, id := range held.Channels {
		f := l.bank.filters[id]
		f.waiting = append(f.waiting, held.Values[i])
	}
	for i, row := range held.Rows {
		start := held.Start(i)
		l.send(row, held.Channels[start:row.End], held.Values[start:row.End])
	}
	held.Reset()
}

func (l *Line) send(row sample.Row, ids []int32, values []float64) {
	// A key frame that is only counted leaves the filters alone, so that counting changes no other figure.
	if l.out.BeginRow(row, ids, l.channels, l.base) && !l.bank.rehearsal {
		l.bank.Restart()
	}
	l.bank.StepRow(ids, values, row.Time)
	for _, id := range ids {
		source := l.bank.filters[id].Source
		l.update = source.AppendUpdate(l.update[:0])
		if l.out.Sample(l.update); l.watch != nil {
			l.watch(source.Published())
		}
	}
}

// ahead returns a reading and those that wait behind it, which are the ones to come.
func (f *filter) ahead(reading float64) []float64 {
	if len(f.waiting) == 0 {
		f.waiting = append(f.waiting, reading)
	}
	readings := f.waiting[f.stepped:]
	if f.stepped++; f.stepped == len(f.waiting) {
		f.waiting, f.stepped = f.waiting[:0], 0
	}
	return readings
}

// retake steps through some readings again, as a line of this channel alone would.
func (f *filter) retake(readings []float64, delay int) {
	end := 0
	for i, reading := range readings {
		if i == end {
			if end++; f.Source.WouldSend(reading) {
				end = min(len(readings), end+delay)
			}
		}
		f.record(reading, f.Source.StepAhead(readings[i:end]))
	}
}
