package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// leftover is text that became no value, time or key: an ignored column, or the
// words at one place in lines of one kind.
type leftover struct {
	name    string   // of a column
	texts   []string // by record, and empty where it has none
	present []string
}

func (l *leftover) String() string {
	if l.name == "" {
		return "text such as " + quote(l.present[0])
	}
	return fmt.Sprintf("%s (text such as %s)", quote(l.name), quote(l.present[0]))
}

func (s *Sample) leftovers() (all []*leftover) {
	type place struct {
		kind string
		word int
	}
	found := map[place]*leftover{}
	add := func(record int, at place, name string, text []byte) {
		if found[at] == nil && len(all) < 256 {
			found[at] = &leftover{name: name, texts: make([]string, len(s.Records))}
			all = append(all, found[at])
		}
		if l := found[at]; l != nil && len(text) > 0 {
			l.texts[record], l.present = string(text), append(l.present, string(text))
		}
	}
	for i, r := range s.Records {
		for _, c := range r.Cells {
			if c.Role == layout.Ignore {
				add(i, place{c.Name, -1}, c.Name, c.Text)
			}
		}
		kind, words := s.residue(i)
		for n, word := range words {
			add(i, place{kind, n}, "", word)
		}
	}
	return slices.DeleteFunc(all, func(l *leftover) bool {
		return len(l.present) < least/2 || len(distinct(l.present)) < 2 && (l.name != "" || len(l.present)*10 > len(l.texts)*9)
	})
}

// residue returns the words of a line that are in none of its cells, and what tells
// its kind of line from others. A line of several records has no one residue.
func (s *Sample) residue(i int) (kind string, words [][]byte) {
	r := s.Records[i]
	text := r.Line.Text
	shared := func(j int) bool { return j >= 0 && j < len(s.Records) && &s.Records[j].Line.Text[0] == &text[0] }
	if len(text) > 4096 || r.Cells != nil && (!s.Prose || shared(i-1) || shared(i+1)) {
		return "", nil
	}
	rest := bytes.Clone(text)
	for _, c := range r.Cells {
		at := scan.Offset(text, c.Text)
		if at < 0 {
			if !bytes.Contains(rest, c.Text) { // its sign may stand apart
				c.Text = bytes.TrimLeft(c.Text, "+-")
			}
			at = bytes.Index(rest, c.Text)
		}
		if kind += strings.Map(dropDigit, c.Name); at >= 0 { // a label may have taken in a time
			clear(rest[at : at+len(c.Text)])
		}
		if at = bytes.Index(rest, []byte(c.Name)); at >= 0 && s.Layout.Habits.Captures != nil {
			clear(rest[at : at+len(c.Name)])
		}
	}
	words = bytes.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("\x00 \t,;|=\"", r) })
	words = slices.DeleteFunc(words, func(word []byte) bool { // a label would shift with the words before it
		return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Name == string(bytes.TrimSuffix(word, []byte(":"))) })
	})
	if r.Cells == nil && len(words) > 0 {
		kind = string(bytes.TrimFunc(words[0], func(r rune) bool { return !unicode.IsLetter(r) }))
	}
	return kind, words[:min(len(words), 32)]
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// course gives the shares of texts that come after and before the last, as times sort.
func (l *leftover) course() (rises, falls float64) {
	var orders []float64
	for i, text := range l.present[1:] {
		last := l.present[i]
		orders = append(orders, float64(cmp.Or(cmp.Compare(len(text), len(last)), cmp.Compare(text, last))))
		if a, b := number.Read([]byte(text), number.Either), number.Read([]byte(last), number.Either); a.Kind.IsNumber() && b.Kind.IsNumber() {
			orders[i] = a.Value - b.Value
		}
	}
	return share(orders, positive), share(orders, negative)
}

func (l *leftover) ordered() bool {
	rises, falls := l.course()
	return min(rises, falls) < 0.2*(rises+falls)
}

// changes reports whether the texts are many different numbers, or have them within.
func (l *leftover) changes() bool {
	return share(l.present, func(text string) bool { return strings.ContainsAny(text, "0123456789") }) > 0.5 && len(distinct(l.present)) >= least/2
}

// listed reports whether it is a column of numbers, which the layout has accounted for.
func (l *leftover) listed() bool {
	return l.name != "" && share(l.present, func(text string) bool { return number.Read([]byte(text), number.Either).Kind.IsNumber() }) >= 0.2
}

// unreadTime tells of text that runs on as a time does, where the clock is missing or much coarser.
func (a textChecks) unreadTime() string {
	for _, l := range a.leftovers {
		_, falls := l.course()
		first := l.present[0]
		digits := share([]byte(first), scan.IsDigit) * float64(len(first))
		if a.Timed || !l.changes() || !l.ordered() && !vocab.TitleOf(l.name).NamesClock() || l.listed() || digits < 6 && !strings.ContainsAny(strings.Trim(first, ".:"), ".:") && !vocab.TitleOf(l.name).Has(vocab.TimeWords) && !l.strides() && falls == 0 {
			continue
		}
		var times []float64
		for i, r := range a.Records {
			if l.texts[i] != "" {
				times = append(times, r.Time)
			}
		}
		if a.clockless {
			return fmt.Sprintf("%v is not read as a clock, so lags are in rows; give its format with --layout, or --rate for seconds", l)
		} else if 2*len(slices.Compact(times)) <= len(distinct(l.present)) && strings.ContainsAny(first, ".:") {
			return fmt.Sprintf("%v is not read as a clock, though it tells more rows apart; name it with --time, or give its format with --layout", l)
		}
	}
	return ""
}

