package detect

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// evidence is a heading, and rows made from a format that is given their number and a reading.
func evidence(heading, format string, rows int) *Evidence {
	input := []byte(heading)
	for i := range rows {
		input = fmt.Appendf(input, format+"\n", i, math.Sin(float64(i)/3))
	}
	e := &Evidence{Options: &Hints{}, Sight: Whole, Ended: true, Least: 1}
	for text := range strings.Lines(string(input)) {
		e.Lines = append(e.Lines, scan.Line{Text: []byte(strings.TrimSuffix(text, "\n")), Number: int64(len(e.Lines) + 1), Arrival: math.NaN()})
	}
	return e
}

func TestColumnsGetTheirRoles(t *testing.T) {
	for _, c := range []struct{ heading, format, want string }{
		{"Run 2\nt (ms);flow\n", "%d;%.2f", "semicolons from 2: t (ms)=time flow=channel"},
		{"index,level\n", "%d,%.2f", "csv from 1: index=ignore level=channel"},
		{"", `{"millis":%d,"device":"p","v":%.2f}`, "json from 0: millis=time device=key v=channel"},
		{"", "uptime=%d flow=%.2f", "labelled from 0: uptime=time flow=channel"},
	} {
		found, err := evidence(c.heading, c.format, 50).Choose()
		if found == nil {
			t.Fatalf("%q: no layout, error %v", c.format, err)
		}
		got := fmt.Sprintf("%s from %d:", found.Format, found.Start)
		for _, column := range found.Layout.Columns {
			if column.Prefix == "" {
				got += fmt.Sprintf(" %s=%s", column.Name, column.Role)
			}
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestALayoutThatIsGivenMustFit(t *testing.T) {
	found, _ := evidence("time,a\n", "%d,%.2f", 50).Choose()
	for heading, fits := range map[string]bool{"a title\ntime,a\n": true, "time,b\n": false} {
		e := evidence(heading, "%d,%.2f", 50)
		e.Options.Layout = found.Layout
		if again, err := e.Choose(); (err == nil) != fits || fits && (!again.Given || again.Start != 2) {
			t.Errorf("%q: %+v, error %v", heading, again, err)
		}
	}
}

func TestWideRowsAreThinnedFromEndToEnd(t *testing.T) {
	e := evidence("", "%d"+strings.Repeat(",%.4[2]f", 500), 800)
	thin := e.thinned()
	if last := thin.Later[len(thin.Later)-1]; len(thin.Lines)+len(thin.Later) > 140 || last.Number != 800 {
		t.Errorf("%d and %d lines, up to %d", len(thin.Lines), len(thin.Later), last.Number)
	}
}
