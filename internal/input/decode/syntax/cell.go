package syntax

import (
	"bytes"
	"strconv"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
)

// CellClass is what most of a column's cells are.
type CellClass uint8

const (
	BlankClass CellClass = iota
	TextClass
	NumberClass
	StateClass
	StampClass
)

func IsStamp(cell []byte) bool {
	_, ok := stamp.Parse(cell)
	return ok
}

func ColumnName(i int) string { return "col" + strconv.Itoa(i+1) }

// IsKey reports whether a cell is the name of a setting, such as "Range=".
func IsKey(cell []byte) bool {
	return len(cell) > 1 && scan.IsLetter(cell[0]) && (cell[len(cell)-1] == '=' || cell[len(cell)-1] == ':')
}

// HoldsSetting reports whether a cell is a name with its value: "CH1: 0.05".
func HoldsSetting(cell []byte) bool {
	at := bytes.IndexAny(cell, ":=")
	return at > 0 && scan.IsLetter(cell[0]) && (IsFraction(cell[at+1:]) || scan.HasPrefix(cell[at+1:], " ") && IsNumber(scan.Trim(cell[at+1:])))
}

// Unguard removes the apostrophe that keeps a spreadsheet from running text as
// a formula.
func Unguard(name []byte) []byte {
	if len(name) > 1 && name[0] == '\'' && bytes.ContainsAny(name[1:2], "=+-@\t\r") {
		return name[1:]
	}
	return name
}

func ClassOf(cell []byte) CellClass {
	switch kind := number.Read(cell, number.Either).Kind; {
	case kind == number.State:
		return StateClass
	case kind.HasValue():
		return NumberClass
	case kind != number.Text:
		return BlankClass
	case IsStamp(cell):
		return StampClass
	}
	return TextClass
}

func IsText(cell []byte) bool { return ClassOf(cell) == TextClass }

func IsNumber(cell []byte) bool { return ClassOf(cell) == NumberClass }

func IsFraction(cell []byte) bool {
	_, ok := number.Parse(cell)
	return ok && bytes.IndexByte(cell, '.') >= 0
}