// strides reports whether the digits step by more than a count of lines would.
func (l *leftover) strides() bool {
	value := func(text string) float64 {
		return number.Read([]byte(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })), number.Point).Value
	}
	return math.Abs(value(l.present[len(l.present)/8+1])-value(l.present[len(l.present)/8])) > 1
}

// commentedRows tells of a sample that is mostly comments, below its first row, with numbers that change.
func (a textChecks) commentedRows() string {
	comments := slices.DeleteFunc(slices.Clone(a.Asides), func(l scan.Line) bool { return !scan.IsComment(l.Text) })
	if len(comments) < least || len(comments)*2 < len(a.Records) || !slices.ContainsFunc(a.leftovers, (*leftover).changes) {
		return ""
	}
	return fmt.Sprintf("most lines, such as %s, are taken for comments and skipped; if they are rows, take the sign off them, or give captures with --layout", quote(comments[len(comments)/2].Text))
}

// severalNumbers knows a cell such as a position, which may well move one way.
var severalNumbers = regexp.MustCompile(`^[-+(]?[\d.]+[ ,;/]+[-+]?\d+\.\d+`)

// unreadNumbers tells of digits that became nothing, and go up and down or are all that changes.
func (a textChecks) unreadNumbers() string {
	isCode := func(text string) bool { // a hash, a checksum or another time
		_, timely := stamp.Parse([]byte(text))
		return timely && !a.clockless || text[0] == '*' || len(text) >= 16 && !strings.ContainsAny(text, ". ")
	}
	still := len(a.channels) > 0 && !slices.ContainsFunc(a.channels, func(c *series) bool { return slices.Min(c.values) < slices.Max(c.values) })
	for _, l := range a.leftovers {
		if t := vocab.TitleOf(l.name); l.changes() && (!l.ordered() || still || l.name != "" && !a.clockless && !t.Has(vocab.TimeWords) && severalNumbers.MatchString(l.present[0])) && !l.listed() && share(l.present, isCode) < 0.5 && !t.NamesIdentifier() && !t.Has(vocab.CommentWords) && (!t.Has(" crc chk checksum hash ") || strings.Contains(l.present[0], ".")) {
			return fmt.Sprintf("the changing numbers in %v are not read; to read them, give captures with --layout", l)
		}
	}
	return ""
}

// droppedNumbers tells of numbers that were taken to describe a list of rows, but change as readings do.
func (a textChecks) droppedNumbers() string {
	texts := map[string][]string{}
	for _, c := range a.Dropped {
		if texts[c.Name] = append(texts[c.Name], string(c.Text)); len(texts[c.Name]) == least {
			if l := (&leftover{name: c.Name, present: texts[c.Name]}); l.changes() && !l.ordered() && !vocab.TitleOf(c.Name).NamesIdentifier() {
				return fmt.Sprintf("the changing numbers in %v stand beside a list of rows, and are not read; to read them, give captures with --layout", l)
			}
		}
	}
	return ""
}

// unusedKey tells of a few words that part a channel's rows into different series. Where the
// clock runs on through their changes, they may only name the phases of one.
func (a textChecks) unusedKey() string {
	for _, l := range a.leftovers {
		kinds, remark := len(distinct(l.present)), vocab.TitleOf(l.name).Has(vocab.RemarkWords+vocab.CommentWords)
		for _, c := range a.channels[:min(len(a.channels), 16)] {
			if kinds < 2 || kinds > 64 || share(c.records, func(i int) bool { return l.texts[i] != "" }) < 0.9 {
				continue
			}
			var own, other float64
			var switches, returns, rewinds int
			last, way := map[string]int{}, c.way()
			for i, record := range c.records {
				before, known := last[l.texts[record]]
				if last[l.texts[record]] = i; i == 0 || known && before == i-1 {
					continue
				}
				if switches++; way*c.times[i] <= way*c.times[i-1] && !stamp.PassesMidnight(c.times[0], c.times[i-1], c.times[i]) {
					rewinds++
				}
				if known && c.stretches[before] == c.stretches[i] {
					own, other, returns = own+math.Abs(c.values[i]-c.values[before]), other+math.Abs(c.values[i]-c.values[i-1]), returns+1
				}
			}
			blocks := switches == len(last)-1 && switches > 0 && len(c.values) >= least*len(last) && (a.clockless && !remark || rewinds == switches && !c.coarse())
			if blocks || returns >= 4 && own > 0 && 2*own < other && (!remark || rewinds*2 > switches) {
				return fmt.Sprintf("%s is read as one series, though %v seems to part it into several; if so, make that a key with --layout", quote(c.name), l)
			}
		}
	}
	return ""
}
