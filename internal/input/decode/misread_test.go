package decode

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
)

// inBatches writes a template for each sender in turn, five rows at a time.
func inBatches(n int, first, second string) string {
	a, b := strings.SplitAfter(render(first, n, time.Second), "\n"), strings.SplitAfter(render(second, n, time.Second), "\n")
	var out strings.Builder
	for i := 0; i < n; i += 5 {
		out.WriteString(strings.Join(a[i:i+5], "") + strings.Join(b[i:i+5], ""))
	}
	return out.String()
}

// lineUp pads the words of each line by a format.
func lineUp(lines, format string) (out string) {
	for line := range strings.Lines(lines) {
		var words []any
		for word := range strings.FieldsSeq(line) {
			words = append(words, word)
		}
		out += fmt.Sprintf(format+"\n", words...)
	}
	return out
}

func TestLayoutsThatAreEasyToMisread(t *testing.T) {
	const n = 300
	every := func(step time.Duration, row string) string { return render(row, n, step) }
	rows := func(row string) string { return every(time.Second, row) }
	for _, c := range []struct {
		name, input, channels string
		step                  float64
		warning               string
	}{
		{"a current named Id", "time,Iq,Id\n" + rows("«s»,«a»,«b»"), "Iq|Id", 1, ""},
		{"an identifier", "time,a,b,run_id\n" + rows("«s»,«a»,«b»,7"), "a|b", 1, `"run_id" (named as an identifier)`},
		{"senders in batches", "time,Logger Name,x,y\n" + inBatches(n, "«unix»,p,«a»,", "«unix»,q,«b»,"), "p/x|q/x", 1, ""},
		{"senders whose times go back", "time,wer,x,y\n" + inBatches(n, "«unix»,p,«a»,", "«unix»,q,«b»,"), "p/x|q/x", 1, ""},
		{"numbered senders", "ms,pin,x\n" + rows("«ms»,14,«a»\n«ms».5,15,«b»"), "14|15", 0, "number the senders"},
		{"seconds of the day", "date,a,b,seconds_of_day\n" + every(20*time.Minute, "«2006-01-02»,«a»,«b»,«ofday»"), "a|b", 1200, ""},
		{"hours, minutes and seconds", "H,M,S,a,b\n" + rows("«15,04,05»,«a»,«b»"), "a|b", 1, ""},
		{"a count in no unit", "time,a,b\n" + every(120*time.Millisecond, "«ms»,«a»,«b»"), "a|b", 120, "--time-unit"},
		{"a scaled unit", "time (x10 ms),a,b\n" + rows("«i»,«a»,«b»"), "a|b", 0.001, "scale"},
		{"a rate in kHz", "Sampling rate (kHz),2\na,b\n" + rows("«a»,«b»"), "a|b", 0.0005, ""},
		{"a column of intervals", "a,b,dt\n" + rows("«a»,«b»,5"), "a|b|dt", 0, "--time"},
		{"two numbers in a cell", "a,b,bp\n" + rows("«a»,«b»,«a»/«b»"), "a|b", 0, `"bp" (text such as`},
		{"depths that share times", "time,depth,x\n" + rows("«iso»,0.5,«a»\n«iso»,2.5,«b»"), "0.5/x|2.5/x", 1, "number the senders"},
		{"numbered senders in JSON", rows(`{"ts":«unix»,"pin":4,"x":«a»}` + "\n" + `{"ts":«unix»,"pin":5,"x":«b»}`), "4/x|5/x", 1, "number the senders"},
		{"AM and PM apart", "date,time,half,a,b\n" + every(10*time.Minute, "«2006-01-02,03:04:05,PM»,«a»,«b»"), "a|b", 600, ""},
		{"hhmm beside a date", "date,time,a,b\n" + strings.NewReplacer(",000", ",", ",00", ",", ",0", ",", "@", ",").Replace(every(10*time.Minute, "«2006-01-02,1504»@«a»@«b»")), "a|b", 600, ""},
		{"an extra last cell", "time,a,b\n" + rows("«iso»,«a»,«b»,0"), "a|b|col4", 1, "3 names but the rows have 4 cells"},
		{"an extra cell after a count", "time,a,b\n" + rows("«i»,«a»,«b»,0"), "a|b|col4", 1, "3 names but the rows have 4 cells"},
		{"text beyond the header", "time,a,b\n" + rows("«s»,«a»,«b»") + "300,,,late\n", "a|b", 1, `"late" on line 302`},
		{"bare thousands", "time,a,b,c\n" + strings.ReplaceAll(rows("«unix»,«a»,«b»,1,0«05»"), "1,007", "997"), "a|b|c", 1, "thousands marks"},
		{"unknown units", "time,a,b\nUTC,degree_C,PSU\n" + rows("«iso»,«a»,«b»"), "a|b", 1, ""},
		{"two possible headers", "left,right\ninlet,outlet\n" + rows("«a»,«b»"), "inlet|outlet", 0, "though line 1 could be"},
		{"a rule", "a      b\n~~~~ ~~~~\n" + rows("«a» «b»"), "a|b", 0, ""},
		{"a rule of stars", "a,b\n****,****\n" + rows("«a»,«b»"), "a|b", 0, ""},
		{"a long heading", strings.Repeat("# gain = 2\n# offset = 1\n", 150) + "a,b\n" + rows("«a»,«b»"), "a|b", 0, "lags are in rows"},
		{"start and rate", "1741947300.00,1741947300.00\n4.00,4.00\n" + rows("«a»,«b»"), "col1|col2", 0.25, "rate of 4 Hz"},
		{"seconds and their parts", "t_sec,a,b,t_usec\n" + every(50*time.Millisecond, "«unix»,«a»,«b»,«.000000»"), "", 0.05, ""},
		{"a fraction of any name", "time,a,b,sub\n" + strings.ReplaceAll(every(50*time.Millisecond, "«15:04:05»,«a»,«b»,«.000»"), ",.", ","), "a|b", 0.05, ""},
		{"the day of the year", "year,yday,hour_utc,a,b\n" + every(time.Hour, "«2006,002,15»,«a»,«b»"), "a|b", 3600, ""},
		{"hours under an unknown name", "year,month,day,tunti,a,b\n" + every(time.Hour, "«2006,01,02,15»,«a»,«b»"), "a|b", 3600, "a part of the time"},
		{"the time since the last line", strings.ReplaceAll(render("[00:00:00.500] a:«a» b:«b»", n, 0), "500] a:2", "500001] a:2"), "a|b", 0, "since the row before"},
		{"a frozen clock", "time,a,b\n" + rows("2025-03-14 10:00:00,«a»,«b»"), "a|b", 0, "no clock"},
		{"an unreadable time", "when,a,b\n" + rows("«2006_01_02~15~04~05»,«a»,«b»"), "a|b", 0, "give its format"},
		{"a and p for the half of the day", "Date\tTime\ta\tb\n" + strings.ReplaceAll(every(30*time.Minute, "«1/02/06»\t«3:04 pm»\t«a»\t«b»"), "m\t", "\t"), "a|b", 1800, ""},
		{"a nameless year, day and time", every(10*time.Minute, "«2006,002,1504»,«a»,«b»"), "col4|col5", 600, "parts of a time"},
		{"a long name for the year", "Local time in YYYY,MM,DD,HH24,a,b\n" + every(time.Hour, "«2006,01,02,15»,«a»,«b»"), "a|b", 3600, ""},
		{"the time of the week", "a,b,GPS TOW (s)\n" + every(200*time.Millisecond, "«a»,«b»,«s»"), "a|b", 0.2, ""},
		{"the day of the year again", "time,DOY,a,b\n" + every(time.Hour, "«iso»,«002»,«a»,«b»"), "a|b", 3600, `"DOY" (a time`},
		{"a count in strides", "time,a,b,Sequence Number\n" + rows("«s»,«a»,«b»,«n»0"), "a|b", 1, "it numbers the rows"},
		{"names well above their units", ";a;b\n;Analog;Analog\ndd.MM.yyyy HH:mm:ss;kW;V\n" + rows("«02.01.2006 15:04:05»;«A»;«B»"), "a|b", 1, ""},
		{"spaced names over tabs", "time    a    b\n" + rows("«s»\t«a»\t«b»"), "a|b", 1, ""},
		{"a list of channels", "# Channel : a\n# Channel : b\n" + rows("«15:04:05»,«a»,«b»"), "a|b", 1, ""},
		{"a summary above the table", "Name,Sport,Date,Start time\nAnna,run,14-03-2025,10:15:00\nRate,Time,a,b\n" + rows(",«15:04:05»,«a»,«b»"), "a|b", 1, "only times of day"},
		{"a rate in prose", "Recorded at 30 Hz\na,b\n" + rows("«a»,«b»"), "a|b", 0, `speaks of "30 Hz"`},
		{"a base time", rows(`[{"bt":«unix»,"n":"a","v":«a»},{"n":"b","v":«b»}]`), "a|b", 1, ""},
		{"keys and values", rows(`{"ts":«unixms»,"values":[{"key":"a","value":«a»},{"key":"b","value":«b»}]}`), "a|b", 1, ""},
		{"a timer that starts again", "time,a,b,Step_Time(s)\n" + rows("«iso»,«a»,«b»,«5»"), "a|b", 1, `"Step_Time(s)" (a time`},
		{"a period", "# period: 250 ms\na,b\n" + rows("«a»,«b»"), "a|b", 0.25, ""},
		{"a signal's period", "Frequency: 4 Hz\nPeriod: 250 ms\na,b\n" + rows("«a»,«b»"), "a|b", 0, "--rate"},
		{"a step's unit in the next cell", "Interval,250,ms\na,b\n" + rows("«a»,«b»"), "a|b", 0.25, ""},
		{"a step in no unit", "# interval: 250\na,b\n" + rows("«a»,«b»"), "a|b", 250, "names no unit"},
		{"a counter in the heading's step", "# Sample rate: 10 Hz\ntime,a,b\n" + every(100*time.Millisecond, "«ms»,«a»,«b»"), "a|b", 0.1, ""},
		{"always as long after the last", rows("+0.500 a=«a» b=«b»"), "a|b", 0.5, ""},
		{"a short date and a time", every(10*time.Minute+7*time.Second, "«060102,150405»,«a»,«b»"), "col3|col4", 607, ""},
		{"names over their columns", "   Time    In flow  n Out flow\n" + lineUp(rows("«s» «a» 1 «b»"), "%7s %10s %2s %8s"), "In flow|n|Out flow", 1, ""},
		{"units over their columns", "     n    time       a       b\n          [ms]     [V]     [V]\n" + lineUp(rows("«i» «ms» «a» «b»"), "%6s %7s %7s %7s"), "a|b", 1, "numbers the rows"},
		{"gaps between spaces", "   time       a   c       b\n" + strings.NewReplacer("x1", "  ", "x", " ").Replace(lineUp(rows("«s» «a» x«05» «b»"), "%7s %7s %3.2s %7s")), "a|c|b", 1, ""},
		{"tabs beside spaces", "run\ta\tb\tclock time\n" + rows("0d «15:04:05»\t«a»\t«b»\t«2006-01-02 15:04:05»"), "a|b", 1, ""},
		{"names over pairs of units", "UV\t\tCond\t\nmin\tmAU\tmin\tmS/cm\n" + rows("«i»\t«a»\t«i»\t«b»"), "UV|Cond", 60, "not the clock"},
		{"names after their numbers", rows("«15:04:05» «a» temp «b» hum"), "temp|hum", 1, "guessed from the words"},
		{"a step as a time", "Logging Interval,00:00:10\na,b\n" + rows("«a»,«b»"), "a|b", 10, ""},
		{"a date with colons", "date,time,a,b\n" + every(time.Hour, "«02:01:2006,15:04:05»,«a»,«b»"), "a|b", 3600, ""},
		{"readings that would fit a minute", "time,measure,value\n" + every(15*time.Minute, "«iso»,p,«a»\n«iso»,q,«b»"), "p|q", 900, ""},
		{"an axis in ms", "a;X(ms);b\n" + rows("«A»;«ms»;«B»"), "a|b", 1, ""},
		{"a step and a time", "a,b,Time Step,flow-time\n" + every(250*time.Millisecond, "«a»,«b»,«i»,«s»"), "a|b|Time Step", 0.25, "rises steadily"},
		{"a step beside the names", "a,b,t0 = -1e-03s, tInc = 5e-07,\n" + rows("«a»,«b»,,"), "a|b", 5e-07, ""},
		{"a start and an end", "# from 10:00 to 10:05\na,b\n" + rows("«a»,«b»"), "a|b", 0, "lags are in rows"},
		{"a heading with no number", "# the small oven\nch1,ch2\n" + rows("«a»,«b»"), "ch1|ch2", 0, ""},
		{"hours after a label", "Sample,EFT (h),a,b\n" + rows("S«i»,«i»,«a»,«b»"), "a|b", 3600, ""},
		{"a packed date and hhmm in one cell", "when,a,b\n" + every(time.Hour, "«20060102 1504»,«a»,«b»"), "a|b", 3600, ""},
		{"picoseconds", "a,Time (ps),b\n" + rows("«a»,«i»,«b»"), "a|b", 1e-12, ""},
		{"paths and values", rows(`{"updates":[{"timestamp":"«iso»","values":[{"path":"a","value":«a»},{"path":"b","value":«b»}]}]}`), "a|b", 1, ""},
		{"series in blocks", rows("a,«a»") + rows("b,«b»"), "a|b", 0, ""},
		{"one table in turn with stamps", rows("«iso»\nNAME load pids\np «a» 1\nq «b» 2"), "p/load|q/load", 1, ""},
		{"tables in turn", rows("«01/02/2006 15:04:05»\ncpu:  a  idle\n  «a» 3\n\nDisk  b\nsda «b»"), "cpu/a|sda/b", 1, ""},
		{"stamped tables in turn", rows("«15:04:05» a x\n«15:04:05» «a» 1\n«15:04:05» b y z\n«15:04:05» «b» 2 3"), "a|b", 1, ""},
		{"an announced header", "FORMAT 1.1 TEXT\nfields = time a b\n[DATA]\n" + rows("«iso» «a» «b»"), "a|b", 1, ""},
		{"a header with a key", ";Headers, time(s),a,b\n" + rows("«s»,«a»,«b»"), "a|b", 1, ""},
		{"a header in another separator", "time (s);a;b\n" + rows("«s» «a» «b»"), "a|b", 1, ""},
		{"a sentence that fits", "About these data\nYEAR DOY HR 1 2\n" + every(time.Hour, "«2006 002 15» «a» «b»"), "1|2", 3600, ""},
		{"names far above the rows", "Zeit 1 (s)\ta\tb\ns\tkN\tV\nDevice: none\tMX1\tMX2\n" + rows("«s»\t«a»\t«b»"), "a|b", 1, ""},
		{"a remark with no name", "millis,unix (s),a,b\n" + strings.Replace(every(250*time.Millisecond, "«ms»,«s»,«a»,«b», "), ", \n", ",I\n", 40), "a|b", 0.25, "not the clock"},
		{"a key that recurs in the heading", "sensorname=one\nsensorname=two\ntime,a,b\n" + rows("«iso»,«a»,«b»"), "a|b", 1, ""},
		{"the month first, and no names", every(time.Hour, "«01 02 2006 15» «a» «b»"), "col5|col6", 3600, "parts of a time"},
		{"a date after a station", every(time.Hour, "7,12,«2006,01,02,15»,«a»,«b»"), "col1|col2|col7|col8", 3600, ""},
		{"hours in hundreds", "Date,Hour (PST),a,b\n" + every(time.Hour, "«2006-01-02,1504»,«a»,«b»"), "a|b", 3600, "--zone"},
		{"PM before the time", "Date,Time,a,b\n" + every(10*time.Minute, "«2006/01/02,PM 03:04:05»,«a»,«b»"), "a|b", 600, ""},
		{"an hour alone", "when\ta\tb\n" + every(time.Hour, "«January 2, 2006 3 PM»\t«a»\t«b»"), "a|b", 3600, ""},
		{"a date at a time", "when;a;b\n" + rows("«Jan 2, 2006 @ 15:04:05»;«a»;«b»"), "a|b", 1, ""},
		{"brackets before a label", rows("(«15:04:05.000») (COM7) (>>) a=«a»;b=«b»"), "a|b", 1, ""},
		{"an uptime before a level", rows("«i».000412 INFO  a=«a» b=«b»"), "a|b", 1, ""},
		{"a name beside a number", rows(`{"itemid":41,"name":"a","clock":«unix»,"value":«a»}` + "\n" + `{"itemid":43,"name":"b","clock":«unix»,"value":«b»}`), "a/itemid|a/value|b/itemid|b/value", 1, ""},
		{"the rate of something", "RDT Sample Rate: 4\na,b\n" + rows("«a»,«b»"), "a|b", 0.25, "4 rows a second"},
		{"statistics under their groups", ",a,,b\ntime,avg,last,avg\n" + rows("«iso»,«a»,1,«b»"), "a avg|a last|b avg", 1, ""},
		{"a legend with tabs", "Sig1\tTime (s)\nSig2\ta\nSig3\tb\nStart\n" + rows("«s»\t«a»\t«b»"), "a|b", 1, ""},
		{"a time in its unit", "t in ms;a;b\n" + rows("«ms»;«A»;«B»"), "a|b", 1, ""},
		{"when a row was stored", "created,observed,a,b\n" + rows("2025-08-11T02:14:«05».«i»Z,«iso»,«a»,«b»"), "a|b", 1, "could be"},
		{"a short year, and no marks", "when,a,b\n" + every(time.Hour, "«0601021504»,«a»,«b»"), "a|b", 3600, ""},
		{"numbers for names", "|0|1|2|3|\n" + rows("|7|8|«a»|«b»|"), "0|1|2|3", 0, ""},
		{"units on the third line", "TIME,a,b\n,STPD,BTPS\nmin,L/min,L/min\n" + rows("«i»,«a»,«b»"), "a|b", 60, "STPD"},
		{"a time in brackets", "n\tTime\ta\tb\n" + rows("x\t(«2006-01-02 15:04:05.000»)\t«a»\t«b»"), "a|b", 1, ""},
		{"a padded level", rows("«i».0104 [INFO ] a: «a» mV, b: «b» mV (src/main.rs:58)"), "a|b", 1, ""},
		{"a stamp in brackets above its line", rows("[«2006-01-02 15:04:05»]\na:«a» b:«b»"), "a|b", 1, ""},
		{"words between bars", "time|a|b|state\n" + rows("«02/01/2006 15:04:05»|«a»|«b»|checked at level 2"), "a|b", 1, ""},
		{"NumPy's numbers after labels", rows("a=np.float64(«a»)  b=np.float32(«b»)"), "a|b", 0, ""},
		{"NumPy's numbers in a list", rows("[np.float64(«a»), np.float64(«b»)]"), "col1|col2", 0, ""},
		{"days before the hours", "Total Time,a,b\n" + every(time.Hour, "«002:15:04:05.000»,«a»,«b»"), "a|b", 3600, ""},
		{"a count in brackets before a label", rows("«15:04:05» -> #[«n»][12] a:«a» b:«b»"), "a|b", 1, ""},
		{"a name over two columns", "time,P,\n,inlet,outlet\n" + rows("«iso»,«a»,«b»"), "P inlet|P outlet", 1, ""},
		{"a time before each object", rows("CreateTime:«unixms» " + `{"a":«a»,"b":«b»}`), "a|b", 0, "not read as a clock"},
		{"PM in Greek", "when;a;b\n" + strings.NewReplacer("AM", "πμ", "PM", "μμ").Replace(every(10*time.Minute, "«2/1/2006 3:04:05 PM»;«A»;«B»")), "a|b", 600, ""},
		{"the time before the date", "Time,a,b,Events\n" + rows("«15:04:05 02-Jan-2006»,«a»,«b»,"), "a|b", 1, ""},
		{"a place in the source", rows("«iso» | INFO | main:poll:48 - a=«a», b=«b»"), "a|b", 1, ""},
		{"files end to end", "Name,time,Attribute,Value\n" + strings.Replace(rows("two.csv,«iso»,a,«a»\ntwo.csv,«iso»,b,«b»"), "two", "one", 100), "a|b", 1, ""},
		{"halves of a second", "time,zz,a,b\n" + strings.ReplaceAll(every(500*time.Millisecond, "«15:04:05»,«.0»,«a»,«b»"), ",.", ",0."), "a|b", 0.5, "a part of the time"},
		{"a name among the settings", "Name,one,two\nMass,3.1,3.2\nHour,inflow,outflow\n" + rows("«i»,«a»,«b»"), "inflow|outflow", 3600, ""},
		{"the date again, in any language", "time,dagur,klst,JHM,a,b\n" + every(time.Hour, "«iso»,«2»,«15»,«1504»,«a»,«b»"), "a|b", 3600, `"JHM" (a time`},
		{"labels that only look like files or tags", rows("5V rail [mA] peak: «a», pos.py:«b»"), "5V rail [mA] peak|pos.py", 0, ""},
		{"tagged tables", "P,time,a\nQ,time,b\n" + rows("P,«unix»,«a»\nQ,«unix»,«b»"), "P/a|Q/b", 1, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			input := c.input
			if c.channels == "" {
				input = strings.ReplaceAll(input, ",.", ",")
			}
			r, names := decodeFile(t, input, Options{}), strings.Split(cmp.Or(c.channels, "a|b"), "|")
			if !r.warns(c.warning) || c.warning == "" && len(r.Warnings) > 0 || r.Skipped > 0 || !strings.Contains(c.name, "in turn") && r.names() != strings.Join(names, "|") {
				t.Fatal(r.summary())
			}
			if strings.Contains(c.channels, "|c|") || strings.Contains(c.channels, "|n|") || strings.Contains(c.channels, " last|") {
				names[1] = names[2]
			} else if len(names) == 4 { // the signals are the last of each half, or the last two
				names = map[bool][]string{true: {names[1], names[3]}, false: names[2:]}[strings.Contains(names[0], "/")]
			}
			checkSignals(t, r, names[0], names[1], n, c.step)
			checkRoundTrip(t, input, Options{})
			if piped := decodeChunks(input, Options{}, 100); piped.names() != r.names() {
				t.Errorf("from a pipe: %s", piped.summary())
			}
		})
	}
}

