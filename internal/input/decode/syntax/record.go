// Package syntax parts one line: into its prefixes, and then into cells or named values.
package syntax

import (
	"cmp"
	"regexp"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/protocol"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// Syntax is a format whose lines name their values.
type Syntax struct {
	Format string
	// parse passes each record of a line, whose prefixes have been cut, to
	// p.emit, and returns how many bytes it understood. If that is 0 it has
	// emitted nothing.
	parse func(p *Parser, text []byte) int
	// Prose marks free text, in which a name must recur to be believed.
	Prose bool
	// Literal marks a protocol in which every name is a measurement's, never a
	// clock's or a sender's.
	Literal  bool
	comments bool // parse is given them too
}

// All are in order of preference.
var All = [...]Syntax{
	{Format: "json", parse: (*Parser).json},
	{Format: "nmea", parse: wire((*protocol.Parser).NMEA), Literal: true},
	{Format: "teleplot", parse: wire((*protocol.Parser).Teleplot), Literal: true},
	{Format: "statsd", parse: wire((*protocol.Parser).StatsD), Literal: true},
	{Format: "prometheus", parse: wire((*protocol.Parser).Prometheus), Literal: true, comments: true},
	{Format: "graphite", parse: wire((*protocol.Parser).Graphite), Literal: true},
	{Format: "influx", parse: wire((*protocol.Parser).Influx)},
	{Format: "labelled", parse: (*Parser).labelled, Prose: true, comments: true},
	{Format: TablesFormat, parse: (*Parser).tables, comments: true},
	{Format: CapturesFormat, parse: (*Parser).captures},
	{Format: PatternFormat, parse: (*Parser).pattern},
}

func Named(format string) *Syntax {
	for i := range All {
		if All[i].Format == format {
			return &All[i]
		}
	}
	return nil
}

// The columns of a plan for records begin with those of the lead.
const (
	StampColumn, TagColumn, LeadColumns = 0, 1, 2

	TagKey = "\x00tag"
	// MaxKeys is how many keys of a sample have their roles judged.
	MaxKeys = 256
)

// Field is a named value, as text.
type Field = protocol.Field

// State is what formats carry from line to line.
type State = protocol.State

// Habits is what a sample has shown of how a stream uses its syntax.
type Habits struct {
	layout.Habits
	captures []*regexp.Regexp
}

// HabitsOf compiles habits that are valid.
func HabitsOf(h layout.Habits) Habits { return Habits{h, CompilePatterns(h.Captures)} }

// Parser holds the record being built. Its bytes last until the next line.
type Parser struct {
	Lead    Lead
	Fields  []Field
	arena   []byte // for names and values that are not in the line as such
	State   *State
	Emit    func()
	Dropped func(Field) // if set, is told of each number that only describes a batch
	Problem string      // why the last line failed, if the format can tell
	// Guessing is set during detection, when a line that could as well be in
	// another format should not count for this one.
	Guessing bool
	Known    Habits
	Line     scan.Line
	Path     []byte
	Wire     protocol.Parser
	outer    Lead // what the prefixes said
}

// CutLead parts a line into its prefixes and the text that the syntax is given.
func (s *Syntax) CutLead(text []byte) (Lead, []byte) {
	lead, rest := CutPrefixes(text)
	if lead.Stamp == nil && s.Format != PatternFormat {
		rest = lead.CutFirstCell(rest)
	}
	return lead, scan.Trim(rest)
}

func (p *Parser) Run(s *Syntax, text []byte) int {
	lead, rest := s.CutLead(text)
	p.Lead, p.Fields, p.arena, p.Problem = lead, p.Fields[:0], p.arena[:0], ""
	var alone []byte
	if p.Known.Dated {
		if alone = s.StampOf(text); alone != nil {
			p.Lead.Stamp, p.Lead.Title = alone, cmp.Or(lead.Title, "time")
		}
	}
	if alone != nil || p.enterSection(rest) {
		p.Emit()
		return len(text)
	} else if len(rest) == 0 || scan.IsComment(rest) && !s.comments || s.Format != CapturesFormat && IsBootText(rest) {
		return 0
	}
	if size := s.parse(p, rest); size > 0 {
		return size + len(scan.Trim(text)) - len(rest) + 2
	}
	return 0
}

func (p *Parser) add(name, text []byte) { p.Fields = append(p.Fields, Field{Name: name, Text: text}) }

// Join returns the parts as one text.
func (p *Parser) Join(parts ...[]byte) []byte {
	start := len(p.arena)
	for _, part := range parts {
		p.arena = append(p.arena, part...)
	}
	return p.arena[start:len(p.arena):len(p.arena)]
}

func CompilePatterns(patterns []string) (notes []*regexp.Regexp) {
	for _, pattern := range patterns {
		notes = append(notes, regexp.MustCompile(pattern))
	}
	return notes
}

// wire makes a syntax of one of package protocol's parsers.
func wire(parse func(*protocol.Parser, []byte) bool) func(*Parser, []byte) int {
	return func(p *Parser, line []byte) int {
		w := &p.Wire
		if w.Emit == nil {
			w.Emit = p.takeWire
		}
		w.Begin()
		w.State, w.Guessing, w.Stamped, p.outer = p.State, p.Guessing, p.Lead.Stamp != nil, p.Lead
		ok := parse(w, line)
		if p.Problem = w.Problem; !ok {
			return 0
		}
		return len(line)
	}
}

func (p *Parser) takeWire() {
	w := &p.Wire
	if p.Lead = p.outer; len(w.Stamp) > 0 {
		p.Lead.Stamp, p.Lead.Title = w.Stamp, w.Title
	}
	if w.Sender != nil {
		p.Lead.Tag = w.Sender
	}
	p.Fields = append(p.Fields[:0], w.Fields...)
	p.Emit()
}

func IsSentence(text []byte) bool {
	p := Parser{State: &State{}, Emit: func() {}, Guessing: true}
	return p.Run(Named("nmea"), text) > 0
}
