package codes

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// A code is judged by the readings after it too, since it may be the first value
// or the start of a true step. Rows wait for those, up to these limits.
const (
	enoughReadings = 256
	mostSamples    = 1 << 18
	mostSeconds    = 1.0 // by arrival; well within what other sources allow a prompt one
)

// Screen passes one stream's rows, with codes made missing. What it gives does
// not depend on how they are cut into batches. Its zero value is ready, and its
// exported fields are stored in checkpoints.
type Screen struct {
	Channels []watch
	// Held is the rows from one whose code is not yet judged, and Done counts the
	// samples before that code.
	Held sample.Batch
	Done int32

	ahead *lookout // how far the search for that judgement has got
	spare sample.Batch
}

type watch struct {
	Readings readings
	Codes    []tally
	// MinusOnes is only told of: too many channels take -1 in earnest.
	MinusOnes int64
	// So are Zeros, while they are few. Low and High bound the other readings until then, and all after.
	Zeros     int64
	Low, High float64
}

func (w *watch) add(v float64) {
	const outage = 4096 // that may yet prove to be a small part of the run
	r := &w.Readings
	if v == 0 && (w.Zeros < outage || w.Zeros*10 < r.Count) {
		w.Zeros++
	} else {
		w.Low, w.High = min(w.Low, v), max(w.High, v)
	}
	r.add(v)
}

// dropsToZero reports whether a few zeros stand so far from the readings as to sway a correlation.
func (w *watch) dropsToZero() bool {
	r, span, middle := &w.Readings, w.High-w.Low, (w.High+w.Low)/2
	variance := span * span / 36
	return w.Zeros*10 < r.Count && span > 0 && r.Changes >= 16 && math.Abs(middle) > span && float64(w.Zeros)*middle*middle > 0.1*float64(r.Count)*variance
}

// tally follows one code in one channel.
type tally struct {
	Code    float64
	Blanked int64
	// Run counts it since reading number Since, and Missing is the verdict on that run.
	Run, Since int64
	Missing    bool
	Dwelt      bool // it has been kept through a long run, as a setting is
}

// Pass replaces a batch's rows by those that are ready. Now is the host's time
// if no more rows have come by then, +Inf if none will, and otherwise NaN.
func (s *Screen) Pass(b *sample.Batch, now float64) {
	if len(s.Held.Rows) == 0 {
		if ready := s.sift(b, now); ready < len(b.Rows) {
			s.Held.AppendRows(b, ready, len(b.Rows))
			truncate(b, ready)
		}
		return
	}
	s.Held.AppendRows(b, 0, len(b.Rows))
	b.Reset()
	if ready := s.sift(&s.Held, now); ready == len(s.Held.Rows) {
		b.AppendRows(&s.Held, 0, ready)
		s.Held, s.spare = sample.Batch{}, sample.Batch{}
	} else if ready > 0 {
		b.AppendRows(&s.Held, 0, ready)
		s.spare.Reset()
		s.spare.AppendRows(&s.Held, ready, len(s.Held.Rows))
		s.Held, s.spare = s.spare, s.Held
	}
}

func truncate(b *sample.Batch, rows int) {
	end := b.Start(rows)
	b.Rows, b.Channels, b.Values = b.Rows[:rows], b.Channels[:end], b.Values[:end]
}

// Grow makes room for a stream's channels.
func (s *Screen) Grow(channels int) {
	for len(s.Channels) < channels {
		s.Channels = append(s.Channels, watch{Low: math.Inf(1), High: math.Inf(-1)})
	}
}

// sift goes on from Done, and returns how many rows it has finished.
func (s *Screen) sift(b *sample.Batch, now float64) (rows int) {
	for i := int(s.Done); ; i++ {
		if i += s.skim(b.Channels[i:], b.Values[i:]); i == len(b.Values) {
			s.Done = 0
			return len(b.Rows)
		}
		w, v := &s.Channels[b.Channels[i]], b.Values[i]
		switch code, _ := known(v); {
		case math.IsNaN(v):
		case v == -1 && w.Readings.Low >= 0:
			w.MinusOnes++
		case !code:
			w.add(v)
		case !s.judge(b, i, now):
			rows = rowOf(b, i)
			s.Done = int32(i) - b.Start(rows)
			return rows
		}
	}
}

