package detect

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// candidate is a possible clock, tried on the sample.
type candidate struct {
	rules.Clock
	times   []float64
	course  course
	doubt   string // a warning to give if it is chosen
	problem error  // likewise, an error
	rival   string // names a clock that is as good, and differs
	// weak marks a clock whose name only hints at time, and assumed one whose
	// unit nothing states.
	weak, assumed bool
	zoned         bool // its stamps name their zone
}

// try reads the sample with the candidate's clock.
func (p *sheet) try(c *candidate) *candidate {
	c.times = make([]float64, p.rows)
	cells := make([][]byte, len(p.columns))
	for row := range c.times {
		for i, part := range c.Parts {
			if cell := p.columns[part.Column].cells[row]; len(cell) > 0 || p.table || i == len(c.Parts)-1 { // a date may have a line to itself
				cells[part.Column] = cell
			}
		}
		var ok bool
		if c.times[row], ok = c.Read(cells, p.options.Zone); !ok {
			c.times[row] = math.NaN()
		}
	}
	c.course = CourseOf(c.times)
	return c
}

// findClock chooses the clock, and marks every column that tells the time.
func (p clockChooser) findClock() (*candidate, error) {
	named, err := p.namedColumn()
	if err != nil {
		return nil, err
	}
	if c := p.givenClock(); c != nil {
		p.markTwins(c)
		return c, nil
	}
	var candidates []*candidate
	if c := p.reader().calendarColumns(); c != nil {
		candidates = append(candidates, p.reader().extend(c))
	}
	for i, column := range p.columns {
		var c *candidate
		switch {
		case (p.timely[i] || column.given != nil) && i != named:
		case column.stamped():
			c = p.reader().textClock(i)
		case column.numeric():
			c = p.reader().numericClock(i, i == named)
		}
		if c != nil {
			candidates = append(candidates, p.reader().extend(c))
		}
	}
	if len(candidates) == 0 {
		candidates = p.reader().formattedClocks()
	}
	if c := p.pacedColumn(p.statedStep); c != nil && len(candidates) == 0 {
		candidates = append(candidates, c)
	}
	best := &candidate{}
	for _, c := range candidates {
		uses := slices.ContainsFunc(c.Parts, func(part rules.Part) bool { return part.Column == named })
		if c.course.n > 0 && (named < 0 || uses) && (best.Parts == nil || p.better(c, best)) {
			best = c
		}
		if !c.weak {
			p.markTimely(c)
		}
	}
	if named >= 0 && best.Parts == nil {
		c := p.columns[named]
		return nil, fmt.Errorf("--time %s: %q is not a time that lagtop can read; name another column, or give --time none and --rate", p.options.TimeColumn, scan.Clip(c.first(), 40))
	}
	// One date on every row says when a run began, not when a row was taken.
	frozen := named < 0 && best.Parts != nil && best.course.Moves() == 0 && p.rows >= 3 && (p.dateOnly(best) || p.sight == Whole)
	if frozen && scan.HasPrefix(p.columns[best.Parts[0].Column].first(), "+") { // always as long after the last
		best.SinceLast, frozen = true, false
	}
	if frozen && p.statedStep == 0 && p.rows >= 8 && p.options.TimeColumn == "" {
		p.doubt("every row has the time %q, which is therefore no clock, and lags are in rows; give --rate for seconds", scan.Clip(p.columns[best.Parts[0].Column].first(), 40))
	}
	if frozen || strings.EqualFold(p.options.TimeColumn, "none") {
		return &candidate{}, nil
	}
	if best.weak && !p.columns[best.Parts[0].Column].title.Only(vocab.TimeWords+vocab.TimeQualifiers+"test run total ") && best.course.even < 0.9 {
		p.doubt("%q is taken for the clock; if it is a reading, give --time none", p.columns[best.Parts[0].Column].name)
	}
	if named < 0 {
		best.rival = p.rivalOf(best, candidates)
	}
	p.markTimely(best)
	p.markTwins(best)
	return best, best.problem
}

