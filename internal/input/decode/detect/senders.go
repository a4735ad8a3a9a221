package detect

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// findSenders chooses the columns whose values part the rows into channels.
func (p senderFinder) findSenders(out *rules.Plan, times []float64) {
	var values []int
	for i, c := range p.columns {
		if out.Roles[i] == rules.ValueRole && (!c.title.Is(vocab.SenderWords) || c.name == "Id") || out.Roles[i] != rules.ClockRole && c.title.Is(vocab.ValueWords) && c.numbers > 0 {
			values = append(values, i)
		}
	}
	lone := len(values) == 1 && (p.columns[values[0]].title.Is(vocab.ValueWords) || p.columns[values[0]].name == "")
	long := lone && p.columns[values[0]].name != ""
	keys := make([]string, p.rows) // each row's senders so far
	varies := false
	const byName, byNumbers = 0, 2 // between them come columns of words, which make better names than numbers
	for pass := range byNumbers + 1 {
		for i, c := range p.columns {
			if out.Roles[i] == rules.ClockRole || p.timely[i] || out.Units[i-1].Beside || c.given != nil || out.Roles[i] == rules.ValueRole && c.title.NamesIdentifier() || c.stamped() || c.filled() == 0 && !c.extra || len(values) == 1 && values[0] == i {
				continue
			}
			tag := c.extra && c.name == syntax.TagKey
			named := tag || c.title.Is(vocab.SenderWords) || lone && !c.numeric() && c.title.Is(vocab.NameWords+"n path ")
			// The word that begins each row of one number is its name, even if the sample shows no other.
			if lone && c.name == "" && i == 0 && values[0] == 1 && c.texts == p.rows && c.distinct() == 1 && p.usual == number.Point && !syntax.IsKey(c.first()) {
				named, long = true, true
			}
			if named != (pass == byName) || !named && c.numeric() != (pass == byNumbers) || len(out.Senders) >= 4 && (!named || !lone || len(out.Senders) == 8 || c.distinct() == 1) {
				continue
			}
			anyNumber := c.numeric() && !named && !c.title.NamesIdentifier() && !c.title.Is(vocab.NameWords) && !c.extra
			if anyNumber && (len(out.Senders) > 0 || out.Clock.Kind != sample.Calendar || !p.numbersSenders(i, keys, values, times)) && !p.takesTurns(i, keys, values, times) {
				continue
			}
			r := recurrenceOf(c, keys, times, len(p.arrivals))
			r.jumps = !anyNumber && !tag && p.nearness(c, keys, values) > 2
			if tag && r.rows >= 64 && r.distinct*2 > r.rows && r.clashes == 0 && len(values) > 1 { // it has a count or a time in it
				continue
			}
			if !tag && !anyNumber && (r.marksSpells(c, times) && !lone || !p.partsRows(c, r, named, lone, len(values) > 0 && i < values[0])) {
				continue
			}
			if anyNumber && len(values) == 2 && slices.Contains(values, i) && out.Clock.Kind != sample.Calendar && c.name != "" { // numbers name a lone column's channels
				values, lone = slices.DeleteFunc(values, func(v int) bool { return v == i }), true
			}
			out.Senders, out.Roles[i], c.why = append(out.Senders, i), rules.SenderRole, "it names the sender"
			if !named {
				c.why = "its values take turns, or share times"
			}
			varies = varies || r.recurring > 1 || tag && p.tagged && c.first() != nil || !tag && (r.distinct > 1 || long || !p.table && p.sight == Glimpse)
			for row, cell := range c.cells {
				keys[row] += string(cell) + "\x00"
			}
		}
	}
	slices.Sort(out.Senders)
	if out.Long = lone && varies; out.Long {
		out.Roles[values[0]] = rules.ValueRole
	}
	if !varies && len(out.Senders) > 0 {
		row := commonest(keys)
		cells := make([][]byte, len(p.columns))
		for _, i := range out.Senders {
			cells[i] = p.columns[i].cells[row]
		}
		out.Usual = string(out.AppendSender(nil, cells))
	}
}