// skim counts the leading samples that are like those before them, as nearly all are.
func (s *Screen) skim(channels []int32, values []float64) int {
	watches, channels := s.Channels, channels[:len(values)]
	for i, v := range values {
		w := &watches[channels[i]]
		r := &w.Readings
		step := math.Abs(v - r.Last)
		if !(v >= w.Low && v <= w.High && step <= r.Leap) {
			return i
		}
		var changed int64
		if step > 0 {
			changed = 1
		}
		r.Last, r.Count, r.Changes = v, r.Count+1, r.Changes+changed
	}
	return len(values)
}

func rowOf(b *sample.Batch, i int) int {
	row, _ := slices.BinarySearchFunc(b.Rows, int32(i)+1, func(r sample.Row, end int32) int { return int(r.End - end) })
	return row
}

// judge blanks the code at i if it stands apart, or reports that it cannot tell yet.
func (s *Screen) judge(b *sample.Batch, i int, now float64) bool {
	w, v := &s.Channels[b.Channels[i]], b.Values[i]
	at := slices.IndexFunc(w.Codes, func(t tally) bool { return t.Code == v })
	if at < 0 && len(w.Codes) == mostCodes {
		w.add(v)
		return true
	} else if at < 0 {
		at, w.Codes = len(w.Codes), append(w.Codes, tally{Code: v})
	}
	t := &w.Codes[at]
	if t.Since != w.Readings.Count {
		t.Since, t.Run = w.Readings.Count, 0
	}
	if t.Run == 0 || t.Missing && t.Run <= briefRun {
		past := scene{readings: w.Readings, code: v, run: t.Run + 1, distance: math.Inf(1)}
		if past.Count > 0 {
			past.distance = math.Abs(v - past.Last)
		}
		lasting := past
		if lasting.run = briefRun + 1; t.Dwelt {
			past = lasting
		}
		switch seasoned := past.Count >= enoughReadings; {
		case seasoned && !past.apart():
			t.Missing = false
		case seasoned && t.Blanked > 0 && lasting.apart():
			t.Missing = true
		default:
			if s.ahead == nil {
				s.ahead = &lookout{scene: past}
			}
			if !s.ahead.search(b, i, now) {
				return false
			}
			t.Missing, s.ahead = s.ahead.apart(), nil
		}
	}
	if t.Run++; t.Missing {
		t.Blanked, b.Values[i] = t.Blanked+1, math.NaN()
	} else if t.Run > briefRun {
		t.Dwelt = true
	}
	return true
}

// mostCodes bounds those of one channel, as the huge ones have many spellings.
const mostCodes = 16

// lookout adds to a scene what follows its code.
type lookout struct {
	scene
	samples, found int
}

// search reports whether it has seen all that may count for the code at i.
func (l *lookout) search(b *sample.Batch, i int, now float64) bool {
	channel, deadline := b.Channels[i], b.Rows[rowOf(b, i)].Arrival+mostSeconds
	at := i + 1 + l.samples
	for _, row := range b.Rows[rowOf(b, at):] {
		if row.Arrival > deadline {
			return true
		}
		for ; at < int(row.End); at++ {
			if b.Channels[at] == channel {
				l.see(b.Values[at])
			}
			if l.samples++; l.samples == mostSamples || l.found == enoughReadings {
				return true
			}
		}
	}
	return now > deadline || math.IsInf(now, 1)
}

func (l *lookout) see(v float64) {
	if code, _ := known(v); v == l.code && l.found == 0 {
		l.run++
	} else if !code && !math.IsNaN(v) {
		if l.found++; l.found == 1 {
			l.distance = min(l.distance, math.Abs(v-l.code))
		}
		l.add(v)
	}
}
