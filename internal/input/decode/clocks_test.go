package decode

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
)

func TestClocksThatAreEasyToMisread(t *testing.T) {
	unpad := func(text string) string { return regexp.MustCompile(`(:\d\d\.)0+(\d)`).ReplaceAllString(text, "$1$2") }
	for name, c := range map[string]struct {
		head, row string
		step      time.Duration
		edit      func(string) string
	}{
		"a row number before the milliseconds": {"No.,time,ms,a,b\n", "«n»,«15:04:05»,«.000»,«a»,«b»", 250 * time.Millisecond, strings.NewReplacer(",.", ",").Replace},
		"milliseconds with no zeros":           {"time,a,b\n", "«15:04:05.000»,«a»,«b»", 20 * time.Millisecond, unpad},
		"hours, a point and minutes":           {"date;time;a;b\n", "«02.01.2006;15.04»;«a»;«b»", 5 * time.Minute, nil},
		"always at half past":                  {"date;ora;a;b\n", "«02/01/2006;15».30;«a»;«b»", 6 * time.Hour, nil},
		"milliseconds that are all 0":          {"date,time,ms,a,b\n", "«2006-01-02,15:04:05»,0,«a»,«b»", time.Minute, nil},
		"an uptime beside the time":            {"Up-Time;UTC;Date;a;b\n", "00:00:00;«15:04:05;02.01.2006»;«a»;«b»", time.Second, nil},
		"a start on every row":                 {"Date/Time,Step time (s),a,b\n", "2025-03-14 10:15:30,«s»,«a»,«b»", time.Second, nil},
		"the month again":                      {"time,MonthOfYear,a,b\n", "«iso»,3,«a»,«b»", time.Second, nil},
		"two minutes run together":             {"time,a,b\n", "«150405.0»,«a»,«b»", 300 * time.Millisecond, nil},
		"hours with an h":                      {"date;heure;a;b\n", "«02/01/2006;15h04»;«a»;«b»", 30 * time.Minute, nil},
		"and an m and an s":                    {"date;heure;a;b\n", "«02/01/2006;15h04m05s»;«a»;«b»", 15 * time.Second, nil},
		"German":                               {"Datum;Zeit;a;b\n", "Fr, «02.01.2006;15:04» Uhr;«a»;«b»", time.Minute, nil},
		"Hungarian":                            {"idő;a;b\n", "«2006. 01. 02. 15:04:05»;«a»;«b»", time.Minute, nil},
		"an hour alone":                        {"period,a,b\n", "«2006-01-02T15»,«a»,«b»", time.Hour, nil},
		"days and a time":                      {"test time\ta\tb\n", "0d «15:04:05»\t«a»\t«b»", time.Second, nil},
		"a header that spells minutes":         {"Time (m:ss),a,b\n", "«4:05»,«a»,«b»", 5 * time.Second, nil},
		"a prefix apart from its unit":         {"milliSec,a,b\n", "«ms»,«a»,«b»", 5 * time.Millisecond, nil},
		"a rate in quotes":                     {"\"Sample Rate : 50 sps\"\na,b\n", "«a»,«b»", 20 * time.Millisecond, nil},
		"bars with spaces":                     {" bucket | a | b\n", " «2006-01-02 15:04:05» | «a» | «b»", time.Minute, nil},
		"a header that says what it is":        {"$COL,kind,time,a,b\n", "$GNSS,«iso»,«a»,«b»", time.Second, nil},
		"fields that touch":                    {"   t(s)    a    b\n", " «s» «a»E+00 «b»E+00", time.Second, strings.NewReplacer(" -", "-").Replace},
	} {
		input := c.head + render(c.row, readingRows, c.step)
		if c.edit != nil {
			input = c.edit(input)
		}
		t.Run(name, func(t *testing.T) { reading{input, "a|b", ""}.check(t, c.step.Seconds()) })
	}
}

