package decode

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

func TestCells(t *testing.T) {
	for _, c := range []struct{ name, input, channel, want, warning string }{
		{"thousands commas", "a,b\n\"1,234\",1\n999,2\n\"2,000\",3\n", "a", "[1234 999 2000]", ""},
		{"thousands points", "a;b\n1.234,5;1\n1.234;2\n3;3\n", "a", "[1234.5 1234 3]", ""},
		{"three decimals", "a;b\n1,234;1,5\n2,345;2\n3,456;3\n", "a", "[1.234 2.345 3.456]", ""},
		{"either mark", "a\tb\n1,234\t1\n2,345\t2\n3,456\t3\n", "a", "[1.234 2.345 3.456]", "thousands mark"},
		{"labelled hundredths", "a: 21,05 b: 1,5\na: 21,25 b: 2\na: 22 b: 3\n", "a", "[21.05 21.25 22]", ""},
		{"labelled tenths", "a: 21,5\na: 21,6\na: 21,8\na: 22,1\n", "a", "[21.5 21.6 21.8 22.1]", ""},
		{"a decimal comma that ends the line", "b=1,5;a=2,25\nb=1,5;a=3,75\nb=1,5;a=4,5\n", "a", "[2.25 3.75 4.5]", ""},
		{"a labelled pair of whole numbers", "a: 120,45\na: 121,7\na: 122,130\n", "a.1", "[45 7 130]", ""},
		{"one column of decimal commas", "a\n21,5\n21,25\n22\n", "a", "[21.5 21.25 22]", ""},
		{"two readings, not thousands", "512 300\n511 301\n510 302\n", "col2", "[300 301 302]", ""},
		{"two readings, not decimals", "512,30\n511,31\n510,32\n", "col2", "[30 31 32]", ""},
		{"two columns of whole numbers", "a,b\n1,05\n2,30\n3,45\n", "b", "[5 30 45]", ""},
		{"boot text above whole numbers", "Starting\n197,508\n198,509\n199,510\n", "col2", "[508 509 510]", ""},
		{"hexadecimal codes", "code,a\n03A6,1\n0312,2\n12A,3\n0CBC,4\n", "code", "[]", ""},
		{"settings beside a trace", "Record Length,3,,0.1,7\nSource,CH1,,0.2,8\n,,,0.3,9\n", "CH1", "[7 8 9]", ""},
		{"a dump in hexadecimal", strings.Repeat("03A6 0B12\n0312 0400\n", 9), "col1", "[]", ""},
		{"a torn row among empty cells", "a,b,c\n" + strings.Repeat("1,,\n", 4) + "2,5,6\n2,7,8\n3,9\n", "b", "[5 7]", ""},
		{"units that are no clock", "h,min,s\n9,19,20.5\n8,17,1.5\n9,3,2.5\n7,3,2.5\n", "h", "[9 8 9 7]", ""},
		{"states", "a,pump\n1,ON\n2,off\n3,ON\n", "pump", "[1 0 1]", ""},
		{"three levels", "a,fan\n1,low\n2,medium\n3,high\n", "fan", "[]", ""},
		{"changing prefixes", "a,b\n900 mV,1\n1.5 V,2\n800mV,3\n", "a", "[900 1500 800]", ""},
		{"text in the first row", "a,b\nabout 1,1\n2,2\n3,3\n", "b", "[1 2 3]", `"about 1" under "a" on line 2`},
		{"no value in the first row", "a,b\n,1\nn/a,2\n3,3\n", "b", "[1 2 3]", ""},
		{"doubled tabs", "a\tb\n1\t\t4\n2\t\t5\n3\t\t6\n", "b", "[4 5 6]", ""},
		{"commas within numbers", "a,b\n1,5,2,5\n1,6,2,6\n1,7,2,7\n", "a", "[]", "named nothing"},
		{"a first row with more cells", "time,a,Serial Number\n0,7,0100\n1,8\n2,9\n3,9\n4,9\n", "a", "[7 8 9 9 9]", ""},
		{"footnote marks", "a b\n1 4#\n2 5\n3 6*\n", "b", "[4 5 6]", ""},
		{"a stopwatch or a day", "time,a\n00:00,1\n00:01,2\n00:02,3\n", "a", "[1 2 3]", "--time-unit s"},
		{"a stopwatch or two days", "time,a\n00:00,1\n20:00,2\n40:00,3\n", "a", "[1 2 3]", "--time-unit min"},
		{"a second table close below", "time,a,b,c\n0,1,2,3\n1,1,2,3\n2,1,2,3\n3,1,2,3\ntime,a,e\n4,1,7\n5,1,8\n6,1,9\n", "e", "[7 8 9]", "columns change"},
		{"signs apart", "N + 1.5 g\nN -  2.5 g\nN + 3 g\nN + 4 g\n", "N", "[1.5 -2.5 3 4]", ""},
		{"minus signs apart", "1.5 kg G\n-  2.5 kg G\n3 kg G\n4 kg G\n", "col1", "[1.5 -2.5 3 4]", ""},
		{"a dash for no value", "a b c\n1 - 3\n2 5 4\n3 - 5\n4 6 6\n5 6 7\n", "c", "[3 4 5 6 7]", ""},
		{"a lamp between readings", strings.Repeat("LED on\na: 1\nLED off\na: 2\n", 3), "a", "[1 2 1 2 1 2]", ""},
		{"a digit that ends a name", strings.Repeat("TVOC 64 ppb\teCO2 885 ppm\nRaw H2 130 \tRaw Ethanol 180\n", 6), "eCO2", "[885 885 885 885 885 885]", "guessed from the words"},
		{"Unix time in brackets", strings.Repeat("(1741947330.102) can0 244#0617\n", 3), "col1", "[]", ""},
		{"lists between sections", strings.Repeat("p:\n  x: 1\nq:\n  x: 2\nspread:\n"+strings.Repeat("- 0.0\n", 9), 4), "q/x", "[2 2 2 2]", ""},
		{"a comment header above patchy rows", "# a b\n" + strings.Repeat("1 2\n1 2\nerr 3\n", 4) + strings.Repeat("1 4\n", 6), "b", "[2 2 2 2 2 2 2 2 4 4 4 4 4 4]", ""},
		{"stray quote", "a,b\n1,1\n\"2,2\n3,3\n4,4\n", "b", "[1 2 3 4]", "text in place"},
		{"signed gauges", "a:10|g\na:-3|g\na:+1|g\na:5|g\n", "a", "[10 7 8 5]", ""},
		{"sampled counters", "a:1|c|@0.5\na:2|c\n", "a", "[2 2]", ""},
		{"batched points", ">a:1000:1;1010:2;1020:3\n", "a", "[1 2 3]", ""},
		{"torn JSON", "{\"a\":1}\n{\"a\":2,\n{\"a\":3}\n{\"a\":\n{\"a\":4}\n{\"a\n{\"a\":5}\n", "a", "[1 3 4 5]", ""},
		{"JSON escapes", `{"\u00b0C":1}` + "\n" + `{"\u00b0C":2}`, "°C", "[1 2]", ""},
		{"JSON series", `{"lat":5,"h":{"time":["2025-03-14T10:00","2025-03-14T11:00"],"a":[1,2]}}`, "h.a", "[1 2]", ""},
		{"JSON keyed by time", `{"a":{"1741947330000":1,"1741947331000":2},"b":{"1741947330000":3,"1741947331000":4}}`, "b", "[3 4]", ""},
		{"positions", sentenceOf("GPGLL,2230.0,S,01715.0,W,101500,A") + sentenceOf("GPGLL,2230.0,N,01715.0,W,101501,V") +
			"$GPGLL,2230.0,N,01715.0,W,101502,A*00\n$GPGLL,22\n", "GPGLL.latitude", "[-22.5]", ""},
	} {
		r := decodeFile(t, c.input, Options{})
		values, _ := r.series(c.channel)
		if fmt.Sprint(values) != c.want || r.err != nil || !r.warns(c.warning) || c.warning == "" && r.doubts() {
			t.Errorf("%s: %q is %v, want %s and warning %q: %s", c.name, c.channel, values, c.want, c.warning, r.summary())
		}
	}
}

