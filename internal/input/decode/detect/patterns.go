package detect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

const maxPatterns = 16

// phrase is a kind of line: text that recurs, with numbers and stamps in the same places.
type phrase struct {
	line  []byte // the first of its kind
	slots []slot
	rows  []int    // the places in the sample of all of its kind
	open  bool     // anything may follow its last slot
	read  []string // the values of its labels, which may be keys already
}

// slot is where a phrase has a value.
type slot struct {
	from, to int // in the first line
	timely   bool
	name     string
	values   []float64
}

// slotsOf finds a line's values, and the text that is left without them and its spaces.
func slotsOf(line []byte, stamps, comma bool) (slots []slot, rest []byte) {
	last, dated, timed := 0, false, false
	for i := 0; i < len(line) && len(slots) < syntax.MaxKeys; i++ {
		if n := syntax.AddressLength(line[i:]); n > 0 {
			rest, i = append(rest, line[i:i+n]...), i+n-1
			continue
		}
		value, n := syntax.ScanValue(line[i:], comma)
		s := slot{from: i, to: i + n, values: []float64{value}}
		if at, size := stampAt(line, i); stamps && size > 0 {
			s = slot{from: i, to: i + size, timely: true, values: []float64{at.Seconds}}
			dated, timed = dated || at.HasDate, timed || at.HasTime
		} else if n == 0 || !scan.IsDigit(line[i]) && i > 0 && i == last && (line[i] == '.' || !syntax.IsFraction(line[i:i+n])) || endsName(line, i, n) || isRuled(line, i) {
			if !scan.IsSpace(line[i]) {
				rest = append(rest, line[i])
			}
			continue
		}
		slots, last = append(slots, s), s.to
		if rest, i = append(rest, 0), last-1; s.timely {
			rest = append(rest, 1)
		}
	}
	if stamps && dated && !timed { // a date alone is more likely readings
		return slotsOf(line, false, comma)
	}
	return slots, rest
}

// stampAt reads the date, or the time with seconds, that begins a word.
func stampAt(line []byte, i int) (stamp.Stamp, int) {
	if i > 0 && (scan.IsDigit(line[i-1]) || scan.IsLetter(line[i-1])) {
		return stamp.Stamp{}, 0
	}
	s, size := stamp.Scan(line[i:])
	if text := line[i : i+size]; s.HasDate && (s.HasTime || size >= len("14/03/25")) || bytes.Count(text, []byte(":")) >= 2 {
		return s, size
	}
	return s, 0
}

// endsName reports whether the n bytes at i are the digit of a name such as the
// one in "CO2 885" or "CO2[885]".
func endsName(line []byte, i, n int) bool {
	return n == 1 && i > 0 && scan.IsLetter(line[i-1]) && i+2 < len(line) && bytes.ContainsAny(line[i+1:i+2], " [(>") && (scan.IsDigit(line[i+2]) || line[i+2] == '-' && i+3 < len(line) && scan.IsDigit(line[i+3]))
}

// isRuled reports whether the point at i only ends a row of them, or the dash a rule before a stamp.
func isRuled(line []byte, i int) bool {
	if i < 2 || line[i-1] != line[i] || line[i-2] != line[i] {
		return false
	}
	_, size := stampAt(line, i+1)
	return line[i] == '.' || line[i] == '-' && size > 0
}

// findPhrases returns the kinds of line that recur, as a syntax is given them.
func (e recordFinder) findPhrases(s *syntax.Syntax) []*phrase {
	phrases := e.groupLines(s, true)
	if slices.ContainsFunc(phrases, func(p *phrase) bool {
		return slices.ContainsFunc(p.slots, func(s slot) bool { return s.timely && s.wanders() })
	}) { // 12:34:56 is three readings
		return e.groupLines(s, false)
	}
	return phrases
}

func (e recordFinder) groupLines(s *syntax.Syntax, stamps bool) (phrases []*phrase) {
	kinds, comma := map[string]*phrase{}, s.Prose && e.labelsDecimalCommas() || !s.Prose && e.writesDecimalCommas()
	for row, l := range e.Lines {
		_, line := s.CutLead(l.Text)
		if len(line) > scan.MaxName || scan.IsComment(line) || !slices.ContainsFunc(line, scan.IsDigit) {
			continue
		}
		slots, rest := slotsOf(line, stamps, comma)
		p := kinds[string(rest)]
		if p == nil {
			kinds[string(rest)] = &phrase{line: line, slots: slots, rows: []int{row}}
			continue
		}
		for i := range slots {
			p.slots[i].values = append(p.slots[i].values, slots[i].values...)
		}
		if p.rows = append(p.rows, row); len(p.rows) == runLines && len(slots) > 0 {
			phrases = append(phrases, p)
		}
	}
	slices.SortFunc(phrases, func(a, b *phrase) int { return a.rows[0] - b.rows[0] })
	return phrases
}

// wanders reports whether the values go up and down, as no count or time does.
func (s *slot) wanders() bool {
	run := CourseOf(s.values)
	return run.Moves() >= ChangeLines && min(run.Rises, run.Falls)*4 >= run.Moves()
}