func TestATimeThatIsNotUsedIsTold(t *testing.T) {
	const rises, restarts, unread = "rises steadily", "starts again", "not read as a clock"
	for _, c := range []struct {
		head, row string
		step      time.Duration
		warning   string
	}{
		{"a,b,q\n", "«a»,«b»,«ms»", time.Second, rises},
		{"", "«s»,«a»,cycles\n«s»,«b»,misses", time.Second, rises},
		{"", "ATT,«ms»0,«a»\nALT,«ms»2,«b»", time.Second, rises},
		{"", `{"a":«a»,"b":«b»,"zz":«unix»}`, time.Second, rises},
		{"date,period,a,b\n", "«2006-01-02»,1«15»,«a»,«b»", time.Hour, restarts},
		{"", "sec: «unix»\npart: 1«.0»\na: «a»\nb: «b»", 100 * time.Millisecond, restarts},
		{"P,a,c\nQ,b,d\n", "Z,«15:04:05»,«02-Jan-2006»\nP,«a»,1\nQ,«b»,1", time.Second, unread},
		{"time,device,x\n", "«unix»,p,«b»\n«unix»,q,«a»", time.Second, ""},
		{"a,b\n", "«a»,«b»", time.Second, ""},
		{"date,a,b\n", "«2006-01-02»,«a»,«b»", time.Hour, ""},
	} {
		r := decodeFile(t, c.head+render(c.row, 300, c.step), Options{})
		for _, warning := range []string{rises, restarts, unread} {
			if r.warns(warning) != (warning == c.warning) {
				t.Errorf("%q: %s", c.row, r.summary())
			}
		}
	}
}