func sentenceOf(body string) string {
	var sum byte
	for _, c := range []byte(body) {
		sum ^= c
	}
	return fmt.Sprintf("$%s*%02X\n", body, sum)
}

func TestColumnsThatBeginLate(t *testing.T) {
	for _, early := range []string{"", "NaN", "warming"} {
		input := "time,a,b,c\n" + render("«iso»,«a»,"+early+",0", 1000, time.Second) + render("«iso»,«a»,«b»,«a»", 50, time.Second)
		for _, r := range []*result{decodeAll(input, Options{}), decodeFile(t, input, Options{})} {
			if r.count("b") != 50 || r.count("c") != 1050 || r.Skipped > 0 {
				t.Errorf("after %q: %d values of b: %s", early, r.count("b"), r.summary())
			}
		}
	}
}

func TestDayAndMonth(t *testing.T) {
	table := func(layout string, from time.Time, n int, step time.Duration) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, "%s,%v\n", from.Add(time.Duration(i)*step).Format(layout), valueA(i))
		}
		return "time,a\n" + out.String()
	}
	fourth := time.Date(2025, 3, 4, 20, 0, 0, 0, time.UTC)
	for _, layout := range []string{"02/01/2006 15:04:05", "01/02/2006 15:04:05"} {
		for _, step := range []time.Duration{20 * time.Second, time.Hour, day} {
			input := table(layout, fourth, 2000, step)
			if r := decodeFile(t, input, Options{}); r.err != nil || r.Rows[0].Time != float64(fourth.Unix()) || len(r.Warnings) > 0 {
				t.Errorf("file of %q every %v: %s", layout, step, r.summary())
			}
			if r := decodeAll(input, Options{}); len(r.Rows) != 2000 || r.Rows[1999].Time-r.Rows[0].Time != 1999*step.Seconds() {
				t.Errorf("pipe of %q every %v: %s", layout, step, r.summary())
			}
		}
	}
	ambiguous := table("02/01/2006", fourth, 6, day)
	if r := decodeFile(t, ambiguous, Options{}); r.err == nil || !strings.Contains(r.err.Error(), "--date-order") {
		t.Errorf("six days or six months: %s", r.summary())
	}
	if r := decodeFile(t, ambiguous, Options{DateOrder: "dmy"}); r.err != nil || r.Rows[1].Time-r.Rows[0].Time != 86400 {
		t.Errorf("with the order given: %s", r.summary())
	}
}

