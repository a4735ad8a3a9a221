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

// constant returns the word that fills the column, but for a greeting in the first row, or nil.
func (c *column) constant() []byte {
	if c.numbers == 0 && c.distinct() == 1 {
		return c.first()
	} else if n := len(c.cells); c.numbers == 0 && c.distinct() == 2 && n >= 32 && len(c.cells[1]) > 0 && !slices.ContainsFunc(c.cells[1:], func(cell []byte) bool { return !bytes.Equal(cell, c.cells[1]) }) {
		return c.cells[1]
	}
	return nil
}

func (c *column) label() string { return string(bytes.TrimRight(c.constant(), ":=,")) }

// labelOf returns the nearest column to one side of another that is a constant word, or -1.
func labelOf(columns []*column, i, side int) int {
	const reach = 8
	for at := i + side; at >= 0 && at < len(columns) && (at-i)*side <= reach; at += side {
		if word := columns[at].constant(); word == nil || string(word) == "|" {
			break
		} else if scan.IsLetter(word[0]) && len(word) <= 32 && syntax.LastWord(word) != nil && (number.Read(word, number.Point).Kind != number.Missing || string(word) == "Na") {
			return at
		}
	}
	return -1
}

// labelSide is -1 if the labels stand before their numbers, and 1 if they follow.
func labelSide(columns []*column, roles []rules.Role) int {
	first, last := slices.Index(roles, rules.ValueRole), len(columns)-1
	for last > 0 && roles[last] != rules.ValueRole {
		last--
	}
	if first >= 0 && first < last && labelOf(columns, first, -1) < 0 && labelOf(columns, last, 1) >= 0 {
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
		if i+1 < len(columns) && vocab.SecondsIn(columns[i+1].label()) > 0 && (i+2 == len(columns) || !columns[i+2].numeric()) { // and no label
			unit = []byte(columns[i+1].label())
		}
		if t := vocab.TitleOf(columns[label].label()); t.NamesClock() || len(unit) > 2 && label == 0 || label == 0 && t.Is(" ms us ") {
			c.name, c.title, c.unit = columns[label].label(), t, string(unit)
		}
	}
}
