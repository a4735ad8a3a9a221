// Package detect is where all guessing happens. From a sample of lines it makes a
// layout, with a reason for each guess and its doubts, or finds where a given one fits.
package detect

import (
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/profiles"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/text"
)

const (
	SampleLines = 256 // lines held before the format is chosen
	// MaxHeld bounds the lines held while none makes sense, and so the length
	// of a file's heading.
	MaxHeld = 2048
	// ChangeLines is how long a run of rejected lines must be to show a new
	// format.
	ChangeLines = 8
)

// Finding is a layout, and what it means for the lines in which it was found.
type Finding struct {
	*rules.Reader
	Start    int      // lines before this are the heading
	Header   int64    // the number of the header's line
	Admit    []string // names that are channels from the start
	Profiled bool     // its maker is known
	Listed   bool     // and its heading lists the names
	Warnings []string
	Wraps    map[string]float64
	Shown    syntax.State
}

// conclude completes a detected layout with its profile, and makes its reader.
func (e *Evidence) conclude(l *layout.Layout) *Finding {
	if l.Missing = e.Options.Missing; e.profile != nil {
		l.Missing, l.Notes, l.Sort = slices.Concat(l.Missing, e.profile.Missing), e.profile.Notes, l.Sort || e.profile.Sort
		l.Held = l.Held || e.profile.Held
		l.Clock.Stated = l.Clock.Stated || e.profile.Clock.Stated && l.Count(layout.Time) == 0
		l.Explain("syntax", "as "+e.profile.Name+" writes it")
	} else if e.Options.Forced() {
		l.Explain("syntax", "given by --input-format")
	} else {
		l.Explain("syntax", "explains the most of "+text.Count(len(e.Lines), "sampled line"))
	}
	return &Finding{Reader: rules.Compile(l), Warnings: l.Doubts, Profiled: e.profile != nil}
}

// Evidence is the lines from which a layout is chosen.
type Evidence struct {
	Options *Hints
	Lines   []scan.Line
	Later   []scan.Line // from further on in the file
	Sight   Sight
	Ended   bool // no more lines will come
	garbled bool // as a table, the lines leave numbers unread
	Least   int  // how many lines must agree
	// Begun says that lines have been read before these, and Midstream that they were of the same file.
	Begun, Midstream bool
	profile          *profiles.Profile
	listed           []profiles.Listed // by the profile's heading
}

// The jobs done on evidence: to find a table, to find records, and to fit a layout that is given.
type (
	tableFinder  struct{ *Evidence }
	recordFinder struct{ *Evidence }
	fitter       struct{ *Evidence }
)

func (e *Evidence) tables() tableFinder   { return tableFinder{e} }
func (e *Evidence) records() recordFinder { return recordFinder{e} }
func (e *Evidence) fitter() fitter        { return fitter{e} }

// Detect returns the layout of the maker whose mark the lines bear, or else the
// one that explains the most bytes, or nil.
func (e *Evidence) Detect() (*Finding, error) {
	if profile := e.findProfile(); profile != nil && !e.rulesOut(profile) {
		if found, err := e.detectAs(profile); found != nil || err != nil || !e.Ended && len(e.Lines) < MaxHeld/2 {
			return found, err
		}
	}
	return e.thinned().weigh()
}

// thinned bounds the work on long lines, of which a few tell as much as many short ones.
// It keeps the first, and pairs of the rest from end to end.
func (e *Evidence) thinned() *Evidence {
	const leastLines, mostBytes = 64, 192 << 10
	out, size, head := *e, 0, 0
	for ; head < len(e.Lines) && (head < leastLines || size < mostBytes); head++ {
		size += len(e.Lines[head].Text)
	}
	if head == len(e.Lines) || scan.IsContainer(e.Lines[head].Text) || size/head < 1024 {
		return e
	}
	rest := slices.Concat(e.Lines[head:], e.Later)
	out.Lines, out.Later = e.Lines[:head], nil
	for i, l := range rest {
		if (len(rest)-1-i)/2%(1+len(rest)/leastLines) == 0 {
			out.Later = append(out.Later, l)
		}
	}
	return &out
}

