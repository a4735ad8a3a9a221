package detect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/text"
)

// Choose returns the user's layout if the lines fit it, or else the one that they show.
// A file or a pipe must begin by fitting; any other misfit is told.
func (e *Evidence) Choose() (*Finding, error) {
	given := e.Options.Layout
	if given == nil {
		return e.Detect()
	}
	found, misfit := e.fitter().fit(given)
	if found != nil {
		found.Given, found.Warnings = true, append(found.Warnings, e.Options.overruled()...)
		return found, nil
	}
	if !e.Begun && (e.Options.FromStart || math.IsNaN(e.Lines[0].Arrival)) {
		if e.Ended || len(e.Lines) >= MaxHeld || e.Sight == Glimpse && len(e.Lines) >= SampleLines/4 {
			return nil, fmt.Errorf("--layout does not fit: %w; `lagtop inspect` prints one that does", misfit)
		}
		return nil, nil
	}
	found, err := e.Detect()
	if found != nil {
		found.Warnings = append(found.Warnings, fmt.Sprintf("--layout does not fit from line %d, so the layout there is detected: %v", e.Lines[0].Number, misfit))
	}
	return found, err
}

// fit finds where a whole layout's rows begin, or says why it has none here.
func (e fitter) fit(l *layout.Layout) (*Finding, error) {
	l, err := e.completeClock(l)
	if err != nil {
		return nil, err
	}
	found := &Finding{Reader: rules.Compile(l)}
	if found.Table == nil {
		return e.fitRecords(found)
	}
	if err := e.locate(found); err != nil {
		return nil, err
	}
	if c := &found.Plan.Clock; l.Clock.Stated && c.Step == 0 && c.Parts == nil {
		stated, _ := (&draft{Table: *found.Table}).statedClock(e.Lines[:found.Start], l.Decimal == layout.Comma)
		if c.Step, c.Offset = stated.Step, c.Offset+stated.Offset; c.Step == 0 && found.Notes == nil {
			found.Warnings = append(found.Warnings, "the heading gives no step, as --layout says that it does; give --rate")
		}
	}
	found.Admit = e.tables().recurringNames(found)
	return found, nil
}

// locate finds a table's header and its first row.
func (e fitter) locate(found *Finding) error {
	t, skip := found.Table, found.Layout.Skip
	split := func(l scan.Line) [][]byte {
		cells, _ := t.Split(nil, l.Text)
		return cells
	}
	if at := slices.IndexFunc(e.Lines, func(l scan.Line) bool { return t.SpellsHeader(split(l)) }); at >= 0 {
		if found.Header, found.Start = e.Lines[at].Number, at+1+skip; found.Start >= len(e.Lines) || found.Start < 0 {
			return errors.New("no row follows its header")
		}
		return nil
	} else if t.Header != nil || e.Midstream {
		skip = 0
	}
	rows := 0
	for i := len(e.Lines) - 1; i >= skip; i-- {
		if found.Accepts(e.Lines[i], e.Options.Zone) {
			found.Start, rows = i, rows+1
		}
	}
	if rows < e.Least {
		return fmt.Errorf("no rows have %s parted by %q, with numbers and times where it says", text.Count(t.Width, "cell"), found.Layout.Separator)
	}
	if t.Header != nil && listedIn(e.Lines, e.findProfile()) != nil { // no one line is the header, and settings may pass for rows
		if own, _ := e.Detect(); own != nil && slices.Equal(own.Layout.Header, t.Header) {
			found.Start, found.Header = own.Start, own.Header
			return nil
		}
	}
	above := e.Lines[:found.Start]
	if t.Header == nil || slices.Equal(legendNames(above, t.Width), t.Header) {
		return nil
	}
	for _, l := range above {
		if n, _ := t.OtherNames(scan.Line{}, split(l)); n == t.Width {
			return fmt.Errorf("line %d names the columns %q, and its header is %q", l.Number, scan.Clip(l.Text, 80), t.Header[:min(len(t.Header), 8)])
		}
	}
	if len(above) > 0 && math.IsNaN(above[0].Arrival) {
		found.Warnings = append(found.Warnings, "the header of --layout was not found, so its columns are taken in order")
	}
	return nil
}

func (e fitter) fitRecords(found *Finding) (*Finding, error) {
	s := syntax.Named(found.Format)
	sampled := e.records().sampleRecords(s, found.Habits)
	seen := map[string]bool{}
	for _, r := range sampled.records {
		for _, f := range r.fields {
			seen[string(f.Name)] = true
		}
	}
	known := 0
	for _, c := range found.Layout.Columns {
		key := cmp.Or(c.From, c.Name)
		if c.Prefix == "" && seen[key] {
			known++
		} else if c.Prefix == "" && c.Role == layout.Time && len(seen) > 0 {
			return nil, fmt.Errorf("no line has its time, %q", key)
		}
	}
	if known == 0 && (len(seen) == 0 || len(found.Keys) > 0) || !e.records().admitRecords(found, s, sampled) {
		return nil, fmt.Errorf("no lines are %s with the names that it lists", found.Format)
	}
	return found, nil
}

// completeClock detects what a column of time holds, if the layout does not say.
func (e fitter) completeClock(l *layout.Layout) (*layout.Layout, error) {
	at := slices.IndexFunc(l.Columns, func(c layout.Column) bool {
		return c.Role == layout.Time && c.Holds == "" && c.Unit == "" && c.Format == ""
	})
	if at < 0 {
		return l, nil
	}
	trial, o, out := *e.Evidence, *e.Options, *l
	column, place := l.Columns[at], func(l *layout.Layout, at int) string {
		if c := l.Columns[at]; l.Syntax != layout.Table || c.Prefix != "" {
			return cmp.Or(string(c.Prefix), c.From, c.Name)
		}
		return strconv.Itoa(at + 1 - slices.IndexFunc(l.Columns, func(c layout.Column) bool { return c.Prefix == "" }))
	}
	trial.Options, o.Format, o.DateOrder = &o, rules.Compile(l).Format, l.Clock.DateOrder
	if column.Prefix == "" {
		o.TimeColumn = place(l, at)
	}
	if found, _ := trial.Detect(); found != nil && found.Layout.Count(layout.Time) == 1 {
		for i, c := range found.Layout.Columns {
			if c.Role == layout.Time && place(found.Layout, i) == place(l, at) {
				column.Holds, column.Unit, column.Format = c.Holds, c.Unit, c.Format
				out.Clock, out.Columns = found.Layout.Clock, slices.Concat(l.Columns[:at], []layout.Column{column}, l.Columns[at+1:])
				return &out, nil
			}
		}
	}
	return nil, fmt.Errorf("%q is no time that can be detected, so it needs holds, unit or format", column.Name)
}

// Hints are the options that bear on detection.
type Hints struct {
	Layout                                            *layout.Layout
	Encoding, Format, TimeColumn, TimeUnit, DateOrder string
	Names, Missing                                    []string
	Zone                                              *time.Location
	FromStart                                         bool
}

func (o *Hints) order() (stamp.Order, bool) { return rules.OrderNamed(o.DateOrder) }

// overruled warns of options that have no effect beside a layout.
func (o *Hints) overruled() []string {
	if o.Forced() || len(o.Names) > 0 || o.TimeColumn+o.TimeUnit+o.DateOrder != "" {
		return []string{"--input-format, --names, --time, --time-unit and --date-order only guide detection, and --layout overrules them"}
	}
	return nil
}

func (o *Hints) Forced() bool { return o.Format != "" && o.Format != "auto" }

func (o *Hints) allows(format string) bool { return !o.Forced() || o.Format == format }
