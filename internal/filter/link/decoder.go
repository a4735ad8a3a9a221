package link

import (
	"encoding/binary"
	"math"

	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/sample"
)

// decoder is what a stream has said since its key frame.
type decoder struct {
	Clock    sample.Clock
	Decimals int
	// Channels maps the stream's numbers to the receiver's, or to -1 past its limit.
	Channels []int32
	Schedule schedule
	Limits   Limits
	// Values are those of the row so far.
	Values []float64
	// Time is the row's, if Timed.
	Time           int64
	Timed, Untimed bool
}

// rebuilder turns the bodies of frames, given in order, into rows.
type rebuilder struct {
	state  *receiverState
	roster *roster
	// arrival is that of the latest bytes, or NaN if they were on disk.
	arrival float64
}

// decode appends a frame's rows. If the frame is malformed it appends none.
func (r *rebuilder) decode(dst *sample.Batch, s *stream, f frame) bool {
	c, rows, values := cursor{rest: f.Body}, len(dst.Rows), len(dst.Values)
	if f.Flags&flagKey != 0 {
		s.Origin, s.Heartbeat = binary.LittleEndian.Uint32(c.take(4)), float64(c.byte())
		s.Decoder = &decoder{Clock: sample.Clock(c.below(uint64(sample.Elapsed) + 1)), Decimals: int(c.below(maxDecimals + 1))}
	}
	for budget := uint64(maxSamples); len(c.rest) > 0 && !c.failed; {
		head := c.below(math.MaxUint64)
		suppressed, count := head>>1, head>>1+1
		if head&1 != 0 {
			suppressed, count = head>>5, head>>5
		}
		c.failed = c.failed || count > budget
		budget -= count
		for i := uint64(0); i < count && !c.failed; i++ {
			r.decodeSample(dst, s, &c, i == suppressed)
		}
		if op := head >> 1 & 15; head&1 != 0 && op != opRun && !c.failed {
			r.decodeOperation(s, &c, op, f.Tunable)
		}
	}
	if c.failed {
		dst.Rows, dst.Channels, dst.Values = dst.Rows[:rows], dst.Channels[:values], dst.Values[:values]
	}
	return !c.failed
}

func (r *rebuilder) decodeOperation(s *stream, c *cursor, op uint64, tunable bool) {
	d := s.Decoder
	plan := &d.Schedule
	switch {
	case len(d.Values) > 0:
		c.failed = true
	case op == opChannel && len(d.Channels) < MaxChannels:
		flags := c.byte()
		info := sample.Channel{Name: string(c.take(int(c.byte()))), Held: flags&channelHeld != 0, Received: true}
		if flags&channelWraps != 0 {
			info.Wraps = c.float()
		}
		if c.failed = c.failed || flags >= channelWraps<<1 || !(info.Wraps >= 0 && isFinite(info.Wraps)); !c.failed {
			d.Channels = append(d.Channels, r.roster.claim(s, info))
		}
	case op == opLimits && tunable && len(d.Channels) == 0:
		d.Limits = c.limits()
	case op == opLayout && len(plan.Layouts) < maxLayouts:
		plan.addLayout()
	case len(plan.Layouts) == 0:
		c.failed = true
	case op == opMembers:
		first := c.below(uint64(len(d.Channels)))
		plan.addMembers(int32(first), int32(c.below(min(uint64(len(d.Channels))-first, uint64(maxMembers-plan.Members))+1)))
	case op == opSelect:
		plan.Current = int(c.below(uint64(len(plan.Layouts))))
	case op == opTime:
		d.Time, d.Timed = plan.Time+c.varint(), true
	case op == opStep:
		plan.Layouts[plan.Current].Step = int64(c.below(math.MaxInt64))
	case op == opBreak:
		s.Broken = true
	case op == opUntimed:
		d.Untimed = true
	default:
		c.failed = true
	}
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func (r *rebuilder) decodeSample(dst *sample.Batch, s *stream, c *cursor, sent bool) {
	d := s.Decoder
	if len(d.Schedule.Layouts) == 0 || len(d.Schedule.Layouts[d.Schedule.Current].Members) == 0 {
		c.failed = true
		return
	}
	members := d.Schedule.Layouts[d.Schedule.Current].Members
	if !d.Timed {
		d.Time, d.Timed = d.Schedule.predictTime(), true
	}
	time := float64(d.Time) / math.Pow10(d.Decimals)
	if d.Untimed {
		time = math.NaN()
	}
	value := r.rebuild(d.Channels[members[len(d.Values)]], c, sent, time)
	if d.Values = append(d.Values, value); len(d.Values) < len(members) {
		return
	}
	for i, member := range members {
		if number := d.Channels[member]; number >= 0 {
			dst.Add(number, d.Values[i])
		}
	}
	dst.EndRow(sample.Row{Time: time, Arrival: r.arrival, Clock: d.Clock, Break: s.Broken})
	r.state.Rows++
	d.Schedule.endRow(d.Time)
	d.Values, d.Timed, d.Untimed, s.Broken = d.Values[:0], false, false, false
}

func (r *rebuilder) rebuild(number int32, c *cursor, sent bool, time float64) (value float64) {
	ch := r.state.Overflow
	if number >= 0 {
		ch = r.state.Channels[number]
	}
	if sent {
		var size int
		var err error
		value, size, err = ch.Server.Update(c.rest)
		c.rest, c.failed = c.rest[size:], err != nil
	} else if number >= 0 {
		value = ch.Server.Predict()
	}
	if c.failed = c.failed || !isFinite(value); c.failed || number < 0 {
		return value
	}
	r.state.Samples++
	if ch.Meter.Add(value, sent); sent {
		delta, expected := ch.Server.Status().Delta, ch.Server.Expected()
		ch.MaxDelta = max(ch.MaxDelta, delta)
		ch.Bound.Set(delta, ch.Meter.Samples-1)
		if ch.Meter.IsOutlier(value-expected, delta) && len(r.state.Outliers) < meter.MaxOutliers {
			r.state.Outliers = append(r.state.Outliers, meter.Outlier{Channel: int(number), Time: time, Value: value, Expected: expected})
		}
	}
	return value
}
