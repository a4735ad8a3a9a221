package view

import (
	"fmt"
	"math"
	"strings"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// Offset is how a source's clock is corrected. A checkpoint stores it.
type Offset struct {
	sample.Shift
	// Pair is the channel of another source and that of this one on which it
	// rests. It is empty, as is all below, if the user gave the figures.
	Pair [2]string
	// Range and DriftRange are 95% intervals. Where no drift shows, Range is for the
	// middle of the evidence, and DriftRange is what could have gone unseen, if HasDriftRange.
	Range, DriftRange [2]float64
	HasDriftRange     bool
	Doubts            []string
}

// Found reports whether the figures come from the data.
func (o *Offset) Found() bool { return o != nil && o.Pair[0] != "" }

// Words tells the correction in short lines, the first of which is what to type to repeat it.
func (o *Offset) Words() []string {
	if o == nil {
		return nil
	}
	typed := strings.Join(o.Settings(), ",")
	if !o.Found() {
		return []string{typed + ", as given"}
	}
	doubt := (o.Range[1] - o.Range[0]) / 2
	within := text.Seconds(roundedUp(doubt))
	if o.Rows {
		within = text.Number(roundedUp(doubt), 2) + " rows"
	}
	offset, drift := "95%: ±"+within, fmt.Sprintf("%.12g to %.12g ppm", o.DriftRange[0]*1e6, o.DriftRange[1]*1e6)
	switch {
	case o.Drift != 0:
		offset += " at its first row; drift " + drift
	case o.HasDriftRange:
		offset += " in mid-overlap; no drift shows (" + drift + ")"
	default:
		offset += "; too short to show a drift"
	}
	return []string{typed, offset, "from " + o.Pair[0] + " and " + o.Pair[1], "a true lag in that pair cannot be told from an offset"}
}

// roundedUp keeps two digits.
func roundedUp(size float64) float64 {
	if size <= 0 {
		return 0
	}
	place := math.Pow(10, math.Floor(math.Log10(size))-1)
	return math.Ceil(size/place-1e-3) * place
}
