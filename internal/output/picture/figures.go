package picture

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/view"
)

// At this width the lettering is legible both on a screen and on A4. Plots of time
// have the same margins, so that their axes line up down a page.
const figureWidth, leftGutter, rightGutter = vg.Length(660), vg.Length(58), vg.Length(26)

// Figures draws the parts of a picture one by one, each as an svg element for a web
// page, which must choose the typeface. Users' text in them is escaped.
type Figures struct {
	sheet
	// Notes are the events to mark.
	Notes []Note
}

// NewFigures returns the figures of a snapshot.
func NewFigures(snap *view.Snapshot, notes []Note) Figures {
	return Figures{sheet{snap: snap, vector: true, width: figureWidth}, notes}
}

func element(width, height vg.Length, paint func(draw.Canvas)) string {
	out := vgsvg.New(width, height)
	paint(draw.New(out))
	var document strings.Builder
	_, _ = out.WriteTo(&document) // A builder takes all.
	_, svg, _ := strings.Cut(document.String(), "<svg")
	return "<svg" + strings.ReplaceAll(svg, `style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, `style="`)
}

// drawInGutters puts a plot's data between the gutters, unless its labels need more room.
func drawInGutters(p *plot.Plot, c draw.Canvas) {
	data := p.DataCanvas(c)
	p.Draw(draw.Crop(c, max(0, c.Min.X+leftGutter-data.Min.X), min(0, c.Max.X-rightGutter-data.Max.X), 0, 0))
}

// Matrix draws the table of the channels that are in a pair, with its caption, if there are more than two.
func (f Figures) Matrix() (svg, caption string) {
	paired := map[int]bool{}
	for i := range f.snap.Pairs {
		if p := &f.snap.Pairs[i]; p.Verdict != finding.None {
			paired[p.Leader], paired[p.Follower] = true, true
		}
	}
	m := f.matrix(slices.DeleteFunc(f.bestChannels(), func(channel int) bool { return !paired[channel] }))
	if len(m.channels) <= 2 {
		return "", ""
	}
	if _, caption = m.heading(); len(m.channels) < len(paired) {
		caption += fmt.Sprintf("     These are the best %d of %d channels.", len(m.channels), len(paired))
	}
	return element(figureWidth, m.height()-headingHeight+2, m.drawCells), caption
}

// Pair draws a finding's curve beside its lag over time, and above those its fitted response, if it has one.
func (f Figures) Pair(found *finding.Finding, detail *finding.Detail) string {
	const height, tracesHeight = vg.Length(160), vg.Length(215)
	curve := f.curve(found, detail, 3)
	curve.Title.Text, curve.X.Label.Text = "", "← follower leads        leader leads →"
	total, fitted := height, chart.Overlay(found, detail) != nil
	if fitted {
		total += tracesHeight
	}
	return element(figureWidth, total, func(c draw.Canvas) {
		if c = draw.Crop(c, 1, -1, 1, -1); fitted {
			f.fit(detail).drawTraces(band(c, 0, tracesHeight-12))
		}
		c = band(c, total-height, height-2)
		curve.Draw(draw.Crop(c, 0, -0.57*figureWidth, 0, 0))
		f.track(found, detail.Track).Draw(draw.Crop(c, 0.46*figureWidth, -6, 0, 0))
	})
}
