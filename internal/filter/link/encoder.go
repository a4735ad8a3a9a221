package link

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/sample"
)

// encoder turns rows and updates into the bodies of frames. A body may end in
// the middle of a row.
type encoder struct {
	// full takes a finished body.
	full func(body []byte)
	body []byte
	// samples counts those in the body, and suppressed those that no record has yet told of.
	samples, suppressed int

	schedule schedule
	// numbers gives each channel's number since the key frame, plus 1.
	numbers []int32
	// named lists the channels by those numbers.
	named   []int32
	layouts map[string]int
	rhythms []rhythm
	members []int32
	unit    timeUnit
	// latest is the last row's time, in seconds.
	latest  float64
	scratch []byte
}

func (e *encoder) flush() {
	if e.suppressed > 0 {
		e.body = binary.AppendUvarint(e.body, uint64(e.suppressed)<<5|opRun<<1|1)
	}
	e.full(e.body)
	e.body, e.samples, e.suppressed = e.body[:0], 0, 0
}

func (e *encoder) makeRoom(size int) {
	const heads = 6 // this record's, and that of a closing run
	if len(e.body)+size+heads > maxBody || e.samples == maxSamples {
		e.flush()
	}
}

func (e *encoder) sample(update []byte) {
	e.makeRoom(len(update))
	if e.samples++; len(update) == 0 {
		e.suppressed++
		return
	}
	e.body = append(binary.AppendUvarint(e.body, uint64(e.suppressed)<<1), update...)
	e.suppressed = 0
}

func (e *encoder) record(op uint64, operands []byte) {
	e.makeRoom(len(operands))
	e.body = append(binary.AppendUvarint(e.body, uint64(e.suppressed)<<5|op<<1|1), operands...)
	e.suppressed = 0
}

// isExhausted reports whether the row may need more than a key frame allows.
func (e *encoder) isExhausted(time float64, width int) bool {
	return len(e.schedule.Layouts) == maxLayouts || e.schedule.Members+width > maxMembers || !e.unit.serves(time)
}

// promiseAt is the place in a key frame's body of the longest silence.
const promiseAt = 4

// key forgets everything and begins the body of a key frame, which promises no heartbeats yet.
func (e *encoder) key(origin uint32, base sample.Timebase, time float64) {
	e.schedule, e.layouts, e.rhythms, e.named = schedule{}, map[string]int{}, e.rhythms[:0], e.named[:0]
	clear(e.numbers)
	if math.IsNaN(time) {
		time = e.latest
	}
	e.unit.choose(base.Step, time)
	e.body = append(binary.LittleEndian.AppendUint32(e.body, origin), 0, byte(base.Clock), byte(e.unit.decimals))
}

func (e *encoder) beginRow(row sample.Row, ids []int32, channels []sample.Channel) {
	e.members = e.members[:0]
	for _, id := range ids {
		e.members = append(e.members, e.number(id, channels))
	}
	e.selectLayout()
	if row.Break {
		e.record(opBreak, nil)
	}
	if !fits(row.Time, e.unit.decimals) {
		e.record(opUntimed, nil)
		e.schedule.endRow(e.schedule.predictTime())
		return
	}
	e.schedule.endRow(e.placeRow(row.Time))
}

func (e *encoder) number(id int32, channels []sample.Channel) int32 {
	for int(id) >= len(e.numbers) {
		e.numbers = append(e.numbers, 0)
	}
	if e.numbers[id] == 0 {
		e.named = append(e.named, id)
		e.numbers[id] = int32(len(e.named))
		channel := channels[id]
		if len(channel.Name) > maxName {
			channel.Name = strings.ToValidUTF8(channel.Name[:maxName], "")
		}
		e.scratch = append(append(e.scratch[:0], 0, byte(len(channel.Name))), channel.Name...)
		if channel.Held {
			e.scratch[0] |= channelHeld
		}
		if channel.Wraps > 0 {
			e.scratch[0] |= channelWraps
			e.scratch = appendFloat(e.scratch, channel.Wraps)
		}
		e.record(opChannel, e.scratch)
	}
	return e.numbers[id] - 1
}

func (e *encoder) selectLayout() {
	s := &e.schedule
	if len(s.Layouts) > 0 && slices.Equal(s.Layouts[s.Current].Members, e.members) {
		return
	}
	e.scratch = e.scratch[:0]
	for _, member := range e.members {
		e.scratch = binary.AppendUvarint(e.scratch, uint64(member))
	}
	if known, ok := e.layouts[string(e.scratch)]; ok {
		s.Current = known
		e.record(opSelect, binary.AppendUvarint(e.scratch[:0], uint64(known)))
		return
	}
	s.addLayout()
	e.layouts[string(e.scratch)], e.rhythms = s.Current, append(e.rhythms, rhythm{})
	e.record(opLayout, nil)
	for rest := e.members; len(rest) > 0; {
		count := int32(1)
		for int(count) < len(rest) && rest[count] == rest[0]+count {
			count++
		}
		s.addMembers(rest[0], count)
		e.record(opMembers, binary.AppendUvarint(binary.AppendUvarint(e.scratch[:0], uint64(rest[0])), uint64(count)))
		rest = rest[count:]
	}
}
