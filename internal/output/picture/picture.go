// Package picture draws a monitor's findings as one image: the matrix of
// pairs, the events, and the responses and curves of the best.
package picture

import (
	"fmt"
	"image/color"
	"io"
	"strconv"
	"strings"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

const (
	maxCurves   = 6
	margin      = vg.Length(24)
	pageWidth   = vg.Length(900)
	curveHeight = vg.Length(210)
	dotsPerInch = 144
)

// Write draws the monitor's latest findings in a format, "png" or "svg".
func Write(w io.Writer, format string, m view.Monitor) error {
	if format != "png" && format != "svg" {
		return fmt.Errorf("cannot draw a picture as %q: use png or svg", format)
	}
	snap := m.Snapshot()
	s := sheet{snap: snap, vector: format == "svg", width: pageWidth - 2*margin}
	var fits []fit
	var curves []*plot.Plot
	for _, f := range s.bestPairs() {
		detail, err := m.Pair(f.Leader, f.Follower)
		if err != nil {
			return fmt.Errorf("cannot draw %s: %w", s.sentence(f), err)
		} else if wording.Compelling(f) && chart.Overlay(f, &detail) != nil {
			fits = append(fits, s.fit(&detail))
		} else {
			curves = append(curves, s.curve(f, &detail, 4))
		}
	}

	grid, events := s.matrix(s.bestChannels()), s.events()
	top := grid.height() + events.height()
	rows, above := (len(curves)+1)/2, top+vg.Length(len(fits))*(fitHeight+margin)
	height := 2*margin + above + vg.Length(rows)*(curveHeight+margin)
	var out vg.CanvasWriterTo = vgsvg.New(pageWidth, height)
	if format == "png" {
		out = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(pageWidth, height), vgimg.UseDPI(dotsPerInch))}
	}
	page := draw.New(out)
	fill(page, page.Rectangle, color.White)
	page = draw.Crop(page, margin, -margin, margin, -margin)
	grid.draw(page)
	events.draw(band(page, grid.height(), events.height()))
	for i, fit := range fits {
		fit.draw(band(page, top+margin+vg.Length(i)*(fitHeight+margin), fitHeight))
	}
	tiles := draw.Tiles{Rows: rows, Cols: min(2, len(curves)), PadX: margin, PadY: margin, PadTop: above + margin}
	for i, curve := range curves {
		curve.Draw(tiles.At(page, i%2, i/2))
	}
	_, err := out.WriteTo(w)
	return err
}

// sheet words a snapshot for one format.
type sheet struct {
	snap   *view.Snapshot
	vector bool
	width  vg.Length
}

// bestPairs puts responses first, as the table does.
func (s sheet) bestPairs() []*finding.Finding {
	var best []*finding.Finding
	for _, responses := range []bool{true, false} {
		for i := range s.snap.Pairs {
			if f := &s.snap.Pairs[i]; len(best) < maxCurves && wording.Compelling(f) == responses {
				best = append(best, f)
			}
		}
	}
	return best
}

// printable escapes users' text. A viewer of SVG has fonts of its own, but in
// a PNG a character that ours lacks is spelled out.
func (s sheet) printable(users string) string {
	face := font.DefaultCache.Lookup(style(10, color.Black).Font, 10).Face
	var out strings.Builder
	var buffer sfnt.Buffer
	for _, r := range text.Escape(users) {
		const firstNotInXML, lastNotInXML = 0xfffe, 0xffff
		if glyph, _ := face.GlyphIndex(&buffer, r); r == firstNotInXML || r == lastNotInXML || glyph == 0 && !s.vector {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// clipped takes the middle out of a long text, as names differ at either end.
func (s sheet) clipped(users string, length int) string {
	runes := []rune(s.printable(users))
	if len(runes) > length+1 {
		return string(runes[:length/2]) + "…" + string(runes[len(runes)-length/2:])
	}
	return string(runes)
}

func (s sheet) name(channel int) string { return s.clipped(s.snap.Channels[channel].Name, 32) }

func (s sheet) sentence(f *finding.Finding) string {
	return f.Sentence(s.name(f.Leader), s.name(f.Follower), s.snap.Timebase.Seconds)
}

func (s sheet) words(f *finding.Finding) wording.Pair {
	return wording.Pair{Finding: f, LeaderName: s.name(f.Leader), FollowerName: s.name(f.Follower), TickSeconds: s.snap.Timebase.Seconds}
}

// band returns a strip of a canvas, so far from its top.
func band(c draw.Canvas, from, height vg.Length) draw.Canvas {
	return draw.Crop(c, 0, 0, c.Size().Y-from-height, -from)
}

func style(size vg.Length, ink color.Color) plottext.Style {
	return plottext.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		YAlign: draw.YCenter, Handler: plot.DefaultTextHandler,
	}
}

func grey(level uint8) color.Color { return color.Gray{Y: level} }

// signColour is blue for a positive correlation and orange for a negative
// one, faded towards white as strength falls from 1.
func signColour(r, strength float64) color.Color {
	full := [3]float64{0, 95, 215}
	if r < 0 {
		full = [3]float64{205, 85, 0}
	}
	fade := func(i int) uint8 { return uint8(255 + (full[i]-255)*min(strength, 1)) }
	return color.RGBA{R: fade(0), G: fade(1), B: fade(2), A: 255}
}

func fill(c draw.Canvas, r vg.Rectangle, ink color.Color) {
	c.SetColor(ink)
	c.Fill(r.Path())
}
