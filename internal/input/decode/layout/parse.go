package layout

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Parse reads a layout from TOML, and names the first mistake in it.
func Parse(text string) (*Layout, error) {
	l := new(Layout)
	if err := Unmarshal(text, l); err != nil {
		return nil, err
	}
	if l.Syntax = cmp.Or(l.Syntax, Table); l.Syntax == Table && (l.Separator == "" || len(l.Columns) == 0) {
		return nil, errors.New("a table needs a separator and its columns; start from what `lagtop inspect` prints")
	}
	if l.Syntax == Table && !slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Prefix == "" && (c.Role == Channel || c.Later) }) {
		return nil, errors.New("no column is a channel")
	}
	return l, l.Validate()
}

// Unmarshal reads TOML into a layout, or into a struct that embeds one.
func Unmarshal[T any](text string, into *T) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no key called %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(broken.Error(), "toml: "))
	}
	return err
}

// Validate names the first value that has no meaning.
func (l *Layout) Validate() error {
	c := l.Clock
	err := cmp.Or(oneOf("separator", l.Separator, Separators()...), oneOf("separator", l.Habits.Separator, Separators()...),
		oneOf("decimal", l.Decimal, Point, Comma, Either),
		oneOf("naming", l.Naming, ByKey, ByColumn), oneOf("kind", c.Kind, Calendar, TimeOfDay, Elapsed), oneOf("date_order", c.DateOrder, "dmy", "mdy", "ymd"))
	switch {
	case err != nil:
		return err
	case l.Skip < 0 || l.Least < 0 || c.Step < 0:
		return errors.New("skip, least_cells and step cannot be negative")
	case c.Decimals < 0 || c.Decimals > 9:
		return errors.New("decimals must be from 0 to 9")
	case !(c.Step+math.Abs(c.Offset) < 1e15):
		return errors.New("step and offset must be seconds")
	case c.Step > 0 && l.Count(Time) > 0:
		return errors.New("step is for rows with no column of time")
	case c.Traces && (l.Syntax != Table || l.Prefixed || l.Flow || c.Sparse || c.SinceLast || l.Count(Time) < 2 || l.Count(Key) > 0):
		return errors.New("traces are for a table with several columns of time, and no keys, prefixes, sparse or since_last")
	case l.Habits.Tables != nil && (l.Habits.Separator == "" || slices.ContainsFunc(l.Habits.Tables, func(t Turn) bool { return len(t.Header) == 0 })):
		return errors.New("tables that take turns need a separator, and a header each")
	case l.Edges != nil && (l.Separator != " " || !slices.IsSorted(l.Edges)):
		return errors.New("edges must rise, and are for a separator of spaces")
	case l.Flow && len(l.Columns) != 1:
		return errors.New("flow is for one column")
	}
	for _, pattern := range slices.Concat(l.Notes, l.Habits.Captures) {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	names := map[string]bool{}
	for i, column := range l.Columns {
		if err := l.validate(column); err != nil {
			return fmt.Errorf("column %d (%q): %w", i+1, column.Name, err)
		} else if column.Role == Channel && names[column.Name] && l.Syntax == Table { // labels may share one
			return fmt.Errorf("two channels are called %q", column.Name)
		}
		names[column.Name] = names[column.Name] || column.Role == Channel
	}
	return nil
}

func (l *Layout) validate(c Column) error {
	switch {
	case c.Role == "":
		return errors.New("it has no role")
	case c.Role == Channel && (c.Name == "" || c.Prefix != ""):
		return errors.New("a channel needs a name, and cannot be a prefix")
	case c.Prefix != "" && l.Syntax == Table && !l.Prefixed:
		return errors.New("a prefix needs prefixed = true")
	case c.Hex && (l.Syntax != Table || l.Flow):
		return errors.New("hex is for the columns of a table")
	case c.Role == Time && c.Holds == "" && c.Unit == "" && c.Format == "" && l.Count(Time) > 1:
		return errors.New("several columns hold the time, so each needs holds or unit; or give the others another role")
	}
	return cmp.Or(oneOf("role", c.Role, Channel, Time, Key, Ignore), oneOf("prefix", c.Prefix, Stamp, Tag), oneOf("holds", c.Holds, Parts()...),
		oneOf("unit", c.Unit, Units()...), oneOf("decimal", c.Decimal, Point, Comma, Either), oneOf("pole", c.Pole, "N", "E"), checkFormat(c.Format))
}

func oneOf[T ~string](key string, value T, known ...T) error {
	if value == "" || slices.Contains(known, value) {
		return nil
	}
	return fmt.Errorf("%s = %q is not known; use one of %q", key, value, known)
}

// GoFormat turns a format for strptime into one for package time, which takes a
// fraction after the seconds unasked.
func GoFormat(format string) string {
	return strings.NewReplacer("%Y", "2006", "%y", "06", "%m", "1", "%d", "2", "%j", "002", "%b", "Jan", "%B", "January", "%a", "Mon", "%A", "Monday",
		"%H", "15", "%I", "3", "%M", "04", "%S", "05", "%p", "PM", "%z", "Z0700", ".%f", "", ",%f", "").Replace(format)
}

func checkFormat(format string) error {
	if strings.Contains(GoFormat(format), "%") || strings.ContainsAny(format, "0123456789") {
		return fmt.Errorf("format = %q may have no digits, and only %%Y %%y %%m %%d %%j %%b %%B %%a %%A %%H %%I %%M %%S .%%f %%p %%z", format)
	}
	return nil
}