func TestAZoneInItsOwnColumnIsApplied(t *testing.T) {
	r := decodeFile(t, "time,tz,a\n2025-11-02 01:30,EDT,1\n2025-11-02 01:45,EDT,2\n2025-11-02 01:00,EST,3\n", Options{})
	if want := time.Date(2025, 11, 2, 6, 0, 0, 0, time.UTC).Unix(); len(r.Rows) != 3 || r.Rows[2].Time != float64(want) || r.Rows[1].Time != float64(want-900) {
		t.Error(r.Rows, r.summary())
	}
}

func TestAYearWithItsMonthIsNoFraction(t *testing.T) {
	input := "year,a\n"
	for month := range 36 {
		input += time.Date(1970, time.Month(1+month), 1, 0, 0, 0, 0, time.UTC).Format("2006.01") + ",7\n"
	}
	if r := decodeFile(t, input, Options{}); len(r.Rows) != 36 || r.Rows[11].Time != 334*86400 {
		t.Error(r.Rows, r.summary())
	}
}

func TestAPackedDateThatStandsStillTakesItsTime(t *testing.T) {
	reading{render("«20060102 150405» «a» «b»", readingRows, 5*time.Second), "col3|col4", ""}.check(t, 5)
}

func TestAStatusAfterHhmmIsNoSeconds(t *testing.T) {
	r := decodeFile(t, "YR MO DA HHMM S a b\n"+strings.Replace(render("«2006 01 02 1504» 0 «a» «b»", readingRows, time.Minute), " 0 ", " 9 ", 9), Options{})
	checkSignals(t, r, "a", "b", readingRows, 60)
}

func TestAMinimumIsNoMinute(t *testing.T) {
	checkSignals(t, decodeFile(t, "Time (s),a,b\nMin,1.5,2.5\nMax,31.5,9.5\n"+everySecond("«s»,«a»,«b»"), Options{}), "a", "b", readingRows, 1)
	reading{"Year,Month,Day,Hour,Min,Max\n" + render("«2006,01,02,15»,«a»,«b»", readingRows, time.Hour), "Min|Max", ""}.check(t, 3600)
}

func TestACommaInARateIsTold(t *testing.T) {
	reading{"Sample Rate: 2,000 Hz\na\tb\n" + everySecond("«a»\t«b»"), "a|b", "read as 2000"}.check(t, 0.0005)
}

func TestTheDayOfTheYearEndsAt2400(t *testing.T) {
	input := "Date,Hour,Jul,a\n"
	for hour := range 96 {
		input += fmt.Sprintf("2025-01-%02d,%02d00,%[1]d,1.5\n", 13+hour/24, 1+hour%24)
	}
	if r := decodeFile(t, input, Options{}); r.names() != "a" {
		t.Error(r.summary())
	}
}

func TestACountWithNoUnitYieldsToUnixTime(t *testing.T) {
	checkSignals(t, decodeFile(t, render("[«unix».25][1«ms»] a=«a» b=«b»", 300, time.Second), Options{}), "a", "b", 300, 1)
}

func TestACountWithNoUnitIsJudgedByItsSteps(t *testing.T) {
	for _, c := range []struct{ first, step, jitter, want float64 }{
		{1015, 1000, 3, 1e-3}, {6, 101, 0, 1e-3}, {3, 52, 1, 1e-3}, {7, 1e5, 31, 1e-6}, {7, 1e8, 31, 1e-9}, {0, 100, 0, 1}, {0, 210, 0, 1}, {0, 259200, 0, 1}, {1, 100, 0, 1}, {5, 62, 1, 1}, {5, 571, 1, 1}, {17, 300, 1, 1}, {3, 10, 1, 1}, {0.5, 100, 0, 1},
	} {
		input := "timestamp,a\n"
		for i := range 100 {
			input += fmt.Sprintf("%v,%v\n", c.first+float64(i)*c.step+float64(i%2)*c.jitter, valueA(i))
		}
		if r := decodeFile(t, input, Options{}); r.unitless == "" || math.Abs(r.Rows[0].Time-c.first*c.want) > 1e-9 || math.Abs(r.Rows[2].Time-r.Rows[0].Time-2*c.step*c.want) > 1e-9 {
			t.Errorf("%+v: %v", c, r.Rows[:3])
		}
	}
}