func TestTimesSinceTheLastLineAddUp(t *testing.T) {
	var input strings.Builder
	want := 0.0
	for i := range 400 {
		fmt.Fprintf(&input, "%v,%v\n", 0.25+float64(i*7%3)/64, valueA(i))
		want += 0.25 + float64(i*7%3)/64
	}
	if r := decodeFile(t, "time (s),a\n"+input.String(), Options{}); len(r.Rows) != 400 || r.Rows[399].Time != want || r.Rows[399].Clock != elapsed {
		t.Errorf("want to end at %v: %s", want, r.summary())
	}
}

func TestAZonedStampBeatsThePartsOfALocalDate(t *testing.T) {
	r := decodeFile(t, "year,month,day,hour,time,a\n"+render("«2006,01,02,15»,«2006-01-02T15»:00:00-05:00,«a»", 60, time.Hour), Options{})
	if want := start.Truncate(time.Hour).Add(5 * time.Hour); r.names() != "a" || r.Rows[0].Time != float64(want.Unix()) || !r.warns(`"hour" (a time, but not the clock)`) {
		t.Error(r.summary())
	}
}

func TestALiveToolsTablesTakeTurns(t *testing.T) {
	v := newDevice(Options{})
	for round := range strings.SplitSeq(render("cpu:  a  idle\n  «a» 3\n\nDisk  b\nsda «b»\n§", 40, 0), "§\n") {
		v.send(round, 0)
		v.send("\n", 1)
	}
	checkSignals(t, v.finish(v.d), "cpu/a", "sda/b", 40, 0)
}

