package decode

import (
	"math"
	"strings"
	"testing"
	"time"
)

// pasted puts two tables side by side. The shorter leaves its cells empty, or leaves them out if ragged.
func pasted(left, right string, ragged bool) string {
	a, b := strings.Fields(strings.ReplaceAll(left, " ", "~")), strings.Fields(strings.ReplaceAll(right, " ", "~"))
	cells := func(rows []string, i int) string {
		if i < len(rows) {
			return strings.ReplaceAll(rows[i], "~", " ")
		}
		return strings.Repeat(",", strings.Count(rows[0], ","))
	}
	var out strings.Builder
	for i := range max(len(a), len(b)) {
		line := cells(a, i) + "," + cells(b, i)
		if ragged {
			line = strings.TrimRight(line, ",")
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func TestTracesSideBySideKeepTheirOwnClocks(t *testing.T) {
	const stamp = "«2006-01-02 15:04:05»"
	for _, c := range []struct {
		name, header, left, right, a, b string
		stepA, stepB                    int
		ragged                          bool
	}{
		{"a historian's trends", "a Time,a Y,b Time,b Y", stamp + ",«a»", stamp + ",«b»", "a Y", "b Y", 1, 2, false},
		{"the first ends sooner", "Time,a,Time,b", stamp + ",«a»", stamp + ",«b»", "a", "b", 2, 1, false},
		{"names over the clocks", "FIC101,,TIC200,", stamp + ",«a»", stamp + ",«b»", "FIC101", "TIC200", 1, 2, false},
		{"two loggers pasted", "Date,Time,a,,Date,Time,b", "«2006-01-02,15:04:05»,«a»,", "«2006-01-02,15:04:05»,«b»", "a", "b", 1, 2, false},
		{"short rows", "time1,a,time2,b", "«s»,«a»", "«s»,«b»", "a", "b", 1, 2, true},
		{"units that differ", "time (s),a,time (ms),b", "«s»,«a»", "«ms»,«b»", "a", "b", 1, 2, false},
		{"a line of places above", ",IDE21,,IDE191\nTIME,a,TIME,b\nSTAMP,/min,STAMP,hPa", "«s»,«a»", "«s»,«b»", "a", "b", 1, 2, false},
		{"a row of units", "Time,a,Time,b\ns,V,ms,V", "«s»,«a»", "«ms»,«b»", "a", "b", 1, 2, false},
		{"one ends sooner, whatever its name", "imu time,a,gps time,b", stamp + ",«a»", stamp + ",«b»", "a", "b", 1, 2, false},
		{"the time comes last", "a,Time,b,Time", "«a»," + stamp, "«b»," + stamp, "a", "b", 1, 2, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			const seconds = 800
			trace := func(row string, step int) string { return render(row, seconds/step, time.Duration(step)*time.Second) }
			input := c.header + "\n" + pasted(trace(c.left, c.stepA), trace(c.right, c.stepB), c.ragged)
			r := decodeFile(t, input, Options{})
			if r.names() != c.a+"|"+c.b || r.doubts() && !r.warns("--names") || r.Skipped > 0 || !survey(t, input, Options{}).Unordered {
				t.Fatal(r.summary())
			}
			for name, want := range map[string]struct {
				step  int
				value func(int) float64
			}{c.a: {c.stepA, valueA}, c.b: {c.stepB, valueB}} {
				values, rows := r.series(name)
				if len(values) != seconds/want.step {
					t.Fatalf("%s has %d values", name, len(values))
				}
				for i, row := range rows {
					if values[i] != want.value(i) || math.Abs(row.Time-r.Rows[0].Time-float64(i*want.step)) > 1e-6 {
						t.Fatalf("%s[%d] = %v at %v", name, i, values[i], row.Time)
					}
				}
			}
			checkRoundTrip(t, input, Options{})
		})
	}
}

func TestASecondColumnOfTimesNeedNotBeAClock(t *testing.T) {
	for name, c := range map[string]struct {
		header, row, warning string
		o                    Options
	}{
		"the time of a gust": {"TIMESTAMP,a,a_TMx,b", "«2006-01-02 15:04:05»,«a»,«2006-01-02 15:04:05».5,«b»", "set clock.traces", Options{}},
		"the time of a step": {"test time (s),a,step time (s),b", "«s»,«a»,«5»,«b»", "step time", Options{}},
		"another unit":       {"time,a,millis,b", "«s»,«a»,«ms»,«b»", "", Options{}},
		"a receiver's time":  {"sys_time,sys_temp,gps_time,gps_alt", "«2006-01-02 15:04:05»,«a»,«2006-01-02 15:04:05».9,«b»", "set clock.traces", Options{}},
		"no header":          {"", "«2006-01-02 15:04:05»,«a»,«2006-01-02 15:04:05».5,«b»", "set clock.traces", Options{}},
		"a time that stands": {"Time,a,Time,b", "«2006-01-02 15:04:05»,«a»,«2006-01-02 15:04»:00,«b»", "set clock.traces", Options{}},
		"another zone":       {`"Time, GMT+01:00",a,"Time, GMT+02:00",b`, "«2006-01-02 15:04:05»,«a»,«2006-01-02 15:04:05».5,«b»", "set clock.traces", Options{}},
		"--time chooses one": {"t1,a,t2,b", "«s»,«a»,«n»,«b»", "", Options{TimeColumn: "t1"}},
	} {
		r := decodeFile(t, c.header+"\n"+render(c.row, 300, time.Second), c.o)
		if len(r.Rows) != 300 || !r.warns(c.warning) {
			t.Errorf("%s: %s", name, r.summary())
		}
	}
}

func TestADateThatNeverChangesIsNoRival(t *testing.T) {
	if r := decodeFile(t, "date,a,series end,b\n"+render("«iso»,«a»,2025-04-01T00:00:00Z,«b»", 300, time.Second), Options{}); r.doubts() {
		t.Error(r.summary())
	}
}

func TestWhatTracesLeaveInDoubtIsTold(t *testing.T) {
	rows := render("«s»,«a»,«n»,«b»", 300, time.Second)
	for warning, input := range map[string]string{
		"different moments": "time (s),a,time (s),b\n" + pasted(render("«s»,«a»", 300, time.Second), render("1«05».5,«b»", 60, time.Second), false),
		"have no time":      "time (s),a,time (s),b\n" + rows + "300,1,,2\n",
		`"never"`:           "time (s),a,time (s),b\n" + rows + "300,1,never,2\n",
	} {
		if r := decodeFile(t, input, Options{}); !r.warns(warning) {
			t.Errorf("no word of %s: %s", warning, r.summary())
		}
	}
}
