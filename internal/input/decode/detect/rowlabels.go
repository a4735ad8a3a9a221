package detect

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// Rows with no header may label themselves, as in "temp is 21.4 C".

// constant returns the word that fills the column, but for the odd message, or nil.
func (c *column) constant() []byte {
	for _, word := range [...][]byte{c.first(), c.cells[len(c.cells)/2]} {
		same, others := 0, 0
		for _, cell := range c.cells {
			if bytes.Equal(cell, word) {
				same++
			} else if len(cell) > 0 {
				others++
			}
		}
		if len(word) > 0 && !c.numeric() && others*9 < same {
			return word
		}
	}
	return nil
}

func (c *column) label() string { return string(unwrapLabel(c.constant())) }

func unwrapLabel(word []byte) []byte {
	word = bytes.TrimRight(word, ":=,")
	if n := len(word); n > 2 && (word[0] == '[' || word[0] == '<') && word[n-1] == word[0]+2 { // the closing bracket, in ASCII
		return word[1 : n-1]
	}
	return word
}

// labelOf returns the nearest column to one side of another that is a constant word, or -1.
// After a number, its unit will do if there is no other word.
func labelOf(columns []*column, i, side int) int {
	label := -1
	for i += side; i >= 0 && i < len(columns) && columns[i].constant() != nil && string(columns[i].constant()) != "|"; i += side {
		if word := unwrapLabel(columns[i].constant()); len(word) > 0 && scan.IsLetter(word[0]) && len(word) <= 32 && syntax.LastWord(word) != nil {
			if label = i; side < 0 || !number.IsUnit(columns[i].constant()) {
				break
			}
		}
	}
	return label
}

// labelSide is -1 if the labels stand before their numbers, and 1 if more stand after them.
func labelSide(columns []*column, plan *rules.Plan) int {
	lead := 0
	for i := range columns {
		for _, side := range [...]int{-1, 1} {
			if plan.Roles[i] == rules.ValueRole && labelOf(columns, i, side) >= 0 {
				lead += side
			}
		}
	}
	if lead > 0 && len(slices.DeleteFunc(slices.Clone(plan.Roles), func(r rules.Role) bool { return r != rules.ValueRole })) > 1 {
		return 1
	}
	return -1
}

// labelClocks names the columns whose label or unit speaks of time, before their roles are judged.
func labelClocks(columns []*column) {
	for i, c := range columns {
		label := labelOf(columns, i, -1)
		if label < 0 || !c.numeric() || c.name != "" || len(columns) < 3 {
			continue
		}
		var unit []byte
		if i+1 < len(columns) && vocab.SecondsIn(columns[i+1].label()) > 0 {
			unit = []byte(columns[i+1].label())
		}
		if t := vocab.TitleOf(columns[label].label()); t.NamesClock() || unit != nil && label == 0 {
			c.name, c.title, c.unit = columns[label].label(), t, string(unit)
		}
	}
}
