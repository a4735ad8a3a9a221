package decode

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/audit"
	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

const (
	keptLines    = 50
	keptSkips    = 20
	keptWarnings = 20
)

// Stats describes what a decoder has read.
type Stats struct {
	Format string // empty until one is detected
	// Layouts has the first layout as TOML, and the one in force if that is another.
	Layouts []string
	// Each line is one of Used, Skipped and Waiting. It is used if it gave a row or
	// belongs to the layout, as headers, comments and blank lines do, and waits while
	// it is held. A record that is skipped is a line even if it shares one.
	Lines, Used, Skipped, Waiting int64
	Recent                        []string // the last lines, clipped, oldest first
	Skips                         []Skip   // the last lines that were skipped
	Warnings                      []string
}

// Skip is a line that gave no sample.
type Skip struct {
	Line         int64
	Reason, Text string
}

// ledger accounts for every line that is no longer held.
type ledger struct {
	Used, Skipped int64
	Shared        int64 // skipped records that had no line to themselves
	Skips         []Skip
	Warnings      []string
	// BadCells counts text in columns of numbers, and Unnamed the values whose
	// name was not admitted.
	BadCells, Unnamed          int64
	FirstBadCell, FirstUnnamed string
	// Strays counts the rows with text beyond the last column.
	Strays     int64
	FirstStray string
	Seams      audit.Seams
}

func (g *ledger) use(l scan.Line) { g.Used += l.Count() }

const commentedRow, totalsRow = "a row that is commented out", "a row of totals"

// reject accounts for a line that gave no row. A comment was not meant to, unless it holds one.
func (g *ledger) reject(l scan.Line, reason string) {
	if scan.IsComment(l.Text) && reason != commentedRow {
		g.use(l)
	} else {
		g.skip(l, reason)
	}
}

func (g *ledger) countSkip(l scan.Line) {
	if g.Skipped += max(1, l.Count()); l.Count() == 0 {
		g.Shared++
	}
}

func (g *ledger) skip(l scan.Line, reason string) {
	g.countSkip(l)
	if len(g.Skips) == keptSkips {
		g.Skips = slices.Delete(g.Skips, 0, 1)
	}
	g.Skips = append(g.Skips, Skip{l.Number, reason, string(scan.Clip(l.Text, scan.KeptBytes))})
}

func (g *ledger) warn(warnings ...string) {
	for _, w := range warnings {
		if len(g.Warnings) < keptWarnings && !slices.Contains(g.Warnings, w) {
			g.Warnings = append(g.Warnings, w)
		}
	}
}

func (g *ledger) badCell(l scan.Line, name string, cell []byte) {
	if g.BadCells++; g.BadCells == 1 {
		g.FirstBadCell = fmt.Sprintf("%q under %q on line %d", scan.Clip(cell, 40), name, l.Number)
	}
}

func (g *ledger) strayCell(l scan.Line, cell []byte) {
	if g.Strays++; g.Strays == 1 {
		g.FirstStray = fmt.Sprintf("%q on line %d", scan.Clip(cell, 40), l.Number)
	}
}

// recentLines is a ring of the last lines, which reuses their storage.
type recentLines struct {
	Lines [keptLines][]byte
	Next  uint8
}

func (r *recentLines) add(text []byte) {
	if len(text) > 0 {
		i := r.Next % keptLines
		r.Lines[i], r.Next = append(r.Lines[i][:0], scan.Clip(text, scan.KeptBytes)...), i+1
	}
}

// waiting counts the lines that are held.
func (s *state) waiting() (lines int64) {
	for _, h := range s.Held {
		lines += h.Line.Count()
	}
	for _, l := range s.Joiner.Quoted {
		lines += l.Count()
	}
	if len(s.Joiner.Open) > 0 {
		lines += s.Joiner.Value.Count()
	}
	return lines
}

// Stats returns a copy of the figures so far.
func (d *Decoder) Stats() Stats {
	g := d.state.Ledger
	g.Skips, g.Warnings = slices.Clone(g.Skips), slices.Clone(g.Warnings)
	// Lines that nothing has explained yet may still be read, but the user
	// should not have to wait to hear of them.
	waiting := d.state.waiting()
	if held := d.state.Held; d.state.Baffled && len(held) >= detect.ChangeLines || d.reading() {
		for i, h := range held {
			if waiting -= h.Line.Count(); i < len(held)-keptSkips && !scan.IsComment(h.Line.Text) {
				g.countSkip(h.Line)
			} else {
				g.reject(h.Line, h.reason())
			}
		}
	}
	if g.BadCells > 0 {
		g.warn(fmt.Sprintf("%s held text in place of a number and counted as missing; the first is %s", text.Count(g.BadCells, "cell"), g.FirstBadCell))
	}
	if g.Strays > 0 {
		g.warn(fmt.Sprintf("%s had text beyond the last column, which was left out; the first is %s; add a column with --layout to read it", text.Count(g.Strays, "row"), g.FirstStray))
	}
	if g.Unnamed > 0 && len(d.state.Names.Channels) >= scan.MaxChannels {
		g.warn(fmt.Sprintf("%s left out: one source can have at most %d channels", text.Count(g.Unnamed, "value"), scan.MaxChannels))
	} else if g.Unnamed > 0 {
		g.warn(fmt.Sprintf("%s left out under names that had not yet recurred, such as %q", text.Count(g.Unnamed, "value"), g.FirstUnnamed))
	}
	if r := d.state.reader; r != nil && r.Table != nil && !r.Given && !d.live() && r.Plan.Clock.Parts == nil && r.Plan.Senders == nil && d.state.Captions.Block == "" && r.Notes == nil {
		g.warn(g.Seams.Doubt(d.state.Lines.Count)...)
	}
	if r := d.state.reader; r != nil && !r.Given && r.Notes == nil {
		g.warn(d.state.Captions.doubts(r.Plan.Clock.Parts != nil && r.Plan.Clock.Kind != sample.TimeOfDay)...)
	}
	if page := d.state.Encoding.Charset; (page == "" || page == "windows-1252") && d.options.Encoding == "" {
		g.warn(scan.DoubtEncoding(d.state.names())...)
	}
	s := Stats{Lines: d.state.Lines.Count + g.Shared, Used: g.Used, Skipped: g.Skipped, Waiting: waiting, Skips: g.Skips, Warnings: g.Warnings}
	if d.state.Opening != nil {
		s.Layouts = append(s.Layouts, d.state.Opening.String())
	}
	if r := d.state.reader; r != nil {
		if r.Printed == "" {
			r.Printed = r.Layout.String()
		}
		s.Format, s.Layouts = r.Format, append(s.Layouts, r.Printed)
	}
	for i := range keptLines {
		if l := d.state.Recent.Lines[(int(d.state.Recent.Next)+i)%keptLines]; len(l) > 0 {
			s.Recent = append(s.Recent, string(l))
		}
	}
	return s
}
