package audit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// summaryRows tells of a few rows that call themselves totals, and are read among the rest.
func (a rowChecks) summaryRows() string {
	var found [][]byte
	for i, r := range a.Records {
		if len(r.Values) > 0 && slices.ContainsFunc(r.Cells, func(c Cell) bool {
			return (c.Role == layout.Ignore || c.Role == layout.Channel) && len(c.Text) > 2 && len(c.Text) < 32 && scan.IsLetter(c.Text[0]) && sumsUp(c, i >= len(a.Records)-least/2)
		}) {
			found = append(found, r.Line.Text)
		}
	}
	if found == nil || len(found)*5 > len(a.Records) {
		return ""
	}
	return fmt.Sprintf("rows such as %s are read as samples; if they sum up others, take them out, or make their label a key with --layout", quote(found[0]))
}

// messageRows tells of a few rows that begin with a word where the others have a count, or all have
// another word, and are read as they are.
func (a rowChecks) messageRows() string {
	var worded []Record
	usual, counted := map[string]int{}, 0
	for _, r := range a.Records {
		if len(r.Values) == 0 || len(r.Cells) == 0 || a.Layout.Separator == "" || r.Cells[0].Role != layout.Ignore {
			continue
		} else if first := r.Cells[0].Text; syntax.IsNumber(first) {
			counted++
		} else if len(first) > 0 && !slices.ContainsFunc(first, scan.IsDigit) {
			worded = append(worded, r)
			usual[string(first)]++
		}
	}
	if counted == 0 && a.Layout.Header == nil {
		counted = len(worded)
		worded = slices.DeleteFunc(worded, func(r Record) bool { return usual[string(r.Cells[0].Text)]*10 > counted*9 })
	}
	if len(worded) == 0 || len(worded)*5 > counted {
		return ""
	}
	return fmt.Sprintf("rows such as %s begin with a word that the others lack, and their numbers are read as samples; if they are messages, list them in notes with --layout", quote(worded[0].Line.Text))
}

// sumsUp reports whether a cell is the label of a total. In the closing rows, so is a comment or another statistic.
func sumsUp(c Cell, closing bool) bool {
	const totals = " total totals subtotal sum average mean avg summe zwischensumme gesamt mittelwert moyenne "
	t := vocab.TitleOf(string(c.Text))
	return closing && t.Is(totals+"max min maximum minimum median sigma std stdev stddev ") || t.Has(totals) && !vocab.TitleOf(c.Name).Has(vocab.CommentWords)
}

// earlyReadings tells of a file that has a whole round of readings before the first of the stamps that time those below them.
func (a rowChecks) earlyReadings() string {
	at := a.firstTimed()
	if l := a.Layout; !l.Clock.Sparse || l.Habits.Opener != "" || at < 1 || !math.IsNaN(a.Records[at].Line.Arrival) || slices.ContainsFunc(l.Doubts, func(doubt string) bool { return strings.Contains(doubt, "opener") }) ||
		!slices.ContainsFunc(a.Records[:at], func(r Record) bool { return slices.Equal(r.Channels, a.Records[at].Channels) }) {
		return ""
	}
	return "each stamp is given to the readings below it, though some come before the first; if it follows its readings, every time is a round early: to match another source, give offset="
}

// strayEnds tells of a first or last row that is far from all others in every
// channel, as a count, a rate or a row of totals is.
func (a rowChecks) strayEnds() string {
	apart := func(last bool) (found bool) {
		for _, c := range a.channels {
			rest, end := c.values[3:len(c.values)-3], c.values[0]
			if last {
				end = c.values[len(c.values)-1]
			}
			if low, high := slices.Min(rest), slices.Max(rest); high > low {
				if found = math.Abs(end-(low+high)/2) > 3*(high-low); !found {
					return false
				}
			}
		}
		return found
	}
	if a.Layout.Separator != "" && apart(false) {
		return "the first row stands far apart from the rest; if it is no reading, set skip with --layout"
	} else if a.Layout.Separator != "" && a.Whole && a.clockless && apart(true) {
		return "the last row stands far apart from the rest; if it is no reading, leave it out with --until"
	}
	var untimed []Record
	for _, r := range a.Records {
		if len(r.Values) > 0 && math.IsNaN(r.Time) {
			untimed = append(untimed, r)
		}
	}
	if len(untimed) > 0 && len(untimed)*50 < len(a.Records) && (a.Layout.Separator != "" || a.Layout.Habits.Patterns != nil && !a.Layout.Clock.Sparse) {
		return fmt.Sprintf("a few rows such as %s have no time, and are read as samples; if they are none, list them in notes with --layout", quote(untimed[0].Line.Text))
	} else if len(untimed) > 0 && !a.clockless && a.Layout.Separator != "" && !a.Layout.Clock.Sparse && !a.Layout.Prefixed {
		return fmt.Sprintf("rows such as %s have no time, and are placed by the stamps round them; if another column times every row, name it with --time", quote(untimed[0].Line.Text))
	}
	return ""
}

// hoursAcross tells of rows a day apart that have a number for each hour, or part of one, and no names for them.
func (a rowChecks) hoursAcross() string {
	at := a.firstTimed()
	if at < 0 || a.Layout.Separator == "" || a.Layout.Clock.Kind != layout.Calendar || slices.ContainsFunc(a.Records, func(r Record) bool { return math.Mod(r.Time, 900) > 0 }) {
		return ""
	}
	numbered := 0
	for _, c := range a.Layout.Columns {
		if c.Role == layout.Channel && len(strings.TrimFunc(c.Name, func(r rune) bool { return !unicode.IsLetter(r) })) <= len("hour") && strings.ContainsAny(c.Name, "0123456789") {
			numbered++
		}
	}
	next := slices.IndexFunc(a.Records[at:], func(r Record) bool { return len(r.Values) > 0 && r.Time != a.Records[at].Time })
	if next < 0 || math.Abs(a.Records[at+next].Time-a.Records[at].Time) != 86400 || !slices.Contains([]int{24, 25, 48, 49, 96, 97}, numbered) {
		return ""
	}
	return fmt.Sprintf("each day's row has %d numbered columns, which are read as so many channels; if they are the times of day, give each a row of its own", numbered)
}

// strayNumbers tells of channels that are all but empty, as notes beside a spreadsheet's table are.
func (a rowChecks) strayNumbers() string {
	counts := make([]int, len(a.Channels))
	for _, r := range a.Records {
		for i, channel := range r.Channels {
			if !math.IsNaN(r.Values[i]) {
				counts[channel]++
			}
		}
	}
	var stray []string
	for channel, n := range counts {
		if n > 0 && n < least && n*20 < max(slices.Max(counts), len(a.Records)/8) && a.Layout.Syntax != syntax.TablesFormat {
			stray = append(stray, a.Channels[channel])
		}
	}
	if stray == nil {
		return ""
	}
	return fmt.Sprintf("there are hardly any numbers under %s; if they are notes or settings and no readings, give --ignore", list(stray))
}
