package detect

import (
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

// A loop of date and another command puts each stamp on a line of its own, above its readings.

// stampLines returns the places of the lines that a reader takes for stamps, and whether those are the only ones that begin a line.
func (e recordFinder) stampLines(read func([]byte) []byte) (places []int, only bool) {
	only = true
	for i, l := range e.Lines {
		if read(l.Text) != nil {
			places = append(places, i)
		} else if lead, _ := syntax.CutPrefixes(l.Text); lead.Stamp != nil {
			only = false
		}
	}
	return places, only
}

func (e recordFinder) loneStamps() int {
	places, _ := e.stampLines(syntax.LoneStamp)
	return len(places)
}

func (e recordFinder) datesBlocks() bool {
	places, only := e.stampLines(syntax.LoneStamp)
	return len(places) >= 3 && only
}

// roundLength returns how many lines most stamps have below them, if those are few, or 0. Longer or uneven blocks may be whole sessions.
func (e recordFinder) roundLength() int {
	const longest = 64
	places, only := e.stampLines(syntax.StampAbove)
	if len(places) < 3 || !only {
		return 0
	}
	var lengths [longest + 1]int
	for i, at := range places[1:] {
		if length := at - places[i] - 1; length <= longest {
			lengths[length]++
		}
	}
	length := max(0, slices.IndexFunc(lengths[:], func(n int) bool { return n*3 >= (len(places)-1)*2 }))
	// A few remarks may have stamps, and be evenly spaced by chance.
	later := len(e.Later) - len(stamped(e.Later, false))
	if len(places)*(length+1)*3 < (len(e.Lines)-min(places[0], longest/2))*2 || len(e.Later) > 4*longest && later*(length+1)*4 < len(e.Later) {
		return 0
	}
	return length
}

// stamped returns lines without their lone stamps, which become the prefixes of those below if wanted.
func stamped(lines []scan.Line, prefix bool) (out []scan.Line) {
	var last []byte
	for _, l := range lines {
		if alone := syntax.StampAbove(l.Text); alone != nil {
			last = alone
			continue
		} else if prefix && last != nil && !scan.IsComment(l.Text) {
			l.Text = slices.Concat(last, []byte(" -> "), l.Text)
		}
		out = append(out, l)
	}
	return out
}

// datedTable finds the table that the lines would be with each stamp before its rows,
// if they have no better clock and it explains more bytes than a rival does. The rows may prove to be sentences.
func (e tableFinder) datedTable(rival, round int) (found *Finding, sentences bool) {
	bare := *e.Evidence
	bare.Lines = stamped(e.Lines, false)
	d, explained := bare.tables().bestDialect()
	if explained <= rival {
		return nil, false
	}
	d.Prefixed, bare.Lines, bare.Later = true, stamped(e.Lines, true), stamped(e.Later, true)
	found, _ = bare.tables().tableLayout(d)
	if found == nil || bare.isProse(found) || len(found.Plan.Clock.Parts) != 1 || found.Plan.Clock.Parts[0].Column != found.Table.Width+syntax.StampColumn {
		return nil, false
	}
	l, first := found.Layout, bare.Lines[found.Start].Number
	if d.Delimiter == ' ' && (l.Count(layout.Ignore) > 0 || l.Header != nil && l.Naming != "") && e.records().findPatterns() != nil {
		return nil, true
	}
	l.Clock.Sparse, l.Habits, l.Skip, l.Heading = true, layout.Habits{Dated: true}, 0, nil
	rows := slices.DeleteFunc(slices.Clone(bare.Lines[found.Start:]), func(line scan.Line) bool { return !found.Accepts(line, nil) })
	if l.Naming == "" && len(rows)*round*2 > len(bare.Lines)*3 {
		l.Doubts = append(l.Doubts, "each stamp has several rows below it, which are read as one series; if they are different sensors, put them on one line or label them, or give patterns with --layout")
		found.Warnings = l.Doubts
	}
	found.Reader, found.Start = rules.Compile(l), slices.IndexFunc(e.Lines, func(line scan.Line) bool { return line.Number == first })
	return found, false
}