func commonest(keys []string) (row int) {
	counts := map[string]int{}
	for i, key := range keys {
		if counts[key]++; counts[key] > counts[keys[row]] {
			row = i
		}
	}
	return row
}

// recurrence describes how the values of a column come and go.
type recurrence struct {
	rows, distinct int
	recurring      int  // values seen more than once
	novel          bool // it parts rows that the senders so far do not
	switches       int  // rows whose value differs from the last
	cyclic         int  // rows whose value came back after the same count of rows as before
	// clashes counts rows that repeat a time of their sender's, and
	// left those that still do once this column is a sender too.
	clashes, left int
	rewinds       int // switches at which time goes back
	untimed, even bool
	jumps         bool // the readings carry on from its value's last row, not from the row before
}

// recurrenceOf follows a column, of which only the leading rows are sure to be consecutive.
func recurrenceOf(c *column, keys []string, times []float64, leading int) recurrence {
	type history struct{ count, row, gap int }
	var r, start recurrence
	seen, pairs := map[string]history{}, map[string]string{}
	type moment struct {
		sender, value string
		time          float64
	}
	taken := map[moment]bool{}
	previous, way := -1, 1.0
	if run := CourseOf(times); run.Falls > 10*run.Rises { // the newest come first
		way = -1
	}
	for row, cell := range c.cells {
		if len(cell) == 0 && !c.extra {
			continue
		}
		value := string(cell)
		h := seen[value]
		if gap := row - h.row; h.count > 0 {
			if gap == h.gap && gap > 1 {
				r.cyclic++
			}
			h.gap = gap
		}
		if h.count, h.row = h.count+1, row; h.count == 2 {
			r.recurring++
		}
		if other, ok := pairs[keys[row]]; ok && other != value {
			r.novel = true
		}
		seen[value], pairs[keys[row]] = h, value
		if previous >= 0 && !bytes.Equal(cell, c.cells[previous]) {
			if r.switches++; times != nil && way*times[row] < way*times[previous] && !stamp.PassesMidnight(times[0], times[previous], times[row]) {
				r.rewinds++
			}
		}
		if times != nil && !math.IsNaN(times[row]) {
			before, after := moment{keys[row], "", times[row]}, moment{keys[row], value + " ", times[row]}
			if taken[before] {
				r.clashes++
			}
			if taken[after] {
				r.left++
			}
			taken[before], taken[after] = true, true
		}
		if r.rows, previous = r.rows+1, row; row < leading {
			start = r
		}
	}
	if start.rows > 0 {
		r.cyclic = max(r.cyclic, start.cyclic*r.rows/start.rows)
	}
	r.distinct, r.untimed, r.even = len(seen), times == nil, times != nil && r.clashes == 0 && CourseOf(times[:min(leading, len(times))]).even > 0.95
	return r
}

// marksSpells reports whether a column with a sender's name only labels stretches
// of one evenly timed series, as a trading "signal" of long or short does.
func (r recurrence) marksSpells(c *column, times []float64) bool {
	return c.title.Is(" signal model series field ") && r.clashes == 0 && r.rewinds == 0 && r.distinct > 1 &&
		r.switches >= r.distinct && r.cyclic*2 < r.rows && r.switches*2 < r.rows && CourseOf(times).even > 0.6
}