func (e *Evidence) weigh() (*Finding, error) {
	if e.mayBeHeading() {
		return nil, nil
	} else if known := e.records().findTables(); known.Tables != nil {
		return e.records().recordLayout(syntax.Named(syntax.TablesFormat), known)
	}
	var best *syntax.Syntax
	score, promise := 0, 0
	body := *e // settings in a heading of comments are no readings
	if first := slices.IndexFunc(e.Lines, func(l scan.Line) bool { return !scan.IsComment(l.Text) }); first > 0 && len(e.Lines)-first >= 4*ChangeLines {
		body.Lines = e.Lines[first:]
	}
	for i := range syntax.All {
		if s := &syntax.All[i]; e.Options.allows(s.Format) && s.Format != syntax.PatternFormat {
			explained, possible := body.records().scoreSyntax(s)
			if s.Format == "nmea" && explained == 0 && possible*2 > e.size() { // a receiver that is waiting for a fix
				return nil, nil
			}
			if promise = max(promise, possible); explained > score {
				best, score = s, explained
			}
		}
	}
	round, sentences := e.records().roundLength(), false
	if round > 0 {
		var found *Finding
		if found, sentences = e.tables().datedTable(promise, round); found != nil {
			return found, nil
		}
	}
	d, explained := e.tables().bestDialect()
	if round > 0 && best != nil || sentences { // the stamps would pass for rows
		explained = 0
	} else if explained > 0 && promise > 0 && (best == nil || best.Prose) && headed(d, e.Lines) {
		best, score, promise = nil, 0, 0
	}
	// "a = 1" is also a row of three cells, until its label has had time to recur.
	if explained > score && (e.Sight != Glimpse || explained > promise) {
		switch found, err := e.tables().tableLayout(d); {
		case err != nil:
			return nil, err
		case found == nil:
		case e.records().partsDate(found):
			e.garbled = true
		case e.isProse(found):
			best, e.garbled = nil, true
		default:
			return found, nil
		}
	}
	known := layout.Habits{Document: e.Ended && len(e.Lines) == 1, Dated: round > 0}
	lastResort := best == nil && (explained == 0 || e.garbled) && (promise == 0 || e.Sight != Glimpse)
	// A syntax that explains next to nothing has found only some rare remark.
	if e.Options.allows(syntax.PatternFormat) && (lastResort || e.Sight != Glimpse && (best == nil || best.Prose && score*20 < e.size())) {
		if phrases := e.records().findPatterns(); len(phrases) > 0 && (lastResort || namesEveryNumber(phrases)) {
			known.DecimalComma = e.records().writesDecimalCommas()
			best, known.Patterns, known.Dated = syntax.Named(syntax.PatternFormat), patternsOf(phrases), e.records().datesBlocks()
		}
	}
	if best == nil {
		return nil, nil
	}
	if best.Prose {
		known.Patterns = e.records().findUnlabelled(best, false)
		known.Bare, known.DecimalComma = e.records().leadsBare(), e.records().labelsDecimalCommas()
		known.Shared = e.records().sharedLabels(best, known.Bare)
		sections := e.records().findSections(best)
		known.Headings, known.Labels, known.Dated = sections.Headings, sections.Labels, e.records().datesBlocks()
	}
	found, err := e.records().recordLayout(best, known)
	if found != nil && best.Prose && found.Plan.Clock.Parts == nil {
		if stamped := e.records().findUnlabelled(best, true); !slices.Equal(stamped, known.Patterns) {
			known.Patterns = stamped
			return e.records().recordLayout(best, known)
		}
	}
	return found, err
}

func (e *Evidence) size() (bytes int) {
	for _, l := range e.Lines {
		bytes += len(l.Text)
	}
	return bytes
}

// mayBeHeading reports whether a full sample is nearly all comments, which may
// hold settings that would pass for readings.
func (e *Evidence) mayBeHeading() bool {
	if e.Ended || e.Sight == Glimpse || len(e.Lines) >= MaxHeld/2 {
		return false
	}
	comments := 0
	for _, l := range e.Lines {
		if scan.IsComment(l.Text) {
			comments++
		}
	}
	return comments*10 >= len(e.Lines)*8
}
