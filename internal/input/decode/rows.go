package decode

import (
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
)

// burstSeconds is how far apart two lines may arrive and still be one row.
const burstSeconds = 0.2

const nameNotAdmitted = "its names have not recurred"

// rows gathers lines into rows. Where each channel has a line of its own, lines
// with the same stamp, or with none, make one row until a channel repeats.
type rows struct {
	Row      sample.Row
	Channels []int32
	Values   []float64
	Closed   int64 // how many rows have been gathered
	Break    bool  // the next row follows a loss
	// Opener is the channel that begins a row of lines without stamps. Doubts
	// counts the pauses, since the last before it, that came before another.
	Opener int32
	Doubts uint8
	// Batched says that a line has repeated the last one's stamp and channels. Senders
	// then write in batches, and one's last line makes no row with the next one's first.
	Batched bool

	// The samples of the line being read.
	channels []int32
	values   []float64
}

func (r *rows) begin() { r.channels, r.values = r.channels[:0], r.values[:0] }

func (r *rows) add(channel int32, value float64) {
	r.channels, r.values = append(r.channels, channel), append(r.values, value)
}

// endsInZero reports whether the last sample, of a moment ago, was a channel's 0.
func (r *rows) endsInZero(channel int32, arrival float64) bool {
	last := len(r.Values) - 1
	return last >= 0 && r.Channels[last] == channel && r.Values[last] == 0 && !(arrival-r.Row.Arrival > burstSeconds)
}

// addNamed adds a value under a name, if that is or may become a channel.
func (d *rowMaker) addNamed(name []byte, cell number.Cell, f syntax.Field, prose bool) {
	s := &d.state
	channel, ok := s.Names.find(name)
	if !ok && !cell.Kind.HasValue() {
		return
	}
	if !ok {
		channel, ok = s.Names.sight(sample.Channel{Name: string(name), Wraps: f.Wraps, Held: s.reader.Plan.Held}, prose)
	}
	if !ok {
		if d.unnamed++; s.Ledger.Unnamed == 0 {
			s.Ledger.FirstUnnamed = string(scan.Clip(name, 40))
		}
		return
	}
	d.addValue(channel, cell, f)
}

func (d *rowMaker) addValue(channel int32, cell number.Cell, f syntax.Field) {
	s := &d.state
	channel, value := d.valueOf(channel, cell, f.Text, s.Lines.Count)
	t := &s.Names.Traits[channel]
	if f.Resets && value < 0 && s.Rows.endsInZero(channel, d.parser.Line.Arrival) {
		s.Rows.Values[len(s.Rows.Values)-1], t.Last, d.taken = value, value, true
		return
	}
	if doubt := d.parser.Wire.Doubt; doubt != "" {
		s.Ledger.warn(doubt)
	}
	if f.Change {
		if value += t.Last; math.IsInf(value, 0) {
			value = math.NaN()
		}
	}
	if !math.IsNaN(value) {
		t.Last = value
	}
	s.Rows.add(channel, value)
}

// measuredLead tells a channel of measurements from a switch with a stray number.
const measuredLead = 8

// valueOf is convert for a channel in which "open" or "high" may be a fault, and no 1.
func (d *rowMaker) valueOf(channel int32, cell number.Cell, text []byte, line int64) (int32, float64) {
	s := &d.state
	switch t := &s.Names.Traits[channel]; {
	case t.Lead == measuredLead:
		if cell.Kind == number.State && cell.Value == 1 {
			s.Ledger.badCell(scan.Line{Number: line}, s.Names.Channels[channel].Name, text)
			cell.Value = math.NaN()
		}
	case cell.Kind == number.State:
		t.Lead, t.Worded = max(t.Lead-1, -measuredLead), t.Worded || cell.Value == 1
	case !cell.Kind.IsNumber() || cell.Value == 0 || cell.Value == 1:
	case s.reader.Table == nil || s.Ledger.Used <= detect.SampleLines: // later rows may not come this way
		if t.Lead++; t.Lead == measuredLead && t.Worded {
			s.Ledger.warn(fmt.Sprintf("%q begins with words such as open or on, which were read as 1, and goes on with other numbers; if the words mean no reading, give --missing", s.Names.Channels[channel].Name))
		}
	}
	return s.Names.convert(channel, cell)
}

// commit ends the line being read. If alone, it is a row by itself.
func (d *rowMaker) commit(row sample.Row, alone bool) {
	r, traits := &d.state.Rows, d.state.Names.Traits
	if len(r.values) == 0 {
		return
	}
	apart := alone || r.Break || row.Clock != r.Row.Clock || row.Clock != sample.NoClock && row.Time != r.Row.Time ||
		row.Arrival-r.Row.Arrival > burstSeconds
	if row.Clock == sample.NoClock && !alone && r.opens(row.Arrival, traits) {
		apart = true
	}
	for _, channel := range r.channels {
		apart = apart || traits[channel].Row == r.Closed+1
	}
	if apart || r.Batched && row.Clock != sample.NoClock {
		r.Batched = r.Batched || row.Clock != sample.NoClock && row.Time == r.Row.Time && slices.Equal(r.Channels, r.channels)
		d.closeRow()
	}
	if len(r.Values) == 0 {
		row.Break, r.Break = r.Break, false
		r.Row = row
	}
	for i, channel := range r.channels {
		if traits[channel].Row == r.Closed+1 { // twice on one line
			d.closeRow()
			r.Row.Break = false
		}
		traits[channel].Row = r.Closed + 1
		r.Channels, r.Values = append(r.Channels, channel), append(r.Values, r.values[i])
	}
	if alone {
		d.closeRow()
	}
}

// opens reports whether the line being read begins a row. Were a row to end only
// when a channel repeats, one pause or lost line in mid-row would pair each later
// value with the next row's, and shift the lags by a tick for good.
func (r *rows) opens(arrival float64, traits []traits) bool {
	const (
		mostDoubts = 16 // a buffered logger pauses anywhere, but not so often in one place
		absence    = 8  // rows
	)
	first, fresh := r.channels[0], len(r.Values) == 0
	switch paused := arrival-r.Row.Arrival > burstSeconds; {
	case fresh && r.Closed == 0, paused && int64(r.Doubts) >= min(mostDoubts, r.Closed/4):
		r.Opener, r.Doubts = first, 0 // the stream was joined in mid-row
	case paused && first == r.Opener:
		r.Doubts = 0
	case paused:
		r.Doubts++
	}
	if !fresh && r.Closed-traits[r.Opener].Row > absence+int64(len(traits)) {
		r.Opener = r.Channels[0]
	}
	return first == r.Opener
}

func (d *rowMaker) closeRow() {
	r := &d.state.Rows
	if len(r.Values) == 0 {
		return
	}
	d.dst.Channels, d.dst.Values = append(d.dst.Channels, r.Channels...), append(d.dst.Values, r.Values...)
	d.dst.EndRow(r.Row)
	r.Channels, r.Values = r.Channels[:0], r.Values[:0]
	r.Closed++
}
