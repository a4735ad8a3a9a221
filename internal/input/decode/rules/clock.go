package rules

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/sample"
)

// Clock turns the cells of a row into its time.
type Clock struct {
	Kind    sample.Clock
	Parts   []Part
	Offset  float64 // seconds added to every time
	Order   stamp.Order
	Minutes bool // 12:30 is minutes and seconds
	// Decimals, if set, is how many the last part has before its leading zeros are lost: 30.5 is 30.005.
	Decimals int
	Zoned    bool // Offset holds the zone, which the header gave

	// Step, when there are no Parts, is the time between rows as the file's
	// heading states it, and Rows counts them.
	Step float64
	Rows int64

	// Guessed is set while Order rests on too few dates.
	Guessed  bool
	LastDate [3]int32
	spelt    []byte // that date
	// SinceLast is set when each time counts from the row before, which is at Offset.
	SinceLast bool
	// Sparse is set when a row without its first part has that of the last. A record may lack any.
	Sparse    bool
	lastCells [][]byte
}

// Stateless reports whether read is all that next does, for rows of a known date.
func (c *Clock) Stateless() bool { return !c.Sparse && !c.SinceLast }

// KnowsDate reports whether a row can tell nothing new of a guessed order.
func (c *Clock) KnowsDate(cells [][]byte) bool {
	return !c.Guessed || bytes.Equal(dateIn(cells[c.Parts[0].Column]), c.spelt)
}

// dateIn returns the start of a stamp, up to its hour if the date comes first.
func dateIn(cell []byte) []byte {
	if colon := bytes.IndexByte(cell, ':'); colon > len("1/2/25 ") {
		return cell[:colon-2]
	}
	return cell
}

// Read returns a row's time, which is NaN if it has none, or false if its
// cells are not a time.
func (c *Clock) Read(cells [][]byte, zone *time.Location) (float64, bool) {
	var s stamp.Stamp
	wall := false
	for i := range c.Parts {
		p := &c.Parts[i]
		cell := cells[p.Column]
		if len(cell) == 0 {
			return math.NaN(), true
		}
		if c.Decimals > 0 && i == len(c.Parts)-1 {
			cell = padDecimals(cell, c.Decimals)
		}
		ok := true
		switch p.Kind {
		case TextPart:
			s, ok = p.parse(cell)
			if ok = ok && (s.HasDate || c.Kind != sample.Calendar); c.Minutes && s.Short {
				s.Seconds /= 60
			}
		case PackedPart:
			s, ok = stamp.Packed(cell)
		case MonthNamePart:
			s.Date[1] = stamp.Month(cell)
		case MeridiemPart:
			const noon = 12 * 3600
			if s.Seconds = math.Mod(s.Seconds, noon); cell[0]|0x20 == 'p' {
				s.Seconds += noon
			}
		case DurationPart:
			length, err := time.ParseDuration(durationWords.Replace(string(cell)))
			s.Seconds, ok = s.Seconds+length.Seconds(), err == nil
		case ZonePart:
			ok = s.SetZone(cell)
		case TimePart:
			var t stamp.Stamp
			t, ok = stamp.ParseTime(cell)
			s.Seconds = t.Seconds
		default:
			ok = p.addNumber(&s, cell)
			wall = wall || p.Kind == SerialPart
		}
		if !ok {
			return math.NaN(), false
		}
	}
	if c.Zoned {
		zone = nil
	}
	switch {
	case len(c.Parts) == 0:
		return math.NaN(), true
	case s.HasDate:
		t, ok := s.Unix(c.Order, zone)
		return t + c.Offset, ok
	case wall:
		return stamp.FromWall(s.Seconds, zone) + c.Offset, true
	}
	return s.Seconds + c.Offset, true
}

// durationWords spells "1 h 5 min" and a PLC's "T#1s250ms" as package time does.
var durationWords = strings.NewReplacer(" ", "", "_", "", "T#", "", "min", "m")

// DecimalsOf returns where the digits after a cell's last point begin, and how many they are.
func DecimalsOf(cell []byte) (at, n int) {
	at = bytes.LastIndexAny(cell, ".,") + 1
	if at == 0 {
		return 0, 0
	}
	return at, len(cell[at:]) - len(bytes.TrimLeft(cell[at:], "0123456789"))
}

func padDecimals(cell []byte, width int) []byte {
	at, n := DecimalsOf(cell)
	if n == 0 || n >= width {
		return cell
	}
	return slices.Concat(cell[:at], bytes.Repeat([]byte("0"), width-n), cell[at:])
}

// Next is read for the rows of a stream, in order.
func (c *Clock) Next(cells [][]byte, zone *time.Location, warn func(...string)) (float64, bool) {
	if c.Step > 0 {
		return c.Count(), true
	}
	if c.Stateless() && !c.Guessed {
		return c.Read(cells, zone)
	}
	if c.Recall(cells, 1); !c.KnowsDate(cells) {
		c.checkOrder(cells[c.Parts[0].Column], warn)
	}
	t, ok := c.Read(cells, zone)
	if c.SinceLast && !math.IsNaN(t) {
		c.Offset = t
	}
	return t, ok
}

// Recall fills those of a sparse clock's first parts that a row lacks, and keeps the others.
func (c *Clock) Recall(cells [][]byte, parts int) {
	for i := 0; c.Sparse && i < parts; i++ {
		if cell := &cells[c.Parts[i].Column]; len(*cell) > 0 {
			c.Keep(i, *cell)
		} else if i < len(c.lastCells) {
			*cell = c.lastCells[i]
		}
	}
}

// Keep gives a sparse clock a part for the rows that lack it.
func (c *Clock) Keep(part int, cell []byte) {
	for len(c.lastCells) <= part {
		c.lastCells = append(c.lastCells, nil)
	}
	c.lastCells[part] = append(c.lastCells[part][:0], cell...)
}

// Forget ends the time that a sparse clock has kept.
func (c *Clock) Forget() {
	for part := range c.lastCells {
		c.Keep(part, nil)
	}
}

func (c *Clock) Count() float64 {
	c.Rows++
	return c.Offset + float64(c.Rows-1)*c.Step
}

// checkOrder settles a guessed order when the date first changes. Times already
// given out cannot be recalled, so the later ones are shifted to follow them.
func (c *Clock) checkOrder(cell []byte, warn func(...string)) {
	s, ok := stamp.Parse(cell)
	if !ok || !s.Loose {
		return
	}
	s.Seconds = 0
	last := s
	last.Date, c.LastDate, c.spelt = c.LastDate, s.Date, bytes.Clone(dateIn(cell))
	if last.Date == s.Date || last.Date == [3]int32{} {
		return
	}
	for order := stamp.DayFirst; order <= stamp.YearFirst; order++ {
		before, ok1 := last.Unix(order, nil)
		after, ok2 := s.Unix(order, nil)
		if !ok1 || !ok2 || math.Abs(after-before) > 7*86400 {
			continue
		}
		if believed, ok := last.Unix(c.Order, nil); ok && order != c.Order {
			c.Offset += believed - before
			warn(fmt.Sprintf("dates turned out to be in %s order; lags are right, but give --date-order %s for the right dates", order, order))
		}
		c.Order, c.Guessed = order, false
		return
	}
}

// Row describes a row at time t.
func (c *Clock) Row(t float64, l scan.Line) sample.Row {
	if math.IsNaN(t) {
		return sample.Row{Time: t, Arrival: l.Arrival}
	}
	return sample.Row{Time: t, Clock: c.Kind, Arrival: l.Arrival}
}