func TestWhatMayBeMisreadIsTold(t *testing.T) {
	rows := render("«a»,«b»", 300, 0)
	for want, input := range map[string]string{
		"first row": "100,100\n" + rows, "last row": rows + "7500,30000\n", "every 2 rows": render("10«a»\n«b»", 300, 0),
		"another than their last": "q,a,b\n" + render("1,«a»,«b»\n1,«a»,«b»\n«a»,«b»", 100, 0),
	} {
		if r := decodeFile(t, input, Options{}); !r.warns(want) {
			t.Errorf("%s: %s", want, r.summary())
		}
	}
	if r := decodeFile(t, rows+"# a remark\n#1,2\n"+rows, Options{}); r.Skipped != 1 || r.Skips[0].Reason != commentedRow {
		t.Error(r.summary())
	}
}

func TestARivalClockIsTold(t *testing.T) {
	input := "measured at,received at,a\n"
	for i := range 200 {
		input += fmt.Sprintf("%d,%d,%v\n", start.Unix()+int64(i), start.Unix()+int64(i+i*i%7), valueA(i))
	}
	if r := decodeFile(t, input, Options{}); r.names() != "a" || !r.warns(`"received at" could be`) {
		t.Error(r.summary())
	}
}

func TestMessagesAndSectionsAreNoTables(t *testing.T) {
	input := "a b\n"
	for i, row := range strings.SplitAfter(render("«a» «b»", 200, 0), "\n") {
		input += map[int]string{3: "pump started\n", 5: "pump stopped\n"}[i*i%11] + row
	}
	checkSignals(t, decodeFile(t, input, Options{}), "a", "b", 200, 0)
	checkSignals(t, decodeFile(t, render("Sensor one\nTemp: «a»\nSensor two\nTemp: «b»", 50, 0), Options{}), "Sensor one/Temp", "Sensor two/Temp", 50, 0)
}

