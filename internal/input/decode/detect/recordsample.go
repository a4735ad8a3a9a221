package detect

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// maxRecords bounds the sample that one large JSON document gives.
const maxRecords = 4096

// pauseSeconds is longer than a device takes between the lines of a block.
const pauseSeconds = 0.2

type record struct {
	lead   syntax.Lead
	fields []syntax.Field
	line   int64
	parted bool // a blank line, a rule, a pause or the dash of a list comes before it
}

// recordSample is the records of the lines that are evidence.
type recordSample struct {
	records  []record
	arrivals []float64
	cut      bool // there were more
	shown    syntax.State
}

// firstDay looks ahead for the date of the sentences that come before any date.
func (e recordFinder) firstDay(s *syntax.Syntax) int64 {
	p := syntax.Parser{State: &syntax.State{}, Emit: func() {}}
	for _, l := range slices.Concat(e.Lines, e.Later) {
		if s.Format != "nmea" || p.State.Fix.FirstDay != 0 {
			break
		}
		p.Run(s, l.Text)
	}
	return p.State.Fix.FirstDay
}

func (e recordFinder) sampleRecords(s *syntax.Syntax, known syntax.Habits) *recordSample {
	out := new(recordSample)
	p := syntax.Parser{State: &out.shown, Known: known}
	firstDay := e.firstDay(s)
	p.State.Fix.Day = firstDay
	parted := false
	p.Emit = func() {
		if s.Literal && len(p.Fields) == 0 && p.Lead.Stamp == nil { // before a fix
			return
		} else if out.cut = len(out.records) == maxRecords; out.cut {
			return
		}
		r := record{syntax.Lead{Stamp: bytes.Clone(p.Lead.Stamp), Title: p.Lead.Title, Tag: bytes.Clone(p.Lead.Tag)}, slices.Clone(p.Fields), p.Line.Number, parted}
		parted = false
		for i, f := range r.fields {
			r.fields[i].Name, r.fields[i].Text = bytes.Clone(f.Name), bytes.Clone(f.Text)
		}
		out.records, out.arrivals = append(out.records, r), append(out.arrivals, p.Line.Arrival)
	}
	for i, l := range slices.Concat(e.Lines, e.Later) {
		item := scan.HasPrefix(l.Text, "- ") && i+1 < len(e.Lines) && scan.HasPrefix(e.Lines[i+1].Text, "  ")
		parted = parted || item || l.Number > p.Line.Number+p.Line.Count() || l.Arrival-p.Line.Arrival > pauseSeconds
		if p.Line = l; i >= len(e.Lines) {
			p.State.Section = "" // lines picked from further on have lost their headings
		}
		p.Run(s, p.Line.Text)
	}
	out.shown.Fix.FirstDay = firstDay
	return out
}

// leadingColumns are the stamp and the tag that may stand before a line's values.
func leadingColumns() []*column {
	return []*column{syntax.StampColumn: {extra: true, prefix: layout.Stamp}, syntax.TagColumn: {name: syntax.TagKey, extra: true, prefix: layout.Tag}}
}

// columns makes a column of each key.
func (sampled *recordSample) columns() []*column {
	columns, index := leadingColumns(), map[string]*column{}
	var titles tally
	for _, c := range columns {
		c.cells = make([][]byte, len(sampled.records))
	}
	for row, r := range sampled.records {
		columns[syntax.StampColumn].cells[row], columns[syntax.TagColumn].cells[row] = r.lead.Stamp, r.lead.Tag
		if titles.add([]byte(r.lead.Title)); r.lead.Title != "" && titles.counts[r.lead.Title] >= titles.counts[columns[syntax.StampColumn].name]/2 {
			columns[syntax.StampColumn].name = r.lead.Title
		}
		for _, f := range r.fields {
			c := index[string(f.Name)]
			if c == nil && (len(index) < syntax.MaxKeys || len(index) < 2*syntax.MaxKeys && vocab.TitleOf(vocab.Leaf(string(f.Name))).Is(vocab.TimeWords+vocab.SenderWords)) {
				c = &column{name: string(f.Name), cells: make([][]byte, len(sampled.records))}
				index[c.name], columns = c, append(columns, c)
			}
			if c != nil {
				c.cells[row] = f.Text
			}
		}
	}
	return columns
}