func (p *sheet) dateOnly(c *candidate) bool {
	if len(c.Parts) != 1 {
		return false
	}
	s, ok := stamp.Parse(p.columns[c.Parts[0].Column].first())
	return ok && !s.HasTime || c.Parts[0].Kind == rules.PackedPart
}

func (p *sheet) markTimely(c *candidate) {
	for _, part := range c.Parts {
		p.timely[part.Column] = true
	}
}

// namedColumn returns the column that --time names, or -1.
func (p clockChooser) namedColumn() (int, error) {
	want := p.options.TimeColumn
	if want == "" || strings.EqualFold(want, "none") {
		return -1, nil
	}
	var names []string
	for _, matches := range []func(i int, name string) bool{
		func(_ int, name string) bool { return name == want },
		func(_ int, name string) bool {
			return strings.EqualFold(name, want) || strings.EqualFold(vocab.Leaf(name), want)
		},
		func(i int, _ string) bool {
			return p.table && (want == strconv.Itoa(i+1) || want == syntax.ColumnName(i))
		},
		func(_ int, name string) bool {
			return len(vocab.TitleOf(name)) > 0 && vocab.TitleOf(name)[0] == strings.ToLower(want)
		},
	} {
		names = names[:0]
		for i, c := range p.columns {
			if !c.extra && matches(i, c.name) {
				return i, nil
			}
			if !c.extra && c.name != "" && len(names) < 12 {
				names = append(names, strconv.Quote(c.name))
			}
		}
	}
	if len(names) == 0 {
		return -1, fmt.Errorf("--time %s: the columns have no names; give the column's number, from 1", want)
	}
	return -1, fmt.Errorf("--time %s: there is no such column among %s", want, strings.Join(names, ", "))
}

// better ranks clocks: a well-named one, then one that tells rows apart, the
// device's before a logger's, the calendar, and even steps.
func (p clockChooser) better(a, b *candidate) bool {
	movesA, movesB := a.course.Moves(), b.course.Moves()
	extraA, extraB := p.columns[a.Parts[0].Column].extra, p.columns[b.Parts[0].Column].extra
	counts := func(c *candidate) bool {
		return c.course.whole && p.columns[c.Parts[0].Column].title.Has(vocab.CounterWords)
	} // as "Time Step" does
	filed := func(c *candidate) bool { // when a row was stored, not when it was measured
		return p.columns[c.Parts[0].Column].title.Has(" modified updated created inserted ingested published ")
	}
	switch {
	case a.course.n*2 < b.course.n || b.course.n*2 < a.course.n:
		return a.course.n > b.course.n
	case (p.rows >= 16 || p.rows >= 3 && (p.dateOnly(a) || p.dateOnly(b))) && (movesA*50 < movesB || movesB*50 < movesA) && (a.weak == b.weak || min(movesA, movesB) == 0 && p.sight != Glimpse):
		return movesA > movesB
	case a.weak != b.weak:
		return b.weak
	case filed(a) != filed(b) && min(movesA, movesB)*8 >= max(movesA, movesB):
		return filed(b)
	case a.weak && counts(a) != counts(b):
		return counts(b)
	case a.assumed != b.assumed:
		return b.assumed
	case extraA != extraB && min(movesA, movesB)*2 >= max(movesA, movesB):
		return extraB
	case (a.Kind == sample.Calendar) != (b.Kind == sample.Calendar):
		return a.Kind == sample.Calendar
	}
	if a.zoned != b.zoned && min(movesA, movesB)*10 >= max(movesA, movesB)*9 {
		return a.zoned
	}
	// One that mostly copies another, but sometimes stands still, is the time of a batch.
	if movesA != movesB && agreeing(a.times, b.times)*2 > p.rows {
		return movesA > movesB
	}
	merit := func(c *candidate) float64 { return float64(c.course.Moves()) * (1 + c.course.even) }
	return merit(a) > 1.1*merit(b)
}

func agreeing(a, b []float64) (rows int) {
	for i := range a {
		if a[i] == b[i] {
			rows++
		}
	}
	return rows
}
