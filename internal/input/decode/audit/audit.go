// Package audit holds a layout, and the rows that it yields, against the lines that they
// came from. It knows nothing of how the layout was guessed. A plain reading needs no word: a
// header right above the rows with a name for each cell, or a label for each value; a clock
// and keys that their names or spellings declare; a number to a cell. The checks tell where a
// reading is not plain, and what it leaves unexplained. Each doubt names what settles it.
package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// Sample is a stream's lines as they were read.
type Sample struct {
	Layout   *layout.Layout
	Heading  []scan.Line // above the rows
	Asides   []scan.Line // among the rows, and gave no value
	Dropped  []Cell      // numbers that stand beside a list of rows
	Header   int64       // the number of its line
	Records  []Record
	Channels []string
	Missing  []float64 // values that the run will blank
	Whole    bool      // the last record is the stream's
	Prose    bool      // a line may have more in it than its cells
	// Timed says that the user has settled the time, and Named the names.
	Timed, Named bool
	// Profiled says that the file's maker is known, and Listed that its heading lists the names.
	Profiled, Listed bool
}

// Record is a line, or a part of one, and what became of it.
type Record struct {
	Line     scan.Line
	Cells    []Cell
	Time     float64 // or NaN
	Channels []int32
	Values   []float64
}

// Cell is text that the reader took from a line.
type Cell struct {
	Name string
	Text []byte
	Role layout.Role
}

// least is how many values show a habit.
const least = 16

type audit struct {
	*Sample
	channels  []*series
	leftovers []*leftover
	clockless bool
	doubts    []string
	told      *Told
	kind      Told // of the next checks
}

// The checks, by what they look at. Each returns a doubt, or nothing.
type (
	nameChecks   struct{ *audit } // header.go, names.go, numbered.go
	clockChecks  struct{ *audit } // clock.go, plainclock.go, dates.go, counters.go
	seriesChecks struct{ *audit } // roles.go, merged.go
	textChecks   struct{ *audit } // leftovers.go, cells.go
	valueChecks  struct{ *audit } // values.go
	rowChecks    struct{ *audit } // strays.go
)

// Told has a bit for each kind of doubt that has been given.
type Told uint16

// Doubts returns what the layout leaves unexplained, of the kinds that have not been told.
func (s *Sample) Doubts(told *Told) []string {
	a := &audit{Sample: s, told: told, kind: 1, channels: s.series(), leftovers: s.leftovers()}
	a.clockless = !slices.ContainsFunc(s.Records, func(r Record) bool { return len(r.Values) > 0 && !math.IsNaN(r.Time) })
	names, clock, series, text, values, rows := nameChecks{a}, clockChecks{a}, seriesChecks{a}, textChecks{a}, valueChecks{a}, rowChecks{a}
	a.tell(names.lostNames, names.spareNames, names.shiftedNames, names.fittedHeader, names.guessedNames, names.openGroups, names.placedNames, names.numberedNames, names.bareElements)
	a.tell(values.voidedValues, values.unsignedValues)
	a.tell(values.unevenLists, values.variedLabels)
	a.tell(series.guessedRoles, series.splitSeries, series.spells, series.countingLabels)
	a.tell(text.unreadTime, clock.counters, clock.unusedStep, clock.numbersAside)
	a.tell(clock.cellInStamp, clock.packedCount, clock.guessedClock, clock.otherRates)
	a.tell(clock.swappedDates, clock.unusedZone, clock.missingYear, clock.unusedDate)
	a.tell(text.unusedKey, series.mixedLines, series.numberedRuns, series.repeatedTimes, series.interleaved, series.wrapped)
	a.tell(text.commentedRows, text.unreadNumbers, text.droppedNumbers)
	a.tell(text.unusedSigns, text.mixedUnits, text.splitNumbers)
	a.tell(text.farMarkers)
	a.tell(values.unusedScale)
	a.tell(rows.summaryRows, rows.messageRows, rows.earlyReadings, rows.strayEnds)
	a.tell(rows.strayNumbers)
	a.tell(rows.hoursAcross)
	return a.doubts
}

// tell gives the first doubt of several that would be signs of one fault.
func (a *audit) tell(checks ...func() string) {
	for _, check := range checks {
		if *a.told&a.kind != 0 {
			break
		} else if doubt := check(); doubt != "" {
			a.doubts, *a.told = append(a.doubts, doubt), *a.told|a.kind
		}
	}
	a.kind <<= 1
}

// quote makes text of the user's fit for a message.
func quote[T string | []byte](text T) string { return fmt.Sprintf("%q", scan.Clip([]byte(text), 40)) }

// Seams follows the runs of lines that interrupt a table's rows, which a sample would miss.
type Seams struct{ Count, First, Last int64 }

// Add notes a line that is no row.
func (s *Seams) Add(line int64) {
	if line > s.Last+1 {
		s.Count, s.First = s.Count+1, cmp.Or(s.First, line)
	}
	s.Last = line
}

// Doubt tells of seams that part so many lines into a few blocks of one length.
func (s *Seams) Doubt(lines int64) []string {
	blocks := s.Count + min(1, lines-s.Last)
	if blocks < 2 || blocks > 64 || math.Abs(float64(s.First*blocks)/float64(lines)-1) > 0.03 {
		return nil
	}
	return []string{fmt.Sprintf("the rows come in %d blocks of one length, the first ending at line %d, and are read as one series; if they are several, name each block in notes with --layout", blocks, s.First-1)}
}