func TestABatchsTimeThatMostlyEqualsTheRowsIsNotTheClock(t *testing.T) {
	input, start := "batch end,observed,level\n", time.Date(2025, 3, 14, 0, 0, 0, 0, time.UTC)
	for i := range 300 {
		at := start.Add(time.Duration(i) * time.Minute)
		end := at
		if i%40 == 7 {
			end = at.Add(time.Minute)
		}
		input += fmt.Sprintf("%s,%s,%d.5\n", end.Format(time.RFC3339), at.Format(time.RFC3339), i%17)
	}
	rows := decodeAll(input, Options{}).Rows
	if len(rows) != 300 || rows[7].Time-rows[6].Time != 60 {
		t.Errorf("got %d rows, beginning %+v", len(rows), rows[:min(9, len(rows))])
	}
}

func TestAColumnInUTCIsTheClockWhateverTheZone(t *testing.T) {
	input := "LocalDateTime,UTCOffset,DateTimeUTC,a\n" + render("«2006-01-02 03:04:05»,-7,«2006-01-02» 17:«04:05»,«a»", 60, time.Second)
	r := decodeFile(t, input, Options{Zone: time.FixedZone("", -7*3600)})
	if r.names() != "a" || r.Rows[0].Time != float64(start.Add(7*time.Hour).Unix()) {
		t.Errorf("begins at %v: %s", r.Rows[0].Time, r.summary())
	}
}