func TestSurveyFindsRowsThatNeedSorting(t *testing.T) {
	for _, n := range []int{400, 40_000} { // read through, and sampled
		lines := strings.SplitAfter(render("«iso»,«a»,«b»", n, time.Minute), "\n")
		newest := slices.Clone(lines)
		slices.Reverse(newest)
		wild := slices.Clone(lines)
		wild[50] = "2011-01-01T00:00:00Z,1,2\n"
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		fmt.Fprint(w, "time,a,b\n", strings.Join(newest, ""))
		w.Close()
		uptime := render("«ms»,«a»", n/2, time.Second)
		for _, c := range []struct {
			name, input string
			want        bool
		}{
			{"newest first", "time,a,b\n" + strings.Join(newest, ""), true},
			{"compressed", zipped.String(), true},
			{"halves swapped", "time,a,b\n" + strings.Join(slices.Concat(lines[n/2:], lines[:n/2]), ""), true},
			{"grouped", "time,room,T\n" + render("«iso»,hall,«a»", n/2, time.Second) + render("«iso»,loft,«b»", n/2, time.Second), true},
			{"a wild stamp", "time,a,b\n" + strings.Join(wild, ""), false},
			{"a reboot", "millis,a\n" + uptime + uptime, false},
		} {
			if got := survey(t, c.input, Options{}).Unordered; got != c.want {
				t.Errorf("%s, %d rows: unordered is %v", c.name, n, got)
			}
		}
	}
}

func TestSenderThatAppearsLateIsNeverMerged(t *testing.T) {
	input := "time,sensor,T,H\n" + render("«iso»,p,«a»,1", 500, time.Second) + render("«iso»,q,«b»,2", 500, time.Second)
	if r := decodeFile(t, input, Options{}); r.names() != "p/T|p/H|q/T|q/H" || r.count("q/T") != 500 {
		t.Errorf("file: %s", r.summary())
	}
	if r := decodeAll(input, Options{}); r.names() != "T|H|q/T|q/H" || r.count("q/T") != 500 {
		t.Errorf("pipe: %s", r.summary())
	}
}

