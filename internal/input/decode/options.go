package decode

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// Options overrule what would be detected. The zero value detects everything.
type Options struct {
	Layout     *layout.Layout // obeyed in place of detection
	Encoding   string         // by its WHATWG or IANA name
	Format     string         // one of Formats
	Names      []string       // names for a table's columns, or for its channels alone
	Missing    []string       // further numbers or words that mean no value
	TimeColumn string         // a column's name or number, or "none"
	TimeUnit   string         // the unit of a numeric clock
	DateOrder  string         // dmy, mdy or ymd
	Zone       *time.Location // of stamps that name none; nil is UTC
	Topic      string         // set for a broker's topic, where one message is enough to go by
	FromStart  bool           // set for a file or a pipe, whose first bytes tell what it is
	Rated      bool           // the user has given a rate, so the rows need no clock
	Budget     *Budget        // nil for no bound but the limits above
	Survey     Survey
	// Unpack, if set, lets a survey see into containers, as a sources.Unpacker does.
	Unpack func(stream *bufio.Reader, file *io.SectionReader, warn func(string)) io.Reader

	trying bool // only the rows matter, and no doubts
}

// Formats lists the values of Options.Format.
func Formats() []string {
	names := []string{"auto", "table"}
	for _, d := range rules.Delimiters {
		names = append(names, d.Format)
	}
	for _, s := range syntax.All {
		if s.Format != syntax.CapturesFormat { // it needs a layout
			names = append(names, s.Format)
		}
	}
	return names
}

// Validate names the first option that has no meaning.
func (o Options) Validate() error {
	if o.Format != "" && !slices.Contains(Formats(), o.Format) {
		return fmt.Errorf("--input-format %q is not known; use one of %s", o.Format, strings.Join(Formats(), ", "))
	}
	if l := o.Layout; l != nil && l.Syntax != layout.Table && syntax.Named(l.Syntax) == nil {
		return fmt.Errorf("--layout: syntax = %q is not known; use table, or one of %s", l.Syntax, strings.Join(Formats()[2+len(rules.Delimiters):], ", "))
	} else if l != nil && len(l.Columns) > scan.MaxChannels {
		return fmt.Errorf("--layout has more than %d columns", scan.MaxChannels)
	}
	if o.Encoding != "" && scan.EncodingNamed(o.Encoding) == nil {
		return fmt.Errorf("--encoding %q is not known; use a name such as utf-8, utf-16le, windows-1251 or shift_jis", o.Encoding)
	}
	if o.TimeUnit != "" && vocab.SecondsIn(o.TimeUnit) == 0 {
		return fmt.Errorf("--time-unit %q is not known; use ns, us, ms, s, min, h or d", o.TimeUnit)
	}
	if _, ok := rules.OrderNamed(o.DateOrder); o.DateOrder != "" && !ok {
		return fmt.Errorf("--date-order %q is not known; use dmy, mdy or ymd", o.DateOrder)
	}
	return nil
}

func (o *Options) hints() *detect.Hints {
	return &detect.Hints{
		Layout: o.Layout, Encoding: o.Encoding, Format: o.Format, TimeColumn: o.TimeColumn, TimeUnit: o.TimeUnit, DateOrder: o.DateOrder,
		Names: o.Names, Missing: o.Missing, Zone: o.Zone, FromStart: o.FromStart,
	}
}

// missing is the words that --missing names. Its numbers are left in: a run blanks
// them, so that they can be changed.
type missing []string

// MissingNumbers returns the values that are blanked for Options.Missing.
func MissingNumbers(markers []string) (values []float64) {
	for _, word := range markers {
		if cell := number.Read([]byte(word), number.Either); cell.Kind.IsNumber() {
			values = append(values, cell.Value)
		}
	}
	return values
}

// read is number.Read with the user's words for no value.
func (m missing) read(cell []byte, style number.Style) number.Cell {
	read := number.Read(cell, style)
	if read.Kind != number.Plain {
		for _, word := range m {
			if word == string(cell) {
				return number.Cell{Value: math.NaN(), Kind: number.Missing}
			}
		}
	}
	return read
}
