package decode

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/sample"
)

var start = time.Date(2025, 3, 14, 10, 15, 0, 0, time.UTC)

// valueA and valueB are the two signals that the test inputs carry.
func valueA(i int) float64 { return float64(2005+i*37%101*10) / 100 }

func valueB(i int) float64 { return float64(-505+i*53%103*10) / 100 }

var placeholder = regexp.MustCompile(`«[^»]*»`)

// render writes a template n times, a step apart. «a» and «b» are the signals,
// «A» and «B» the same with decimal commas, «i» the row and «n» the row from 1,
// «s» and «ms» the time elapsed, «ofday» the seconds since midnight, «unix» and «unixms» Unix time, «iso» a stamp,
// and anything else a layout of package time.
func render(template string, n int, step time.Duration) string {
	var out strings.Builder
	for i := range n {
		elapsed := time.Duration(i) * step
		at := start.Add(elapsed)
		out.WriteString(placeholder.ReplaceAllStringFunc(template, func(key string) string {
			switch key = strings.Trim(key, "«»"); key {
			case "a":
				return fmt.Sprint(valueA(i))
			case "b":
				return fmt.Sprint(valueB(i))
			case "A":
				return strings.Replace(fmt.Sprint(valueA(i)), ".", ",", 1)
			case "B":
				return strings.Replace(fmt.Sprint(valueB(i)), ".", ",", 1)
			case "i":
				return strconv.Itoa(i)
			case "n":
				return strconv.Itoa(i + 1)
			case "s":
				return fmt.Sprint(elapsed.Seconds())
			case "ms":
				return fmt.Sprint(elapsed.Milliseconds())
			case "ofday":
				return fmt.Sprint(at.Unix() % 86400)
			case "unix":
				return fmt.Sprint(at.Unix())
			case "unixms":
				return fmt.Sprint(at.UnixMilli())
			case "serial":
				return fmt.Sprintf("%.10f", 25569+float64(at.Unix())/86400)
			case "iso":
				return at.Format(time.RFC3339Nano)
			}
			return at.Format(key)
		}) + "\n")
	}
	return out.String()
}

// result is all that a decoder gave.
type result struct {
	sample.Batch
	Stats
	channels []sample.Channel
	unitless string
	err      error
}

func (r *result) finish(d *Decoder) *result {
	if r.err == nil {
		r.err = d.Finish(&r.Batch)
	}
	r.Stats, r.channels = d.Stats(), d.Channels()
	// So many inputs have a bare "time" that its warning is kept apart.
	if at := slices.IndexFunc(r.Warnings, func(w string) bool { return strings.Contains(w, "give --time-unit to say so") }); at >= 0 {
		r.unitless = r.Warnings[at]
		r.Warnings = slices.Delete(r.Warnings, at, at+1)
	}
	return r
}

// decodeChunks reads input as backlog, size bytes at a time.
func decodeChunks(input string, o Options, size int) *result {
	d, r := New(o), &result{}
	for at := 0; at < len(input) && r.err == nil; at += size {
		r.err = d.Feed(&r.Batch, []byte(input[at:min(at+size, len(input))]), math.NaN())
	}
	return r.finish(d)
}

func decodeAll(input string, o Options) *result { return decodeChunks(input, o, len(input)) }

func survey(t testing.TB, input string, o Options) Survey {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := SurveyFile(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func decodeFile(t testing.TB, input string, o Options) *result {
	t.Helper()
	o.Survey = survey(t, input, o)
	return decodeAll(input, o)
}

// device plays lines to a decoder as a live source would.
type device struct {
	d *Decoder
	result
	now float64
}

func newDevice(o Options) *device { return &device{d: New(o), now: 1.7e9} }

// send gives each line after a pause, and a quiet spell after it if that is long.
func (v *device) send(lines string, pause float64) {
	for l := range strings.Lines(lines) {
		v.now += pause
		if v.err = v.d.Feed(&v.Batch, []byte(l), v.now); pause >= 0.5 && v.err == nil {
			v.err = v.d.Settle(&v.Batch)
		}
	}
	v.Stats, v.channels = v.d.Stats(), v.d.Channels()
}

func (r *result) names() string {
	var names []string
	for _, c := range r.channels {
		names = append(names, c.Name)
	}
	return strings.Join(names, "|")
}

// series returns a channel's values, without the missing ones, and their rows.
func (r *result) series(name string) (values []float64, rows []sample.Row) {
	for i, row := range r.Rows {
		for j := r.Start(i); j < row.End; j++ {
			if r.channels[r.Channels[j]].Name == name && !math.IsNaN(r.Values[j]) {
				values, rows = append(values, r.Values[j]), append(rows, row)
			}
		}
	}
	return values, rows
}

func (r *result) count(name string) int {
	values, _ := r.series(name)
	return len(values)
}

func (r *result) warns(word string) bool {
	return strings.Contains(strings.Join(r.Warnings, "\n")+r.unitless, word)
}

// doubts reports whether there is a warning other than the list of unused columns.
func (r *result) doubts() bool {
	return slices.ContainsFunc(r.Warnings, func(w string) bool { return !strings.HasPrefix(w, detect.UnusedNumbers) })
}

// String spells out everything, so that results compare equal despite NaN.
func (r *result) String() string {
	return fmt.Sprintf("%v\n%v\n%v\n%v\n%+v\n%v", r.Rows, r.Channels, r.Values, r.channels, r.Stats, r.err)
}

func (r *result) summary() string {
	return fmt.Sprintf("format %q, channels %q, %d rows, %d skipped %+v, warnings %q, error %v",
		r.Format, r.names(), len(r.Rows), r.Skipped, r.Skips[:min(2, len(r.Skips))], r.Warnings, r.err)
}