func TestRemarksAreNotSenders(t *testing.T) {
	for _, f := range []form{{row: "«a»,«b»,%s", channels: "col1|col2"}, {head: "time,quality,value\n", row: "«iso»,%s,«a»", channels: "value"}} {
		rng := rand.New(rand.NewPCG(5, 6))
		input := f.head
		for l := range strings.Lines(render(f.row, 100, time.Second)) {
			input += fmt.Sprintf(l, []string{"good", "fair", "poor"}[rng.IntN(3)])
		}
		if r := decodeAll(input, Options{}); r.names() != f.channels {
			t.Error(r.summary())
		}
	}
}

func TestValuesThatMeanNoReading(t *testing.T) {
	rows := render("«a»,«b»", 400, 0)
	input := "a,b\n" + rows + "-9999,ERR\n" + rows
	if r := decodeAll(input, Options{Missing: []string{"-9999.0", "ERR"}}); r.count("b") != 800 || len(r.Rows) != 801 || len(r.Warnings) > 0 {
		t.Errorf("with --missing: %s", r.summary())
	}
}

func TestRefusalsNameTheCure(t *testing.T) {
	table := "time,a\n" + render("«iso»,«a»", 30, day)
	for _, c := range []struct {
		input   string
		options Options
		want    string
	}{
		{table, Options{TimeColumn: "when"}, `"time", "a"`},
		{"time,a\n" + render("«02/01/2006»,«a»", 30, day), Options{DateOrder: "mdy"}, "--date-order"},
		{strings.Repeat(strings.Repeat("1,", 300)+"1\n", 2), Options{}, "transpose"},
		{strings.Repeat("wait\n", maxUnread+2*detect.MaxHeld), Options{}, "--input-format"},
		{"PK\x03\x04\x14\x00\x06", Options{}, "type zip"},
		{strings.Repeat(strings.Repeat("1,", scan.MaxChannels+1)+"1\n", 3), Options{}, "8192 columns"},
	} {
		if r := decodeAll(c.input, c.options); r.err == nil || !strings.Contains(r.err.Error(), c.want) {
			t.Errorf("want an error with %q: %.200s", c.want, r.summary())
		}
	}
	for _, o := range []Options{{Encoding: "klingon"}, {Encoding: "iso-2022-kr"}, {Format: "xls"}, {TimeUnit: "week"}, {DateOrder: "dym"}} {
		if o.Validate() == nil {
			t.Errorf("%+v is valid", o)
		}
	}
}

func TestFormatCanBeOverruled(t *testing.T) {
	input := render("a «a» «unix»", 20, time.Second)
	if r := decodeAll(input, Options{Format: "spaces"}); r.Format != "spaces" || r.count("a") != 20 {
		t.Error(r.summary())
	}
	if r := decodeAll(input, Options{Format: "json"}); r.Skipped != 20 || len(r.Rows) > 0 {
		t.Error(r.summary())
	}
}

func TestLimitsCostOneLine(t *testing.T) {
	rows := render("«a»,«b»", 300, 0)
	r := decodeChunks("a,b\n"+rows+strings.Repeat("9", 3*scan.MaxLine)+"\n"+rows, Options{}, 1<<16)
	if r.count("a") != 600 || r.Skipped != 1 || r.Skips[0].Line != 302 || !strings.Contains(r.Skips[0].Reason, "1 MiB") {
		t.Errorf("a long line: %s", r.summary())
	}
	rows = render(`{"a":«a»}`, 20, 0)
	r = decodeAll(rows+strings.Repeat(`{"a":`, 5000)+"1"+strings.Repeat("}", 5000)+"\n"+rows, Options{})
	if r.count("a") != 40 || r.Skipped != 1 || !strings.Contains(r.Skips[0].Reason, "32 deep") {
		t.Errorf("deep JSON: %.300s", r.summary())
	}
}

func TestPrefixesStackOnlySoFar(t *testing.T) {
	if _, rest := syntax.CutPrefixes([]byte(strings.Repeat("INFO ", 100))); len(rest) != len("INFO ")*(100-syntax.MaxPrefixes) {
		t.Errorf("%d bytes are left", len(rest))
	}
}

