package detect

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// Sentences may pass for a table of words and numbers, and for labels. These tests choose.

// isProse reports whether a table with no header is only some of several phrases.
func (e *Evidence) isProse(table *Finding) bool {
	if table.Layout.Header != nil || e.Sight == Glimpse || !e.Options.allows(syntax.PatternFormat) {
		return false
	}
	return table.Table.Delimiter == ' ' && e.records().outreads(table) || table.Table.Delimiter == ',' && e.records().writesDecimalCommas() && e.records().findPatterns() != nil
}

// namesEveryNumber reports whether a word stands right before each number, as in "TVOC 64 ppb".
func namesEveryNumber(phrases []*phrase) bool {
	return !slices.ContainsFunc(phrases, func(p *phrase) bool {
		for i, s := range p.slots {
			if before := scan.Trim(p.before(i)); !s.timely && (len(before) < 2 || !scan.IsLetter(before[0]) || bytes.ContainsAny(before, ":=")) {
				return true
			}
		}
		return false
	})
}

// outreads reports whether phrases give clearly more values than a table of words and numbers does.
func (e recordFinder) outreads(table *Finding) bool {
	phrases := e.findPatterns()
	if len(phrases) == 0 {
		return false
	}
	ours, theirs := e.loneStamps(), 0
	for _, p := range phrases {
		for _, s := range p.slots {
			if s.timely || isWord(p.line, s.from, s.to) {
				ours += len(s.values)
			}
		}
	}
	for _, l := range e.Lines[table.Start:] {
		if cells, _ := table.Table.Split(nil, l.Text); table.Accepts(l, nil) {
			for i, cell := range cells[:min(len(cells), table.Table.Width)] {
				if class := syntax.ClassOf(cell); class >= syntax.NumberClass && (class != syntax.StampClass || !syntax.IsStamp(cells[0])) { // a phrase's prefix is not counted either
					theirs++
				} else if class == syntax.TextClass && table.Plan.Roles[i] == rules.ValueRole {
					theirs--
				}
			}
		}
	}
	return ours*4 > theirs*5 || ours*10 >= theirs*9 && table.Layout.Naming != layout.ByKey && differInLabels(phrases)
}

// partsDate reports whether a table of words and numbers has made cells of a date and its time, which phrases read whole.
func (e recordFinder) partsDate(table *Finding) bool {
	if table.Layout.Header != nil || table.Table.Delimiter != ' ' || table.Layout.Clock.Kind == layout.Calendar || e.Sight == Glimpse || e.Options.Forced() || e.Options.TimeColumn != "" {
		return false
	}
	phrases := e.findPatterns()
	return len(phrases) > 0 && !slices.ContainsFunc(phrases, func(p *phrase) bool {
		return !slices.ContainsFunc(p.slots, func(s slot) bool {
			at, _ := stamp.Parse(p.line[s.from:s.to])
			return s.timely && at.HasDate && at.HasTime && !at.Yearless
		})
	})
}

// differInLabels reports whether phrases have other words before their last numbers, which one column could not name.
func differInLabels(phrases []*phrase) bool {
	label := func(p *phrase) (last string) {
		for _, s := range p.slots {
			if s.changes() && !s.timely {
				last = s.name
			}
		}
		return cmp.Or(last, "value")
	}
	return slices.ContainsFunc(phrases, func(p *phrase) bool {
		return label(p) != label(phrases[0]) && !strings.Contains(label(p)+label(phrases[0]), "/") && !vocab.NamesNothing(label(p), nil) && !vocab.NamesNothing(label(phrases[0]), nil) && len(p.slots)+len(phrases[0].slots) > 2
	})
}

// hidesNumbers reports whether a column of text is readings that the dialect
// failed to part: ever-changing cells with a decimal point in them.
func (c *column) hidesNumbers() bool {
	n := 0
	for _, cell := range c.cells {
		if at := bytes.IndexByte(cell, '.'); at > 0 && at+1 < len(cell) && scan.IsDigit(cell[at-1]) && scan.IsDigit(cell[at+1]) && bytes.Count(cell, []byte(".")) < 3 {
			n++
		}
	}
	return !c.extra && c.texts*2 > len(c.cells) && n*2 > len(c.cells) && c.distinct() > runLines
}
