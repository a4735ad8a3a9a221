package align

import (
	"cmp"
	"encoding"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

// epoch is the host's time when a test begins: 14 March 2025, 10:15:30 UTC.
const epoch = 1741947330.0

var nan = math.NaN()

// input is one row of a test.
type input struct {
	sample.Row
	channels []int32
	values   []float64
}

// feed is a stream and all its rows.
type feed struct {
	Stream
	rows []input
	// followed leaves a file open once its backlog is read.
	followed bool
	// announced is the lateness that its sender has told of.
	announced float64
}

// world is a signal that channel 0 sees at once and every other after a lag.
type world struct {
	rng    *rand.Rand
	signal []float64
}

// lag is the delay in every scenario, in steps of the signal.
const lag = 7

func newWorld(seed uint64) *world {
	w := &world{rng: rand.New(rand.NewPCG(seed, 1)), signal: make([]float64, 1<<16)}
	for i := range w.signal {
		w.signal[i] = w.rng.NormFloat64()
	}
	return w
}

// blur makes the signal smooth over so many steps.
func (w *world) blur(steps float64) {
	for range 3 {
		for i := 1; i < len(w.signal); i++ {
			w.signal[i] = w.signal[i-1] + (w.signal[i]-w.signal[i-1])/steps
		}
	}
}

func (w *world) between(low, high float64) float64 { return low + (high-low)*w.rng.Float64() }

// table returns n rows of the given channels, the row for step i stamped stamp(i).
func (w *world) table(n int, clock sample.Clock, stamp func(i float64) float64, channels ...int32) []input {
	rows := make([]input, n)
	for i := range rows {
		rows[i] = input{Row: sample.Row{Time: nan, Arrival: nan, Clock: clock}, channels: channels}
		if stamp != nil {
			rows[i].Time = stamp(float64(i))
		}
		for _, c := range channels {
			rows[i].values = append(rows[i].values, w.signal[(i+100-lag*int(min(c, 1)))%len(w.signal)])
		}
	}
	return rows
}

func every(step, from float64) func(float64) float64 {
	return func(i float64) float64 { return from + i*step }
}

// arrive makes rows live: one every step seconds, delivered in bursts.
func (w *world) arrive(rows []input, step float64) []input {
	burst := epoch
	for i := range rows {
		for burst < epoch+float64(i)*step {
			burst += w.between(0.035, 0.06)
		}
		rows[i].Arrival = burst
	}
	return rows
}

// pour makes rows arrive as a file does on a pipe, so many a second.
func pour(rows []input, rate float64) []input {
	for i := range rows {
		rows[i].Arrival = epoch + float64(i/500*500)/rate
	}
	return rows
}

// split gives each channel a row of its own.
func split(rows []input) (lines []input) {
	for _, r := range rows {
		for i := range r.values {
			lines = append(lines, input{r.Row, r.channels[i : i+1], r.values[i : i+1]})
		}
	}
	return lines
}

func keep(rows []input, wanted func(i int) bool) (kept []input) {
	for i, r := range rows {
		if wanted(i) {
			kept = append(kept, r)
		}
	}
	return kept
}

func file(rows []input) feed   { return feed{Stream: Stream{Backlog: true}, rows: rows} }
func device(rows []input) feed { return feed{rows: rows} }

func batchOf(rows ...input) *sample.Batch {
	var b sample.Batch
	for _, r := range rows {
		for i, c := range r.channels {
			b.Add(c, r.values[i])
		}
		b.EndRow(r.Row)
	}
	return &b
}

// sheet records ticks. It keeps only the start of a long gap.
type sheet struct {
	columns        [][]float64
	ticks, skipped int64
}

func (s *sheet) Append(columns [][]float64) {
	for len(s.columns) < len(columns) {
		s.columns = append(s.columns, nil)
	}
	for i, column := range columns {
		s.columns[i] = append(s.columns[i], column...)
	}
	s.ticks += int64(len(columns[0]))
}

func (s *sheet) Skip(n int64) {
	for i := range s.columns {
		s.columns[i] = append(s.columns[i], slices.Repeat([]float64{nan}, int(min(n, 100)))...)
	}
	s.ticks += n
	s.skipped += n
}

// correlation is Pearson's r of channel 0 with channel 1 so many ticks later.
func (s *sheet) correlation(shift int) float64 {
	var n, x, y, xx, yy, xy float64
	for i, a := range s.columns[0] {
		if j := i + shift; j >= 0 && j < len(s.columns[1]) && known(a+s.columns[1][j]) {
			b := s.columns[1][j]
			n, x, y, xx, yy, xy = n+1, x+a, y+b, xx+a*a, yy+b*b, xy+a*b
		}
	}
	return (xy - x*y/n) / math.Sqrt((xx-x*x/n)*(yy-y*y/n))
}

func (s *sheet) peak() (shift int, r float64) {
	for try := -20; try <= 20; try++ {
		if c := s.correlation(try); c > r {
			shift, r = try, c
		}
	}
	return shift, r
}

func holes(column []float64) (n int) {
	for _, v := range column {
		if !known(v) {
			n++
		}
	}
	return n
}

func same(a, b float64) bool { return a == b || !known(a) && !known(b) }

func (s *sheet) equal(other *sheet) bool {
	return s.ticks == other.ticks && slices.EqualFunc(s.columns, other.columns,
		func(a, b []float64) bool { return slices.EqualFunc(a, b, same) })
}

// rig drives a timeline and a grid as the monitor does.
type rig struct {
	tb     testing.TB
	config Config
	// batch is the most rows to an Add, and restoreEvery how many Adds pass
	// between checkpoints, if any do.
	batch, restoreEvery int
	// pulsed, if set, is called after each pulse has been drained.
	pulsed func(*rig)

	timeline *Timeline
	grid     *Grid
	adds     int
	now      float64

	drained sample.Batch
	sheet   sheet
	// shown is when the first tick came out, and delay the longest that a live
	// row took to be drained.
	shown, delay float64
	err          error
}

var testChannels = make([]sample.Channel, 4)

func (r *rig) drain() {
	var b sample.Batch
	for ; r.timeline.Drain(&b); b.Reset() {
		if r.grid == nil {
			r.grid = NewGrid(r.timeline.Timebase(), &r.sheet)
		}
		r.grid.Add(&b, slices.Repeat([]sample.Channel{{Shifted: r.timeline.Timebase().Mapped}}, len(testChannels)))
		r.drained.AppendRows(&b, 0, len(b.Rows))
		for _, row := range b.Rows {
			if r.now-row.Arrival > r.delay {
				r.delay = r.now - row.Arrival
			}
		}
		if r.shown == 0 && r.sheet.ticks > 0 {
			r.shown = r.now - epoch
		}
	}
}

func transfer(tb testing.TB, from encoding.BinaryMarshaler, to encoding.BinaryUnmarshaler) {
	tb.Helper()
	data, err := from.MarshalBinary()
	if err == nil {
		err = to.UnmarshalBinary(data)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func (r *rig) restore() {
	timeline := NewTimeline(r.config)
	transfer(r.tb, r.timeline, timeline)
	// A followed file is found to be at its end again.
	for i, s := range r.timeline.state.Streams {
		timeline.state.Streams[i].CaughtUp = s.CaughtUp
	}
	r.timeline = timeline
	if r.grid != nil {
		grid := NewGrid(timeline.Timebase(), &r.sheet)
		transfer(r.tb, r.grid, grid)
		r.grid = grid
	}
}

func (r *rig) add(stream int, rows []input) {
	r.err = cmp.Or(r.err, r.timeline.Add(stream, batchOf(rows...)))
	r.drain()
	if r.adds++; r.restoreEvery > 0 && r.adds%r.restoreEvery == 0 {
		r.restore()
	}
}

// run reads the backlogs in turn, then plays the live rows against a clock.
func (r *rig) run(feeds []feed) *rig {
	feeds = slices.Clone(feeds)
	r.timeline, r.now = NewTimeline(r.config), epoch
	for i, f := range feeds {
		if r.timeline.AddStream(f.Stream); f.followed && len(f.rows) > 0 && known(f.rows[0].Arrival) {
			r.timeline.CaughtUp(i)
		}
	}
	take := func(i int, due func(input) bool) bool {
		rows, n := feeds[i].rows, 0
		for n < min(len(rows), r.batch) && due(rows[n]) {
			n++
		}
		if feeds[i].rows = rows[n:]; n > 0 {
			r.add(i, rows[:n])
		}
		return n > 0
	}
	onDisk := func(row input) bool { return !known(row.Arrival) }
	for busy := true; busy; {
		busy = false
		for i, f := range feeds {
			if len(f.rows) == 0 || !onDisk(f.rows[0]) || !r.timeline.Wants(i) {
				continue
			}
			busy = take(i, onDisk)
			if rest := feeds[i].rows; f.followed && (len(rest) == 0 || !onDisk(rest[0])) {
				r.timeline.CaughtUp(i)
			} else if len(rest) == 0 {
				r.timeline.End(i)
			}
		}
	}
	for pulse := 1.0; slices.ContainsFunc(feeds, func(f feed) bool { return len(f.rows) > 0 }); pulse++ {
		r.now = epoch + pulse/10
		for i, f := range feeds {
			if len(f.rows) > 0 && onDisk(f.rows[0]) && r.err == nil {
				r.tb.Fatalf("stream %d is never wanted", i)
			}
			r.timeline.Expect(i, f.announced)
			for take(i, func(row input) bool { return !(row.Arrival > r.now) }) {
			}
		}
		r.timeline.Pulse(r.now)
		if r.drain(); r.pulsed != nil {
			r.pulsed(r)
		}
	}
	for i := range feeds {
		r.timeline.End(i)
	}
	r.drain()
	if r.grid != nil {
		r.grid.Flush()
	}
	r.err = cmp.Or(r.err, r.timeline.Err())
	return r
}

// checkPromises checks what holds of any input: each row and sample comes out
// once, in time order or counted as late.
func (r *rig) checkPromises(feeds []feed) {
	r.tb.Helper()
	type key struct {
		channel int32
		bits    uint64
	}
	owed := map[key]int{}
	for _, f := range feeds {
		for _, row := range f.rows {
			for i, c := range row.channels {
				owed[key{c, math.Float64bits(row.values[i])}]++
			}
		}
	}
	for i, c := range r.drained.Channels {
		owed[key{c, math.Float64bits(r.drained.Values[i])}]--
	}
	for k, n := range owed {
		if n != 0 {
			r.tb.Fatalf("a sample of channel %d came out %d times too few", k.channel, n)
		}
	}
	rows := 0
	for _, f := range feeds {
		rows += len(keep(f.rows, func(i int) bool { return len(f.rows[i].values) > 0 }))
	}
	if len(r.drained.Rows) != rows {
		r.tb.Fatalf("%d rows went in and %d came out", rows, len(r.drained.Rows))
	}
	last, late := math.Inf(-1), int64(0)
	for i, row := range r.drained.Rows {
		if row.Time < last || math.IsInf(row.Time, 0) {
			r.tb.Fatalf("row %d is at %v, after one at %v", i, row.Time, last)
		}
		if known(row.Time) {
			last = row.Time
		} else {
			late++
		}
	}
	if counted := r.late(); counted != late {
		r.tb.Fatalf("%d rows have no time but %d are counted late", late, counted)
	}
}

func (r *rig) late() (n int64) {
	for i := range r.timeline.state.Streams {
		n += r.timeline.Status(i).Late
	}
	return n
}

func (r *rig) warnings() (all []string) {
	for i := range r.timeline.state.Streams {
		all = append(all, r.timeline.Status(i).Warnings...)
	}
	return all
}
