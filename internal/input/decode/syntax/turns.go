package syntax

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

const TablesFormat = "tables"

// tables reads a line of one of several tables that take turns, as iostat's do.
func (p *Parser) tables(line []byte) int {
	if p.Known.Tables == nil {
		return 0
	}
	cells := TurnCells(p.Known.Separator[0], line)
	var own *layout.Turn
	for i := range p.Known.Tables {
		t := &p.Known.Tables[i]
		if slices.EqualFunc(t.Header, cells, func(name string, cell []byte) bool { return name == string(cell) }) {
			p.State.Section = strconv.Itoa(i)
			p.Emit()
			return len(line)
		} else if t.Tagged && len(cells) > 0 && t.Header[0] == string(cells[0]) || !t.Tagged && p.State.Section == strconv.Itoa(i) {
			own = t
		}
	}
	if IsHeaderLike(cells) { // the rows of an unknown table follow
		own, p.State.Section = nil, ""
	}
	if own == nil || scan.IsComment(line) || !FitsTurn(own.Header, cells, p.Lead) {
		p.Problem = "a line of none of the tables"
		return 0
	}
	names := own.Header[len(own.Header)-len(cells):]
	if p.Lead.Tag = []byte(own.Name); own.Tagged || own.Keyed {
		p.Lead.Tag, names, cells = bytes.Trim(p.Join(p.Lead.Tag, []byte("/"), cells[0]), "/"), names[1:], cells[1:]
	}
	for i, cell := range cells {
		if names[i] != "" {
			p.add(p.unique([]byte(names[i])), cell)
		}
	}
	p.Emit()
	return len(line)
}

func TurnCells(delimiter byte, line []byte) [][]byte {
	cells, _ := Dialect{Delimiter: delimiter}.Split(nil, scan.TrimLeft(bytes.TrimLeft(line, "#")))
	return cells[:min(len(cells), max(FilledWidth(cells), len(cells)-1))]
}

func IsHeaderLike(cells [][]byte) bool {
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell []byte) bool {
		return len(cell) == 0 || ClassOf(cell) == NumberClass || IsStamp(cell) || HoldsSetting(cell)
	}) &&
		slices.ContainsFunc(cells[1:], IsText) && Explain(cells) == 0
}

// FitsTurn allows for a header's first cell that has none below it: a title such
// as "avg-cpu:", or the name of a stamp that has been cut off as a prefix.
func FitsTurn(header []string, cells [][]byte, lead Lead) bool {
	return len(cells) > 0 && (len(cells) == len(header) || len(cells) == len(header)-1 && (IsKey([]byte(header[0])) || lead.Stamp != nil))
}

// enterSection reports whether a line is a heading such as "linear:" above "x: 1", and takes note of it.
// The items of a list under a heading, which have no names, are passed over too.
func (p *Parser) enterSection(text []byte) bool {
	if p.Known.Headings != nil && scan.HasPrefix(text, "- ") && IndexJoint(text) < 0 {
		return true
	}
	for _, heading := range p.Known.Headings {
		if heading == string(text) {
			p.State.Section = heading
			return true
		}
	}
	return false
}

// qualifyBySection puts the heading before the labels that need it. Until a
// heading has been seen, nothing tells whose they are.
func (p *Parser) qualifyBySection() {
	shared := func(f Field) bool { return slices.Contains(p.Known.Labels, string(f.Name)) }
	if p.State.Section == "" {
		p.Fields = slices.DeleteFunc(p.Fields, shared)
	}
	for i, f := range p.Fields {
		if shared(f) {
			p.Fields[i].Name = p.Join(bytes.Trim([]byte(p.State.Section), ":=-*# "), []byte("/"), f.Name)
		}
	}
}
