package view

import (
	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/sample"
)

// Past says what there is to plot: all that was read, whatever part of it is
// being analysed. Its times are positions, which count from the first tick that
// was ever read, in the unit of Timebase.Step, and outlast any change of settings.
type Past struct {
	// Names has an entry for each channel that can be plotted.
	Names []string
	// Base has the time of position 0 as its Origin.
	Base        sample.Timebase
	First, Last float64
	// Shift turns a time of Snapshot.Timebase into a position.
	Shift float64
	// Since is as far back as the analysis can go: First, unless Snapshot.Partial.
	Since float64
	// Stretched says that --from or --until leaves some of it out of the analysis.
	Stretched bool
	// Zone is the value of --zone.
	Zone string
	// Marks come in order of position.
	Marks []Note
}

// Note is what a user has said of a moment.
type Note struct {
	Position float64
	Text     string
}

// The most that one PlotRequest may ask for.
const (
	MostPlotColumns = 1 << 13
	MostPlotLines   = 256
)

// PlotRequest asks for some channels, cut into Columns of a Width from Start on.
type PlotRequest struct {
	Start, Width float64
	Columns      int
	Lines        []PlotLine
	// Cursor is the position round which a sample is wanted.
	Cursor float64
	// Recall fills what came before a restart from the analysis's averages, for lines with no Delay.
	Recall bool
}

// PlotLine is a channel, drawn later than it came by Delay.
type PlotLine struct {
	Channel int
	Delay   float64
}

// Plotted is the answer for one PlotLine.
type Plotted struct {
	history.Trace
	// Near is the sample nearest to the cursor. Its fields are NaN if there is none.
	Near history.Point
	// Recalled says that some columns are of averages.
	Recalled bool
}
