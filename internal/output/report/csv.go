package report

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// CSV writes a row for each pair.
func CSV(w io.Writer, s *view.Snapshot) error {
	out := bufio.NewWriter(w)
	rows := append([][]string{pairColumns()}, pairRows(s)...)
	if s.Stretches != nil {
		rows = stretchRows(s)
	}
	for _, row := range rows {
		_, _ = out.WriteString(strings.Join(row, ",") + "\n") // Flush reports a failure.
	}
	return out.Flush()
}

func pairColumns() []string {
	return []string{
		"leader", "follower", "lag_ticks", "lag_seconds", "lag_min_ticks", "lag_max_ticks", "onset_ticks", "r", "basis", "verdict", "notes",
		"fine_lag_ticks", "fine_lag_min_ticks", "fine_lag_max_ticks", "p_value", "gain", "gain_min", "gain_max",
		"dead_time_ticks", "dead_time_min_ticks", "dead_time_max_ticks", "dead_time_seconds",
		"time_constant_ticks", "time_constant_min_ticks", "time_constant_max_ticks", "time_constant_seconds", "fit",
	}
}

func pairRows(s *view.Snapshot) (rows [][]string) {
	whole := func(n int64) string { return strconv.FormatInt(n, 10) }
	for _, f := range s.Pairs {
		onset := ""
		if f.HasOnset {
			onset = whole(f.Onset)
		}
		rows = append(rows, append([]string{
			cell(s.Channels[f.Leader].Name), cell(s.Channels[f.Follower].Name),
			whole(f.Lag), string(appendValue(nil, s.Timebase.SecondsOf(f.Lag))), whole(f.Range[0]), whole(f.Range[1]), onset,
			string(appendValue(nil, f.R)), string(f.Basis), string(f.Verdict),
			cell(strings.Join(convert(f.Notes, func(n finding.Note) string { return n.Text }), "; ")),
		}, finerCells(&f, s.Timebase.SecondsOf(1))...))
	}
	return rows
}

// finerCells gives the fine lag, the p-value and the response.
func finerCells(f *finding.Finding, tickSeconds float64) []string {
	nan := math.NaN()
	unknown := finding.Estimate{Value: nan, Range: [2]float64{nan, nan}}
	fine, r := unknown, cmp.Or(f.Response, &finding.Response{Gain: unknown, DeadTime: unknown, TimeConstant: unknown, Fit: nan})
	if f.HasFine {
		fine = f.Fine
	}
	return convert([]float64{
		fine.Value, fine.Range[0], fine.Range[1], f.PValue, r.Gain.Value, r.Gain.Range[0], r.Gain.Range[1],
		r.DeadTime.Value, r.DeadTime.Range[0], r.DeadTime.Range[1], r.DeadTime.Value * tickSeconds,
		r.TimeConstant.Value, r.TimeConstant.Range[0], r.TimeConstant.Range[1], r.TimeConstant.Value * tickSeconds, r.Fit,
	}, func(v float64) string { return string(appendValue(nil, v)) })
}

// Curve writes a row for each lag of a curve.
func Curve(w io.Writer, curve []finding.CurvePoint, base sample.Timebase) error {
	rows := []byte("lag_ticks,lag_seconds,r\n")
	for _, point := range curve {
		rows = append(strconv.AppendInt(rows, point.Lag, 10), ',')
		rows = append(appendValue(rows, base.SecondsOf(point.Lag)), ',')
		rows = append(appendValue(rows, point.R), '\n')
	}
	_, err := w.Write(rows)
	return err
}

// appendValue appends the shortest spelling that reads back exactly, and
// nothing for a missing value.
func appendValue(dst []byte, v float64) []byte {
	if math.IsNaN(v) {
		return dst
	}
	if size := math.Abs(v); size >= 1e-5 && size < 1e16 {
		return strconv.AppendFloat(dst, v, 'f', -1, 64)
	}
	return strconv.AppendFloat(dst, v, 'g', -1, 64)
}