func TestTornDocumentIsNotATable(t *testing.T) {
	r := decodeAll(`{"data": [`+"\n"+render("[«a», «b», 1],", 50, 0), Options{})
	if r.err != nil || len(r.Rows) > 0 || r.Skipped != 51 || !strings.Contains(r.Skips[0].Reason, "cut short") {
		t.Error(r.summary())
	}
}

func TestProseIsAllSkipped(t *testing.T) {
	if r := decodeAll(strings.Repeat("no numbers here\n", 5000), Options{}); r.Skipped != 5000 || len(r.channels) > 0 || r.err != nil {
		t.Error(r.summary())
	}
}

func TestParallelReadingEqualsLineByLine(t *testing.T) {
	rows := render("«iso»,«a»,,«b»", 4000, time.Second)
	input := "time,a,c,b\n" + rows + rows + "torn,1\n" + rows + "2025-03-14T10:15:00Z,1,2,3\n" + rows + "time,b,a,d\n" + rows + rows
	want := decodeChunks(input, Options{}, 11).String()
	for _, size := range []int{4 * minShare, 3*minShare + 1} {
		if got := decodeChunks(input, Options{}, size); got.String() != want {
			t.Errorf("chunks of %d: %s", size, got.summary())
		}
	}
}

func TestSteadyReadingAllocatesNothing(t *testing.T) {
	for _, row := range []string{"«iso»,«a»,«b»", "«iso»,x,«a»\n«iso»,y,«b»", "«15:04:05» -> a: «a» V, b=«b»", `{"time":"«iso»","x":{"a":«a»},"b":[«b»]}`, "m,k=v a=«a» «unix»"} {
		chunk := []byte(render(row, 300, time.Second))
		d, r := New(Options{}), &result{}
		allocations := testing.AllocsPerRun(3, func() {
			r.Reset()
			r.err = d.Feed(&r.Batch, chunk, math.NaN())
		})
		if allocations > 3 || len(r.Rows) < 299 {
			t.Errorf("%q: %v allocations for %d rows", row, allocations, len(r.Rows))
		}
	}
}

func TestADocumentThatBreaksLateGivesNoRows(t *testing.T) {
	if r := decodeAll(`{"a":[`+strings.Repeat("1,", 2*scan.MaxChannels)+`1],"b":1,"c":}`, Options{}); len(r.Rows) > 0 || r.Skipped != 1 {
		t.Error(r.summary())
	}
}

func TestARowAboveTheHeaderIsNoHeading(t *testing.T) {
	const row = "5,1,2,ok\n"
	input := row + "a,b,c,note\n" + render("«i»,«a»,«b»,ok", 300, 0) + row
	for _, size := range []int{1, len(input)} {
		if r := decodeChunks(input, Options{}, size); r.count("b") != 301 {
			t.Errorf("in chunks of %d: %s", size, r.summary())
		}
	}
}

func TestSurveyKeepsLinesUnderTheirNumbers(t *testing.T) {
	input := render("«n»,«a»", 700, 0) + "\n" + render("0,«a»", 2300, 0)
	s, want := survey(t, input, Options{}), strings.Split(input, "\n")
	lines := s.lines(300)
	for _, l := range lines {
		if l.Number <= 300 || string(l.Text) != want[l.Number-1] {
			t.Fatalf("line %d is given as %q", l.Number, l.Text)
		}
	}
	if len(lines) < surveyWindows*windowLines || len(s.Lines) > 2*surveyWindows+2 {
		t.Errorf("%d lines in %d runs", len(lines), len(s.Lines))
	}
}

func TestARingOfRowsIsSorted(t *testing.T) {
	rows := strings.SplitAfter(render("«iso»,«a»,«b»", 600, time.Second), "\n")
	if !survey(t, "time,a,b\n"+strings.Join(rows[500:], "")+strings.Join(rows[:500], ""), Options{}).Unordered {
		t.Error("the newest rows stay first")
	}
	if survey(t, "time,a,b\n"+strings.Join(rows[500:], "")+strings.Join(rows[:300], ""), Options{}).Unordered {
		t.Error("a clock that was set back is taken for a ring")
	}
}
