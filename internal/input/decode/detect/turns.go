package detect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// findTables looks for two or more headers whose rows take turns.
func (e recordFinder) findTables() layout.Habits {
	for _, d := range rules.Delimiters {
		if !e.Options.allows(syntax.TablesFormat) || len(e.Lines) < e.Least {
			break
		} else if tables := e.tablesPartedBy(d.Char); tables != nil {
			return layout.Habits{Separator: string(rune(d.Char)), Tables: tables, Dated: e.loneStamps() > 0}
		}
	}
	return layout.Habits{}
}

// turn is a table being found.
type turn struct {
	layout.Turn
	rows, tagged int
	blocks       []int    // the rows below each of its headers
	firsts       []string // the first cell of each row
}

// steady reports whether a table has as many rows each time, apart from the last.
func (t *turn) steady() bool {
	whole := t.blocks[:max(1, len(t.blocks)-1)]
	return slices.Min(whole) == slices.Max(whole)
}

// numbersItsRows reports whether every block has the same whole numbers down its first column.
func (t *turn) numbersItsRows() bool {
	n := t.blocks[0]
	return n > 1 && len(t.firsts) >= 3*n && slices.Equal(t.firsts[:len(t.firsts)-n], t.firsts[n:]) && t.firsts[0] != t.firsts[1] && !strings.ContainsAny(strings.Join(t.firsts, ""), ".,")
}

// turnCount shares lines among the headers above them.
type turnCount struct {
	turns                  []*turn
	current, last          *turn // of the last header, and of the last row
	rows, strays, switches int
	unheaded               []int // the widths of the rows above the first header
}

func (c *turnCount) addHeader(names []string) {
	at := slices.IndexFunc(c.turns, func(t *turn) bool { return slices.Equal(t.Header, names) })
	if at < 0 {
		at, c.turns = len(c.turns), append(c.turns, &turn{Turn: layout.Turn{Header: names}})
	}
	c.current = c.turns[at]
	c.current.blocks = append(c.current.blocks, 0)
}

func (c *turnCount) addRow(cells [][]byte, lead syntax.Lead) {
	own := c.current
	at := slices.IndexFunc(c.turns, func(t *turn) bool { return t.Header[0] == string(cells[0]) && len(t.Header) == len(cells) })
	if at >= 0 {
		own = c.turns[at]
	}
	if own == nil || !syntax.FitsTurn(own.Header, cells, lead) || syntax.Explain(cells) == 0 || at < 0 && slices.ContainsFunc(cells, syntax.IsKey) {
		if c.strays++; own == nil {
			c.unheaded = append(c.unheaded, len(cells))
		}
		return
	}
	if own.rows, c.rows = own.rows+1, c.rows+1; own != c.last {
		c.switches, c.last = c.switches+1, own
	}
	if own.blocks[len(own.blocks)-1]++; at >= 0 {
		own.tagged++
	}
	if len(cells) == len(own.Header) {
		own.firsts = append(own.firsts, string(cells[0]))
	}
	own.Keyed = own.Keyed || len(cells) == len(own.Header) && (syntax.IsText(cells[0]) || vocab.Among(own.Header[0], " CPU PID "))
}

// headersAreRows reports whether most headers come only once and have digits in
// every cell, as rows do when they are parted at the wrong mark.
func (c *turnCount) headersAreRows() bool {
	rowLike := 0
	for _, t := range c.turns {
		if len(t.blocks) == 1 && !slices.ContainsFunc(t.Header, func(name string) bool { return !strings.ContainsAny(name, "0123456789") }) {
			rowLike++
		}
	}
	return 2*rowLike > len(c.turns)
}

// convinces tells tables that take turns from one table with messages among its rows.
func (c *turnCount) convinces(early bool) bool {
	some := func(holds func(*turn) bool) bool { return slices.ContainsFunc(c.turns, holds) }
	if len(c.turns) > 1 && !some(func(t *turn) bool { return t.tagged < t.rows }) { // each row names its table
		return c.strays <= c.rows
	} else if len(c.turns) < 2 || c.strays*2 > c.rows+1 || c.headersAreRows() || !some(func(t *turn) bool { return len(t.Header) > 2 || !t.Keyed }) { // names and values are one table
		return false
	}
	if last := c.last; last != nil && len(last.blocks) == 1 && !last.Keyed && last.rows >= SampleLines/4 && last.rows*2 > c.rows { // the others are its heading
		return false
	}
	unlike := some(func(t *turn) bool { return len(t.Header) != len(c.turns[0].Header) || t.Keyed != c.turns[0].Keyed })
	if c.switches < min(2*len(c.turns), 8) { // a live tool shows one round at first, of short tables with no name in common
		return early && unlike && c.rows <= 16*len(c.turns) && !shareNames(c.turns, true)
	}
	return unlike || !some(func(t *turn) bool { return !t.steady() || t.blocks[0] > 16 })
}

func (e recordFinder) tablesPartedBy(delimiter byte) (tables []layout.Turn) {
	var c turnCount
	for _, l := range e.Lines {
		lead, text := syntax.CutPrefixes(l.Text)
		if lead.Stamp == nil {
			text = lead.CutFirstCell(text)
		}
		if cells := syntax.TurnCells(delimiter, text); syntax.IsHeaderLike(cells) && len(c.turns) < syntax.MaxKeys {
			c.addHeader(texts(cells))
		} else if len(cells) > 0 && slices.ContainsFunc(text, scan.IsDigit) && !scan.IsComment(text) {
			c.addRow(cells, lead)
		}
		if c.strays > len(e.Lines)/2+1 { // no need to split the rest
			return nil
		}
	}
	c.turns = slices.DeleteFunc(c.turns, func(t *turn) bool { return t.rows == 0 })
	dated := len(c.turns) == 1 && len(c.turns[0].blocks) >= 3 && c.strays*2 < c.rows && e.datesBlocks() // one table, printed again below each stamp
	if dated && slices.Contains(c.unheaded, len(c.turns[0].Header)) && e.beginsWithStamp() {            // then it is a row that has no reading
		return nil
	} else if !dated && !c.convinces(e.Sight == Glimpse && delimiter == ' ') {
		return nil
	}
	for i, t := range c.turns {
		t.Keyed = t.Keyed || t.numbersItsRows()
		if t.Tagged = t.tagged == t.rows; t.Tagged {
			t.Keyed = false
		} else if !t.Keyed && syntax.IsKey([]byte(t.Header[0])) {
			t.Name = t.Header[0][:len(t.Header[0])-1]
		} else if shareNames(c.turns, false) {
			t.Name = "table" + strconv.Itoa(i+1)
		}
		tables = append(tables, t.Turn)
	}
	return tables
}

func (e recordFinder) beginsWithStamp() bool { return syntax.StampAbove(e.Lines[0].Text) != nil }

// shareNames reports whether two tables have a column of one name, other than a time or a first.
func shareNames(turns []*turn, evenThose bool) bool {
	owner := map[string]*turn{}
	for _, t := range turns {
		for i, name := range t.Header {
			if other := owner[name]; other != nil && other != t && (evenThose || !vocab.TitleOf(name).NamesClock() && name != "t" && (i > 0 || !t.Keyed)) {
				return true
			}
			owner[name] = t
		}
	}
	return false
}
