package detect

import (
	"bytes"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// column is a sample of one column of a table, or of one key of a run of
// records, from which its role is judged.
type column struct {
	name    string // empty without a header
	unit    string // from a row of units
	heading string // its cell of the header, before other lines were joined to it
	cells   [][]byte
	// extra marks the stamp or the tag of a line's lead, which is no channel.
	extra  bool
	prefix layout.Prefix
	given  *layout.Column // what a profile says of it
	why    string         // the reason for its role

	title  vocab.Title
	style  number.Style
	marks  number.Evidence
	run    course    // of the values
	values []float64 // a row each; NaN unless the cell is a number

	numbers, dressed, states, stamps, texts int
	kinds                                   int // what distinct found
	hex                                     bool
}

const hexDigits = "0123456789abcdefABCDEF"

// examine counts what the cells hold.
func (c *column) examine() {
	c.title = vocab.TitleOf(vocab.Leaf(c.name))
	for _, cell := range c.cells {
		switch read := number.Read(cell, number.Either); {
		case read.Kind.IsNumber():
			c.numbers++
			c.marks.Add(cell)
			if len(read.Unit) > 0 {
				c.dressed++
			}
		case read.Kind == number.State:
			c.states++
		case read.Kind == number.Text && syntax.IsStamp(cell):
			c.stamps++
		case read.Kind == number.Text:
			c.texts++
		}
	}
	// Among hexadecimal codes, 1234, 12E4 and 12A only look like numbers.
	if c.texts*10 > c.numbers && !slices.ContainsFunc(c.cells, func(cell []byte) bool { return len(bytes.Trim(cell, hexDigits)) > 0 }) {
		c.texts, c.numbers, c.hex = c.texts+c.numbers, 0, true
	}
}

func (c *column) filled() int { return c.numbers + c.states + c.stamps + c.texts }

func (c *column) numeric() bool { return c.numbers > 0 && c.numbers >= c.stamps+c.texts }

// measured reports whether the column holds numbers or two-way states. A
// column of "low", "medium" and "high" does not.
func (c *column) measured() bool {
	return c.numeric() || c.numbers+c.states > 0 && (c.stamps+c.texts)*20 <= c.states
}

func (c *column) stamped() bool { return c.stamps*2 > c.filled() }

// chooseStyles settles each column's decimal mark: by its own cells, else by
// the other columns', else by what is usual with that delimiter.
func chooseStyles(columns []*column, usual number.Style) (doubtful *column) {
	var point, comma int
	for _, c := range columns {
		if c.numeric() {
			point, comma = point+c.marks.Point, comma+c.marks.Comma
		}
	}
	for _, c := range columns {
		switch m := c.marks; {
		case m.Comma > m.Point:
			c.style = number.Comma
		case m.Point > 0:
			c.style = number.Point
		case comma > point:
			if c.style = number.Comma; m.MaybePoint > 0 && m.MaybeComma == 0 {
				doubtful = c
			}
		case point > 0 && (m.MaybeComma == 0 || usual == number.Point), m.MaybeComma > 0 && m.Whole > m.MaybeComma/10 && usual == number.Point:
			c.style = number.Point
		case m.MaybeComma > 0 && m.Whole > m.MaybeComma/10 || point > 0:
			c.style, doubtful = number.Point, c
		default:
			if c.style = usual; m.MaybeComma > 0 {
				doubtful = c
			}
		}
		c.values = make([]float64, len(c.cells))
		for i, cell := range c.cells {
			c.values[i] = math.NaN()
			if read := number.Read(cell, c.style); read.Kind.IsNumber() {
				c.values[i] = read.Value
			}
		}
		c.run = CourseOf(c.values)
	}
	return doubtful
}

// distinct counts the different values among the cells that are not empty.
func (c *column) distinct() int {
	if c.kinds == 0 {
		seen := map[string]bool{"": true}
		for _, cell := range c.cells {
			if !seen[string(cell)] {
				seen[string(cell)] = true
			}
		}
		c.kinds = len(seen) - 1
	}
	return c.kinds
}

// padded reports whether all cells have one length, as a time such as 0930 has.
func (c *column) padded() bool {
	width := len(c.first())
	return !slices.ContainsFunc(c.cells, func(cell []byte) bool { return len(cell) != width }) &&
		slices.ContainsFunc(c.cells, func(cell []byte) bool { return scan.HasPrefix(cell, "0") })
}

// first returns the first cell that is not empty.
func (c *column) first() []byte {
	for _, cell := range c.cells {
		if len(cell) > 0 {
			return cell
		}
	}
	return nil
}

// varies reports whether the numbers behave as readings do, whatever their name:
// they have fractions, units or signs, or wander up and down by small steps.
func (c *column) varies() bool {
	run := c.run
	if !c.numeric() || run.Moves() == 0 {
		return false
	}
	wanders := c.distinct() >= 8 && min(run.Rises, run.Falls)*4 >= run.Moves() && run.path/float64(run.Moves()) < (run.high-run.low)/4
	return wanders || run.low < 0 && run.Falls > 0 && c.distinct() > 3 || (!run.whole || c.dressed > 0) && (c.distinct() >= 8 || c.distinct()*2 > run.n)
}

// course describes how a series moves from row to row.
type course struct {
	n, Rises, Falls   int
	low, high, middle float64 // of the values
	step              float64 // the median of the moves' sizes
	even              float64 // the share of moves within a fifth of step
	path              float64 // the sum of the moves' sizes
	whole             bool
}

func CourseOf(values []float64) course {
	c := course{whole: true}
	var present, steps []float64
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if n := len(present); n > 0 && v != present[n-1] {
			if v > present[n-1] {
				c.Rises++
			} else {
				c.Falls++
			}
			steps = append(steps, math.Abs(v-present[n-1]))
		}
		present, c.whole = append(present, v), c.whole && v == math.Trunc(v)
	}
	if c.n = len(present); c.n > 0 {
		slices.Sort(present)
		c.low, c.middle, c.high = present[0], present[c.n/2], present[c.n-1]
	}
	if len(steps) > 0 {
		slices.Sort(steps)
		c.step = steps[(len(steps)-1)/2]
	}
	for _, step := range steps {
		if c.path += step; math.Abs(step-c.step) <= c.step/5 {
			c.even += 1 / float64(len(steps))
		}
	}
	return c
}

func (c course) Moves() int { return c.Rises + c.Falls }

// rising allows for the odd reboot or wild stamp.
func (c course) rising() bool { return c.Rises > 0 && c.Falls*10 <= c.Rises }

func (c course) oneWay() bool { return c.rising() || c.Falls > 0 && c.Rises*10 <= c.Falls }

// restless reports whether nearly every row differs from the last.
func (c course) restless() bool { return c.Moves()*10 >= (c.n-1)*9 }

func (c course) within(low, high float64) bool { return c.n > 0 && c.low >= low && c.high <= high }
