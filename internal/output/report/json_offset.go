package report

import (
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/view"
)

type jsonOffset struct {
	Seconds      *float64    `json:"seconds"`
	RangeSeconds *[2]float64 `json:"range_seconds"`
	Rows         *float64    `json:"rows"`
	RangeRows    *[2]float64 `json:"range_rows"`
	Drift        *float64    `json:"drift_ppm"`
	DriftRange   *[2]float64 `json:"drift_range_ppm"`
	Pair         []string    `json:"pair"`
	Settings     string      `json:"settings"`
}

func offsetOf(o *view.Offset) *jsonOffset {
	if o == nil {
		return nil
	}
	out := &jsonOffset{Seconds: &o.By, Pair: []string{}, Settings: strings.Join(o.Settings(), ",")}
	if o.Found() {
		out.RangeSeconds, out.Pair = &o.Range, o.Pair[:]
	}
	if o.Rows {
		out.Seconds, out.RangeSeconds, out.Rows, out.RangeRows = nil, nil, out.Seconds, out.RangeSeconds
	}
	if o.Drift != 0 {
		out.Drift = new(perMillion(o.Drift))
	}
	if o.HasDriftRange {
		out.DriftRange = &[2]float64{perMillion(o.DriftRange[0]), perMillion(o.DriftRange[1])}
	}
	return out
}

// perMillion is free of the rounding noise of the product.
func perMillion(share float64) float64 {
	ppm, _ := strconv.ParseFloat(strconv.FormatFloat(share*1e6, 'g', 12, 64), 64)
	return ppm
}