func TestAFewDatesSettleTheOrder(t *testing.T) {
	input := "time,a\n31/01/2025 23:59:59,1\n" + render("01/02/2025 «15:04:05»,«a»", 1500, time.Second)
	if r := decodeFile(t, input, Options{}); r.err != nil || r.Skipped > 0 || r.Rows[1].Time-r.Rows[0].Time > 86400 {
		t.Error(r.summary())
	}
}

func TestDaysDoNotCountFrom1970UnlessTheySaySo(t *testing.T) {
	for name, want := range map[string]sample.Clock{"days": elapsed, "unix days": calendar} {
		if r := decodeFile(t, name+",a\n"+render("2000«i».5,«a»", 9, 0), Options{}); r.Rows[0].Clock != want {
			t.Errorf("%s: %+v", name, r.Rows[0])
		}
	}
}

func TestASuffixThatTheSampleMissedIsTold(t *testing.T) {
	rows := render("«a»,00", 400, 0)
	if r := decodeAll("a,status\n"+rows+"1,0B\n"+rows, Options{}); !r.warns(`"0B" under "status" on line 402`) {
		t.Error(r.summary())
	}
}

func TestRowsThatBeginWithAStateAreNoHeader(t *testing.T) {
	input := "time,a,valve\n" + strings.Replace(render("«iso»,«a»,25", 300, time.Second), ",25\n", ",closed\n", 15)
	if r := decodeFile(t, input, Options{}); r.names() != "a|valve" || r.count("valve") != 300 {
		t.Error(r.summary())
	}
}

func TestAWordForOneIsNoReadingAmongMeasurements(t *testing.T) {
	input := "time,a,door,fan\n" + strings.Replace(render("«iso»,«a»,closed,«b»", 2000, time.Second), "closed", "255", 2) + "2025-03-15T00:00:00Z,OPEN,open,off\n"
	for _, size := range []int{61, len(input)} {
		r := decodeChunks(input, Options{}, size)
		if last := r.Values[len(r.Values)-3:]; fmt.Sprint(last) != "[NaN 1 0]" || !r.warns(`"OPEN" under "a" on line 2002`) {
			t.Errorf("%v: %s", last, r.summary())
		}
	}
}