func TestClocksThatTheirNamesOrPlacesExplain(t *testing.T) {
	for name, c := range map[string]struct{ header, row string }{
		"hours and minutes": {"Time (hhmm),a,b\n", "«1504»,«a»,«b»"},
		"a comma in it":     {"", "«2006-01-02, 15:04:05», Sat  a: «a»  b: «b»"},
		"in a dict":         {"", "{'time': datetime.datetime(«2006, 1, 2, 15, 4, 5», 1), 'room': 'lab', 'a': «a», 'b': «b»}"},
		"after a terminal":  {"", "00> t=«ms»ms a=«a» b=«b»"},
	} {
		t.Run(name, func(t *testing.T) {
			checkSignals(t, decodeFile(t, c.header+render(c.row, 300, time.Minute), Options{}), "a", "b", 300, 60)
		})
	}
	input := "datenum,a\n"
	for i := range 20 {
		input += fmt.Sprintf("%v,%v\n", 739690+float64(i)/4, valueA(i))
	}
	if r := decodeFile(t, input, Options{}); r.Rows[0].Time != float64(start.Truncate(24*time.Hour).Unix()) {
		t.Errorf("MATLAB's day begins at %v", r.Rows[0].Time)
	}
}

func TestAPairMayEndWithItsTime(t *testing.T) {
	series := func(name, value string) string {
		return `{"target":"` + name + `","datapoints":[` + strings.Join(strings.Fields(render("["+value+",«unix»]", 300, time.Minute)), ",") + "]}"
	}
	checkSignals(t, decodeFile(t, "["+series("a", "«a»")+","+series("b", "«b»")+"]", Options{}), "a/col1", "b/col1", 300, 60)
}

func TestDurationsAreAClock(t *testing.T) {
	for _, spell := range []func(time.Duration) string{
		func(d time.Duration) string { return "T#" + d.String() },
		func(d time.Duration) string { return fmt.Sprintf("%d h %d min", int(d.Hours()), int(d.Minutes())%60) },
		func(d time.Duration) string {
			return strings.TrimSuffix(strings.Replace(d.String(), "h", "h ", 1), "m0s") + map[bool]string{true: "m"}[d > 0]
		},
	} {
		input := "Elapsed,a,b\n"
		for i := range 300 {
			input += fmt.Sprintf("%s,%v,%v\n", spell(time.Duration(i)*5*time.Minute), valueA(i), valueB(i))
		}
		checkSignals(t, decodeFile(t, input, Options{}), "a", "b", 300, 300)
		checkRoundTrip(t, input, Options{})
	}
}

func TestTheDashOfAListBeginsABlock(t *testing.T) {
	checkSignals(t, decodeFile(t, render("- a: «a»\n  c: 1.5\n  time: «2006-01-02 15:04:05»\n  b: «b»", 300, time.Second), Options{}), "a", "b", 300, 1)
}

func TestATimeBeforeReadingsBeginsNoSeries(t *testing.T) {
	r := decodeFile(t, render(`{"ob":[«unix»,«a»,«b»]}`, 300, time.Second), Options{})
	if r.count("ob.1") != 300 || r.count("ob.2") != 300 {
		t.Error(r.summary())
	}
}

func TestACountdownIsNoClock(t *testing.T) {
	input := "time,a\n"
	for i := range 300 {
		input += fmt.Sprintf("%v,%v\n", time.Duration(400-i)*time.Second, valueA(i))
	}
	if r := decodeFile(t, input, Options{}); r.Rows[0].Clock != sample.NoClock {
		t.Error(r.summary())
	}
}

func TestAStopwatchThatStartsLateIsDoubted(t *testing.T) {
	input := "time,a\n"
	for i := 5; i < 600; i += 5 {
		input += fmt.Sprintf("%d:%02d,%v\n", i/60, i%60, valueA(i))
	}
	if r := decodeFile(t, input, Options{}); !r.warns("minutes and seconds") {
		t.Error(r.summary())
	}
}
