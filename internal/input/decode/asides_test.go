package decode

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// inTwoSpells writes rows a second apart, whose word changes once, 600 s after the first.
func inTwoSpells(header string, first time.Time) string {
	text := header
	for i := range 1500 {
		text += fmt.Sprintf("%s,%s,%v,%v\n", first.Add(time.Duration(i)*time.Second).Format(time.TimeOnly), []string{"up", "down"}[min(1, i/600)], valueA(i), valueB(i))
	}
	return text
}

func TestAStateThatChangesAtMidnightIsNoKey(t *testing.T) {
	r := decodeFile(t, inTwoSpells("time,leg,a,b\n", time.Date(2025, 3, 14, 23, 50, 0, 0, time.UTC)), Options{})
	if r.names() != "a|b" || len(r.Warnings) > 0 {
		t.Error(r.summary())
	}
}

func TestAKeyInLongRunsIsToldUnlessTheyShareTimes(t *testing.T) {
	if r := decodeFile(t, inTwoSpells("time,device,a,b\n", start), Options{}); !r.warns("long runs") {
		t.Error(r.summary())
	}
	blocks := "time,device,a\n" + render("«iso»,p,«a»", 300, time.Second) + render("«iso»,q,«b»", 300, time.Second)
	if r := decodeFile(t, blocks, Options{}); len(r.Warnings) > 0 {
		t.Error(r.summary())
	}
}

func TestStampsBetweenTablesAreReadOrTold(t *testing.T) {
	const table = "\n      space   work\npool  a  b\n----  -  -\ntank  «a»  «b»"
	checkSignals(t, decodeFile(t, render("«unix»"+table, 300, 5*time.Second), Options{}), "tank/a", "tank/b", 300, 5)
	input := render("at~«unix»"+table, 300, 5*time.Second)
	if r := decodeFile(t, input, Options{}); !r.warns("lags are in rows") {
		t.Error(r.summary())
	}
	if r := decodeFile(t, input, Options{Rated: true}); r.warns("lags are in rows") {
		t.Error(r.summary())
	}
}

func TestSubtotalsAreTold(t *testing.T) {
	input := "part,a,b\n" + strings.Repeat(render("ok,«a»,«b»", 40, 0)+"Subtotal,900,4000\n", 5)
	if r := decodeFile(t, input, Options{}); !r.warns("sum up") {
		t.Error(r.summary())
	}
}

func TestTurkishReadAsWesternIsTold(t *testing.T) {
	if r := decodeFile(t, encoded(t, "windows-1254", "Sıcaklık,Basınç\n"+render("«a»,«b»", 40, 0)), Options{}); !r.warns("--encoding") {
		t.Error(r.summary())
	}
}