// partsRows judges one column. Named says that its title is a sender's, lone that
// there is a single column of values, and leading that it stands before them.
func (p senderFinder) partsRows(c *column, r recurrence, named, lone, leading bool) bool {
	if c.numeric() {
		// "cpu" and "signal" are as often readings as names.
		run := c.run
		if !run.whole || c.dressed > 0 || r.distinct == 1 && strings.Contains(c.name, ".") && !c.title.Has(" id ") {
			return false
		}
		if named = named && c.title.Has(" id device node sensor station channel addr address "); named && r.distinct == r.rows && r.rows > 1 && (run.oneWay() || p.sight != Glimpse) {
			return false
		}
		if named && r.distinct > 1 && !c.title.Has(" id ") && r.cyclic*2 < r.rows && r.switches > r.distinct && r.clashes == 0 && p.sight != Glimpse && !lone {
			return false
		}
		named = named && (r.distinct > 1 || c.title.Has(" id ") || p.sight != Glimpse) && (len(p.columns) > 2 || r.distinct <= 16)
	} else if c.measured() {
		return false
	}
	recurs := r.distinct*2 <= r.rows
	switch {
	case named && c.title.Is(vocab.NameWords) && r.distinct > 1 && r.switches == r.distinct-1 && r.rewinds == 0 && r.clashes > 0 && r.left == r.clashes:
		return false // it names stretches, such as files end to end, and another column parts their rows
	case named && r.distinct == r.rows && r.rows >= 64 && len(c.first()) >= 32 && r.clashes*10 < r.rows*9:
		return false // each reading has an identifier of its own
	case named:
		// A sample of a long table may be all one time, with no name twice.
		return recurs || r.clashes*2 > r.rows || lone && !c.numeric() && !c.title.Is(" id ") || p.sight == Glimpse && r.rows < 16
	case r.distinct < 2 || !r.novel || r.rows*2 < p.rows, r.distinct == 7 && r.clashes == 0 && !slices.ContainsFunc(c.cells, func(cell []byte) bool { return !stamp.IsWeekday(cell) }):
		return false
	case r.clashes*5 >= r.rows && r.left*10 <= r.clashes:
		return recurs || !c.numeric() && r.clashes*10 >= r.rows*9 && lone
	}
	remark := c.title.Has(vocab.RemarkWords)
	// Without times, nothing but the name in each row says where one series ends.
	grouped := r.switches == r.distinct-1 && (r.rewinds == r.switches || r.untimed && lone && !remark && !c.numeric())
	interleaved := !c.numeric() && r.switches*2 > r.rows && (leading && !remark && (lone || c.name == "") || c.title.Is(vocab.NameWords) || c.title.NamesIdentifier())
	// Senders may write in batches, or at unequal rates.
	comesBack := r.switches > r.distinct && r.recurring > 1 && !remark && (!c.numeric() || c.title.NamesIdentifier())
	if r.cyclic*10 >= r.rows*8 && !c.title.Has(" day weekday dow month season shift ") {
		return recurs
	}
	// Rows at even steps are one series, unless the readings say otherwise.
	owner := c.title.EndsIn(vocab.OwnerWords) && (r.jumps || !r.even)
	batched := comesBack && (owner || r.rewinds*3 >= r.switches && r.rewinds >= 3 && !r.even || r.jumps && c.title.Has(vocab.NameWords+vocab.SenderWords))
	parts := recurs && (grouped || interleaved || batched)
	if parts && c.name != "" && !c.title.Is(vocab.NameWords) {
		p.doubt("%q is taken to name the senders, whose rows become channels of their own; if it only describes the rows, change its role with --layout", c.name)
	}
	return parts
}

// nearness says how many times nearer the channels are, when a column's value comes back, to where
// that value left them than to the row before. A quarter of them reach it. It is NaN if none tells.
func (p senderFinder) nearness(c *column, keys []string, channels []int) float64 {
	var ratios []float64
	for _, i := range channels[:min(len(channels), 16)] {
		values, last := p.columns[i].values, map[string]int{}
		var own, other float64
		returns := 0
		for row, cell := range c.cells[:min(p.rows, len(p.arrivals))] {
			before, ok1 := last[keys[row]]
			same, ok2 := last[keys[row]+"\x01"+string(cell)]
			if a, b := math.Abs(values[row]-values[same]), math.Abs(values[row]-values[before]); ok1 && ok2 && same != before && !math.IsNaN(a+b) {
				own, other, returns = own+a, other+b, returns+1
			}
			last[keys[row]], last[keys[row]+"\x01"+string(cell)] = row, row
		}
		if returns >= 4 && own > 0 {
			ratios = append(ratios, other/own)
		}
	}
	if slices.Sort(ratios); ratios == nil {
		return math.NaN()
	}
	return ratios[len(ratios)-(len(ratios)+3)/4]
}