func (s *slot) changes() bool { return slices.Min(s.values) < slices.Max(s.values) }

// String spells the phrase as a pattern.
func (p *phrase) String() string {
	var out strings.Builder
	last, escape := 0, strings.NewReplacer("{", "{{").Replace
	for _, s := range p.slots {
		mark := map[bool]string{true: syntax.StampMark}[s.timely]
		out.WriteString(escape(string(p.line[last:s.from])) + "{" + s.name + mark + "}")
		last = s.to
	}
	if p.open {
		out.WriteString(syntax.Rest)
	} else {
		out.WriteString(escape(string(p.line[last:])))
	}
	return string(bytes.Join(bytes.FieldsFunc([]byte(out.String()), func(r rune) bool { return r == ' ' || r == '\t' }), []byte(" ")))
}

func patternsOf(phrases []*phrase) (patterns []string) {
	for _, p := range phrases {
		patterns = append(patterns, p.String())
	}
	return patterns
}

// findPatterns returns the phrases that most lines of the sample are made of, with a name for each value.
func (e recordFinder) findPatterns() []*phrase {
	phrases, lines := e.findPhrases(syntax.Named(syntax.PatternFormat)), 0
	for _, p := range phrases {
		lines += len(p.rows)
	}
	if len(phrases) > maxPatterns || lines*2 < len(e.Lines)-e.loneStamps() || lines < e.Least || differInHex(phrases) {
		return nil
	}
	for _, p := range phrases {
		p.joinNames()
		p.nameSlots()
	}
	tellApart(phrases)
	return phrases
}

// differInHex reports whether phrases differ only where hexadecimal digits pass for words.
func differInHex(phrases []*phrase) bool {
	strip := func(p *phrase) []byte {
		return slices.DeleteFunc(bytes.Clone(p.line), func(c byte) bool { return scan.IsDigit(c) || c-'A' < 6 })
	}
	return len(phrases) > 3 && !slices.ContainsFunc(phrases, func(p *phrase) bool { return !bytes.Equal(strip(p), strip(phrases[0])) })
}

// findUnlabelled returns patterns for the readings and the stamps that stand
// among a syntax's labels, and have none. A stamp counts only if a clock is wanted, it runs on, and each round of lines has it.
func (e recordFinder) findUnlabelled(s *syntax.Syntax, clock bool) []string {
	var fields []syntax.Field
	parser := syntax.Parser{State: &syntax.State{}}
	parser.Emit = func() { fields = parser.Fields }
	phrases, rounds := e.findPhrases(s), 0
	for _, p := range phrases {
		rounds = max(rounds, len(p.rows))
	}
	phrases = slices.DeleteFunc(phrases, func(p *phrase) bool {
		fields = nil
		parser.Run(s, p.line)
		for _, f := range fields {
			p.read = append(p.read, string(f.Text))
		}
		p.nameSlots()
		adds := false
		for i := range p.slots {
			at := &p.slots[i]
			within := func(text []byte) bool {
				from := scan.Offset(p.line, text)
				if from < 0 { // the parser has made a copy
					return bytes.Contains(text, p.line[at.from:at.to])
				}
				return from < at.to && at.from < from+len(text)
			}
			read := slices.ContainsFunc(fields, func(f syntax.Field) bool { return within(f.Text) || within(f.Name) })
			after, run := p.line[at.to:], CourseOf(at.values)
			uptime := at.from == 0 && vocab.SecondsIn(string(scan.Trim(after[:syntax.UnitLength(after)]))) > 0 && run.rising()
			times := clock && (uptime || at.timely && run.Falls*10 <= run.Rises) && len(p.rows)*4 >= rounds
			switch {
			case read || !times && (at.timely || !at.wanders() || !isWord(p.line, at.from, at.to) || p.namedByUnit(i)):
				at.name = syntax.Unread
			case uptime:
				at.name, adds = "time", true
			default:
				adds = adds || at.changes()
			}
		}
		p.leaveOpen()
		return !adds || !p.open && len(p.rows)*maxPatterns < len(e.Lines)/2
	})
	tellApart(phrases)
	return slices.Compact(patternsOf(phrases[:min(len(phrases), maxPatterns)]))
}

// leaveOpen ends a phrase at its last stamp, if it adds nothing else, so that a rare remark does not cost a line its time.
func (p *phrase) leaveOpen() {
	end := 0
	for i, s := range p.slots {
		if s.name != syntax.Unread && !s.timely {
			return
		} else if s.name != syntax.Unread {
			end = i + 1
		}
	}
	p.slots, p.open = p.slots[:end], true
}

// isWord reports whether a number, with its unit, is no part of a code, an address or a time.
func isWord(line []byte, from, to int) bool {
	to += syntax.UnitLength(line[to:])
	return (from == 0 || bytes.ContainsAny(line[from-1:from], " \t")) && (to == len(line) || bytes.ContainsAny(line[to:to+1], " \t,;|)"))
}