func TestOnlyTheRowsAreSamples(t *testing.T) {
	const n = 300
	rows := func(row string) string { return render(row, n, time.Second) }
	for name, c := range map[string]struct{ input, channels string }{
		"settings that fit the columns":  {"Rate\tFrames\tUnit\n100\t300\tmm\nTime (s)\ta\tb\n" + rows("«s»\t«a»\t«b»"), "a|b"},
		"a count below each name":        {"sec,a,b\n,300,300\n" + rows("«s»,«a»,«b»"), "a|b"},
		"numbers for the columns":        {"1\t2\t3\n" + rows("«iso»\t«a»\t«b»"), "col2|col3"},
		"serial numbers":                 {";a;b\n;2130012;2130099\ndd.MM.yyyy HH:mm:ss;kW;kW\n" + rows("«02.01.2006 15:04:05»;«A»;«B»"), "2130012 kW|2130099 kW"},
		"a mean in any language":         {"nr,time,a,b\n" + rows("«n»,«iso»,«a»,«b»") + "keskiarvo,,25,0.5\n", "a|b"},
		"a label where the time belongs": {"date,time,a,b\n" + rows("«2006-01-02,15:04:05»,«a»,«b»") + ",keskiarvo,25,0.5\n", "a|b"},
		"a sentence above labels":        {"Found it at ten\n" + rows("«15:04:05» a «a» b «b»"), "a|b"},
		"settings below the names":       {"Name\ttime (s)\ta\tb\nRate\t1\t10\t10\nUnits\tsec\tV\tV\nRange\t0\t5\t5\n" + rows("«n»\t«s»\t«a»\t«b»"), "a|b"},
		"a count of the rows below them": {"READ_TIME a b\n" + rows("«2006-01-02 15:04:05» «a» «b»") + "300 rows selected.\n", "a|b"},
		"ticks in a unit":                {rows(`{"a":«a»,"b":«b»,"ticks_ms":«ms»}`), "a|b"},
		"a size for each column":         {"time a b\ntimestamp degc bar\n8 4 4\n" + rows("«unix».5 «a» «b»"), "a|b"},
		"a table of averages":            {rows("«15:04:05» CPU user\n«15:04:05» 0 «a»\n«15:04:05» 1 «b»") + "Average: CPU user\n" + strings.Repeat("Average: 0 25.5\n", 12), "0/user|1/user"},
		"a status among the topics":      {"\n" + strings.Replace(rows("«iso» a «a»\n«iso» b «b»"), "\n2025-03-14T10:15:01Z", "\n2025-03-14T10:15:00Z status online\n2025-03-14T10:15:01Z", 1), "a|b"},
		"an index beside its rows":       {`{"columns":["a","b"],"index":[` + commas(rows("«unixms»")) + `],"data":[` + commas(rows("[«a»,«b»]")) + "]}", "a|b"},
		"labels above the rows":          {`{"labels":["Time","a","b"],"data":[` + commas(rows("[«unix»,«a»,«b»]")) + "]}", "a|b"},
		"a step on the next line":        {"names:\na\tb\ndt:\n1.0\ndata:\n" + rows("«a»\t«b»"), "a|b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, names := decodeFile(t, c.input, Options{}), strings.Split(c.channels, "|")
			if r.names() != c.channels {
				t.Fatal(r.summary())
			}
			checkSignals(t, r, names[0], names[1], n, 1)
		})
	}
}

func commas(lines string) string { return strings.Join(strings.Fields(lines), ",") }

func TestAHeadingMayDeclareItsMarker(t *testing.T) {
	input := "; Missing data: -1.00e+00\nMissing: 3\ntime,a\n" + render("«iso»,«a»\n«iso»,-1\n«iso»,3", 100, time.Second)
	for want, o := range map[int]Options{200: {}, 300: {Missing: []string{"none"}}} {
		if r := decodeFile(t, input, o); r.count("a") != want {
			t.Errorf("%d values, want %d: %s", r.count("a"), want, r.summary())
		}
	}
}

func TestRowsAreNotLostToALayoutThatOnlyTheHeadingFits(t *testing.T) {
	r := decodeFile(t, "<site>12</site><sensor>3</sensor>\n"+render("«iso»;«a»;«b»", 600, time.Second), Options{})
	checkSignals(t, r, "col2", "col3", 600, 1)
	r = decodeFile(t, strings.Repeat(`{"site":12,"serial":3,"note":"`+strings.Repeat("x", 4000)+"\"}\n", 3)+render("«iso»;«a»;«b»", 600, time.Second), Options{})
	checkSignals(t, r, "col2", "col3", 600, 1)
	r = decodeFile(t, strings.Repeat("<head version=\"1.0\">\n", 5)+render(`<r time="«iso»"><a>«a»</a><b>«b»</b></r>`, 600, time.Second), Options{})
	checkSignals(t, r, "a", "b", 600, 1)
}

func TestReadingsBesideABatchAreKept(t *testing.T) {
	r := decodeFile(t, render(`{"time":«unix»,"a":«a»,"b":«b»,"gateways":[{"name":"roof","rssi":-90}]}`, 300, time.Second), Options{})
	if checkSignals(t, r, "a", "b", 300, 1); r.count("rssi") != 300 {
		t.Error(r.summary())
	}
}
