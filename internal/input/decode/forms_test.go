package decode

import (
	"cmp"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	none, calendar, ofDay, elapsed = sample.NoClock, sample.Calendar, sample.TimeOfDay, sample.Elapsed

	day = 24 * time.Hour
)

// form is one way to write the two test signals.
type form struct {
	name, format    string
	head, row, foot string
	channels        string // the first two carry the signals; "a|b" if empty
	clock           sample.Clock
	step            time.Duration // a second if zero
	skipped         int64
	options         Options
	aside           bool // a number outside the rows might time them
}

func (f form) text(n int) string {
	body := render(f.row, n, cmp.Or(f.step, time.Second))
	if strings.HasPrefix(f.foot, "]") {
		body = strings.TrimSuffix(body, ",\n") + "\n"
	}
	return f.head + body + f.foot
}

var forms = []form{
	// Dialects.
	{name: "plain", format: "csv", head: "a,b\n", row: "«a»,«b»"},
	{name: "no header", format: "csv", row: "«a», «b»", channels: "col1|col2"},
	{name: "tabs", format: "tsv", head: "time\ta\tb\n", row: "«s»\t«a»\t«b»\t", clock: elapsed},
	{name: "decimal commas", format: "semicolons", head: "sep=;\nZeit;a;b\n", row: "«02.01.2006 15:04:05»;«A»;«B»", clock: calendar},
	{name: "decimal commas and spaces", format: "spaces", head: "a b\n", row: "«A» «B»"},
	{name: "quoted decimal commas", format: "csv", head: "a,b\n", row: `"«A»","«B»"`},
	{name: "markdown", format: "bars", head: "```\n| a | b |\n|---|--:|\n", row: "| «a» | «b» |", foot: "```\n"},
	{name: "psql", format: "bars", head: " time | a | b\n------+---+---\n", row: " «2006-01-02 15:04:05-07» | «a» | «b»", foot: "(300 rows)\n", clock: calendar, skipped: 1},
	{name: "tuples", format: "csv", row: "(«a», «b»)", channels: "col1|col2"},
	{name: "lists", format: "csv", row: "[«a», «b»]", channels: "col1|col2"},
	{name: "numpy", format: "spaces", head: "# run 4 of 7\n# t a b\n", row: "«s» «a» «b»", clock: elapsed},
	{name: "names with units between spaces", format: "spaces", head: "Time (s) a (V) b (V)\n", row: "«s» «a» «b»", clock: elapsed, channels: "a (V)|b (V)"},
	{name: "aligned", format: "spaces", head: "Tank level   Pump speed\n", row: "     «a»        «b»", channels: "Tank level|Pump speed"},
	{name: "quoted line breaks", format: "csv", head: "\"a\nV\",b,note\n", row: "«a»,«b»,\"one\n«n», \"\"two\"\"\"", channels: "a V|b"},
	{name: "inch marks", format: "csv", head: "a,b,pipe\n", row: `«a»,«b»,pipe of 3"`},
	{name: "units in cells", format: "csv", head: "a,b\n", row: "«a» °C,«b»%"},
	{name: "words as labels", format: "spaces", row: "a «a» b «b»"},
	{name: "words as labels in CSV", format: "csv", row: "a,«a»,b,«b»"},
	{name: "repeated names", format: "csv", head: "a,a\n", row: "«a»,«b»", channels: "a|a (2)"},
	{name: "groups", format: "csv", head: ",In,Out\ntime,T,T\n", row: "«iso»,«a»,«b»", clock: calendar, channels: "In T|Out T"},
	{name: "numbers as names", format: "csv", head: "time,10,20\n", row: "«iso»,«a»,«b»", clock: calendar, channels: "10|20"},
	{name: "short rows", format: "csv", head: "time,a,b,note\n", row: "«iso»,«a»,«b»", clock: calendar},
	{name: "text beside numbers", format: "csv", head: "time,place,a,b,state\n", row: "«iso»,Hall 5 North,«a»,«b»,x=1", clock: calendar},
	{name: "totals", aside: true, format: "csv", head: "run,a,b\n", row: "r«i»,«a»,«b»", foot: "Total,1,2\n", skipped: 1},
	{name: "guarded names", format: "csv", head: "sample,'=a,'-b\n", row: "«i»,«a»,«b»", channels: "=a|-b"},
	{name: "names given", format: "csv", row: "«iso»,«a»,«b»", clock: calendar, options: Options{Names: []string{"a", "b"}}},
	{name: "clock among the names given", format: "csv", row: "«ms»,«a»,«b»", clock: elapsed, options: Options{Names: []string{"millis", "a", "b"}}},

	// Programs and loggers.
	{name: "pandas", format: "csv", head: ",a,b\n", row: "«i»,«a»,«b»"},
	{name: "pandas without names", format: "csv", head: ",0,1\n", row: "«i»,«a»,«b»", channels: "0|1"},
	{name: "pandas with a time index", format: "csv", head: ",a,b\n", row: "«2006-01-02 15:04:05-07:00»,«a»,«b»", clock: calendar},
	{name: "pandas with durations", format: "csv", head: "t,a,b\n", row: "0 days «15:04:05»,«a»,«b»", clock: ofDay},
	{name: "R table", format: "spaces", head: "\"a\" \"b\"\n", row: `"«n»" «a» «b»`},
	{name: "ROS", format: "csv", head: "%time,field.header.seq,field.a,field.b\n", row: "«unix»000000000,«n»,«a»,«b»", clock: calendar, channels: "field.a|field.b"},
	{name: "seconds and nanoseconds", format: "csv", head: "stamp.sec,stamp.nanosec,a,b\n", row: "«unix»,«.000»e9,«a»,«b»", clock: calendar, step: 250 * time.Millisecond},
	{name: "ThingSpeak", format: "csv", head: "created_at,entry_id,a,b\n", row: "«2006-01-02 15:04:05» UTC,«n»,«a»,«b»", clock: calendar},
	{name: "TOA5", format: "csv", head: `"TOA5","Roof","CR6","1","Std","CPU:x","2","Min"` + "\nTIMESTAMP,RECORD,a,b\nTS,RN,Deg C,furlongs\n,,Avg,Smp\n", row: `"«2006-01-02 15:04:05»",«i»,«a»,«b»`, clock: calendar},
	{name: "HOBO", format: "csv", head: "\"Plot Title: x\"\n\"#\",\"Date Time, GMT+00:00\",a,b,Stopped\n", row: "«n»,«01/02/06 03:04:05 PM»,«a»,«b»,", clock: calendar, step: time.Hour},
	{name: "LabVIEW", format: "tsv", clock: elapsed, row: "\t«A»\t«B»", step: time.Second / 4,
		head: "LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\nChannels\t2\t\t\nSamples\t9\t9\t\nY_Unit_Label\tVolts\tMoles\t\nX_Dimension\tTime\tTime\t\nX0\t0,0\t0,0\t\nDelta_X\t0,25\t0,25\t\n***End_of_Header***\t\t\t\nX_Value\ta\tb\tComment\n"},
	{name: "Rigol", format: "csv", head: "X,a,b,Start,Increment,\nSequence,Volt,Volt,0,2e-3,\n", row: "«i»,«a»,«b»,", clock: elapsed, step: 2 * time.Millisecond},
	{name: "Keysight", format: "csv", head: "x-axis,1,2\nsecond,Volt,Volt\n", row: "«s»,«a»,«b»", clock: elapsed, channels: "1|2"},
	{name: "Tektronix", format: "csv", head: "Model,MSO\nRecord Length,300\nSample Interval,1\nProbe Attenuation,10,10\nVertical Scale,2,5\n\nTIME,a,b\n", row: "«s»,«a»,«b»", clock: elapsed},
	{name: "PicoScope", format: "csv", head: "Time,a,b\n(ms),(V),(mV)\n\n", row: "«ms»,«a»,«b»", clock: elapsed},
	{name: "stated rate", format: "csv", head: "# Sample rate: 0.5 kHz\na,b\n", row: "«a»,«b»", clock: elapsed, step: 2 * time.Millisecond},
	{name: "long heading", format: "csv", head: render("setting «i»,«a»", 300, 0) + "time,a,b\n", row: "«s»,«a»,«b»", clock: elapsed},
	{name: "sar", format: "spaces", head: "Linux 6.1.0 (rig) \t03/14/2025 \t_x86_64_\t(2 CPU)\n\n10:14:59 AM  CPU  %a  %b\n", row: "«03:04:05 PM»  all  «a»  «b»", foot: "Average:  all  1.00  2.00\n", clock: ofDay, channels: "%a|%b", skipped: 1},
	{name: "settings that look like a header", format: "csv", head: "Record Length,Analog:300\nSample Rate,1.0\nScale,CH1: 0.05\nSweep, 0.01\nSecond,a,b\n", row: "«s»,«a»,«b»", clock: elapsed},
	{name: "settings under the names", format: "tsv", head: "Interval=\t0.25 s\nTitle=\ta\tb\nRange=\t2 V\t5 V\n", row: "«s»\t«a»\t«b»", clock: elapsed, step: time.Second / 4},
	{name: "a line for each name", format: "spaces", head: "# name 0 = time: Elapsed\n# name 1 = a: Depth [m]\n# name 2 = b: Salt\n# span = 1\n*END*\n", row: "«s» «a» «b»", clock: elapsed},
	{name: "a remark as wide as the rows", aside: true, format: "spaces", head: "# gain = 4\n", row: "«a» «b» 1", channels: "col1|col2|col3"},
	{name: "names on two lines", format: "tsv", head: "\tHi\tLow\tDew\tWind\nTime\tTemp\tTemp\tPt\tRun\n", row: "«iso»\t«a»\t«b»\t1\t2", clock: calendar, channels: "Hi Temp|Low Temp|Dew Pt|Wind Run"},
	{name: "padded date and time", format: "spaces", head: "DATE          TIME          a     b\n", row: "«2006-01-02    15:04:05»      «a»   «b»", clock: calendar},
	{name: "an empty cell after the stamp", format: "tsv", head: "time\tlap\ta\tb\n", row: "«15:04:05»\t\t«a»\t«b»", clock: ofDay},
	{name: "a heading of labelled lines", format: "csv", head: "Model,X\nTraceName,a,b\nBlockSize,300,300\nVUnit,V,V\nSampleFrequency,4,4\nPoint,1,1\n", row: ",«a»,«b»", clock: elapsed, skipped: 3, step: time.Second / 4},
	{name: "small tables above", format: "semicolons", head: "Station;Number;Height\nHill;18;2.0\n\nFrom;Until\n1985;1997\n\ntime;a;b;;Remarks:\n", row: "«iso»;«a»;«b»", clock: calendar, skipped: 1},
	{name: "a meter's units", format: "csv", head: "a,b\n", row: "«a» V DC,«b» mA AC"},
	{name: "vmstat", format: "spaces", head: "procs ---memory--- -io-\n a  b  st\n", row: " «a»  «b»  0", channels: "a|b|st"},
	{name: "idle time", format: "spaces", head: "us sy id\n", row: "«a» «b» 96", channels: "us|sy|id"},
	{name: "dstat", format: "spaces", head: "-cpu- -dsk-\n  a  c|  b  d\n", row: " «a» 0|«b» 1k", channels: "a|b|c|d"},
	{name: "states as names", format: "csv", head: "High,Low\n", row: "«a»,«b»", channels: "High|Low"},
	{name: "buoy", format: "spaces", head: "#YY  MM DD hh mm a b\n#yr  mo dy hr mn m/s degC\n", row: "«2006 01 02 15 04» «a» «b»", clock: calendar, step: 10 * time.Minute},
	{name: "river gauge", format: "tsv", head: "# notes\nagency_cd\tsite_no\tdatetime\ttz_cd\ta\ta_cd\tb\n5s\t15s\t20d\t6s\t14n\t10s\t14n\n", row: "USGS\t01646500\t«2006-01-02 15:04»\tUTC\t«a»\tP\t«b»", clock: calendar, step: time.Hour},
	{name: "nvidia-smi", format: "csv", head: "timestamp, name, a [W], b [%]\n", row: "«2006/01/02 15:04:05.000», Card 3, «a» W, «b» %", clock: calendar, channels: "a [W]|b [%]"},

	// Clocks.
	{name: "date and time apart", format: "semicolons", head: "Date;Time;a;b\n", row: "«02/01/2006;15.04.05»;«A»;«B»", clock: calendar, step: time.Hour},
	{name: "time before date", format: "csv", row: "«15:04:05,2006-01-02»,«a»,«b»", clock: calendar, channels: "col3|col4"},
	{name: "stamps between spaces", format: "spaces", head: "time a b\n", row: "«2006-01-02 15:04:05» «a» «b»", clock: calendar},
	{name: "packed date and time", format: "csv", head: "date,time,a,b\n", row: "«20060102,150405»,«a»,«b»", clock: calendar, step: time.Minute},
	{name: "packed stamp", format: "semicolons", head: "STATIONS_ID;MESS_DATUM;a;b;eor\n", row: "  44;«200601021504»; «a»; «b»;eor", clock: calendar, step: 10 * time.Minute},
	{name: "calendar columns", format: "csv", head: "Year,Month,Day,Hour,Minute,Second,a,b\n", row: "«2006,1,2,15,4,5»,«a»,«b»", clock: calendar},
	{name: "nameless calendar columns", format: "semicolons", row: "«2006;01;02;15;04»;«a»;«b»", clock: calendar, step: 20 * time.Minute, channels: "col6|col7"},
	{name: "day of year", format: "csv", head: "year,doy,hhmm,a,b\n", row: "«2006,002,1504»,«a»,«b»", clock: calendar, step: time.Hour},
	{name: "spreadsheet dates", format: "csv", head: "time,a,b\n", row: "«serial»,«a»,«b»", clock: calendar, step: time.Minute},
	{name: "month names", format: "csv", head: "when,a,b\n", row: `"«Mon, Jan 2, 2006 3:04 PM»",«a»,«b»`, clock: calendar, step: time.Hour},
	{name: "year first", format: "csv", head: "when,a,b\n", row: "«06/01/02,15:04:05»,«a»,«b»", clock: calendar, step: 3 * time.Hour},
	{name: "nameless Unix time", format: "spaces", row: "«unix» «a» «b»", clock: calendar, channels: "col2|col3"},
	{name: "unit in the name", format: "csv", head: "a,b,elapsedMs\n", row: "«a»,«b»,«ms»", clock: elapsed},
	{name: "the clock among dates", format: "csv", head: "installed,seen,uptime,a,b\n", row: "2020-01-01T00:00:00Z,«iso»,«s»,«a»,«b»", clock: calendar},
	{name: "one date and a clock", format: "csv", head: "date,t,a,b\n", row: "2020-01-01,«s»,«a»,«b»", clock: elapsed},
	{name: "temperature called T", format: "csv", head: "T,response time\n", row: "«a»,«b»", channels: "T|response time"},
	{name: "clock by number", format: "csv", row: "«a»,«ms»,«b»", clock: elapsed, channels: "col1|col3", options: Options{TimeColumn: "2", TimeUnit: "ms"}},
	{name: "intervals", format: "semicolons", head: "period;a;b\n", row: "«iso»/«iso»;«a»;«b»", clock: calendar},
	{name: "lower-case zone", format: "csv", head: "when,a,b\n", row: "«2006/01/02T15:04:05»z,«a»,«b»", clock: calendar},
	{name: "packed, with a colon", format: "csv", head: "when,a,b\n", row: "«20060102:1504»,«a»,«b»", clock: calendar, step: time.Hour},
	{name: "minutes and seconds by flag", format: "csv", head: "time,a,b\n", row: "«04:05»,«a»,«b»", clock: elapsed, options: Options{TimeUnit: "s"}},
	{name: "intervals with a dash", format: "csv", head: "period,a,b\n", row: "«02.01.2006 15:04» - «02.01.2006 15:04» (CET),«a»,«b»", clock: calendar, step: time.Hour},
	{name: "digits named by their pattern", format: "csv", head: "AAAAMMJJHHMN,a,b\n", row: "«200601021504»,«a»,«b»", clock: calendar, step: time.Hour},
	{name: "a fraction beside the time", format: "csv", head: "Time,Fractional Seconds,a,b\n", row: "«15:04:05»,0«.000»,«a»,«b»", clock: ofDay, step: time.Second / 4},
	{name: "clock declined", format: "csv", head: "time,a,b\n", row: "«iso»,«a»,«b»", options: Options{TimeColumn: "none"}},

	// Senders.
	{name: "long", format: "csv", head: "time,channel,value\n", row: "«iso»,a,«a»\n«iso»,b,«b»", clock: calendar},
	{name: "long without a clock", format: "csv", head: "sample,channel,value\n", row: "«i»,a,«a»\n«i»,b,«b»"},
	{name: "long with units", format: "csv", head: "time,name,value,unit\n", row: "«iso»,a,«a»,V\n«iso»,b,«b»,A", clock: calendar},
	{name: "long without a header", format: "spaces", row: "a «a»\nb «b»"},
	{name: "topics", format: "spaces", row: "lab/a «a»\nlab/b «b»", channels: "lab/a|lab/b"},
	{name: "numbered senders", format: "csv", head: "time,node,T\n", row: "«iso»,1,«a»\n«iso»,2,«b»", clock: calendar, channels: "1/T|2/T"},
	{name: "sender under any name", format: "csv", head: "time,Raum,T\n", row: "«iso»,Bad,«a»\n«iso»,Flur,«b»", clock: calendar, channels: "Bad/T|Flur/T"},
	{name: "identifier that never recurs", format: "csv", head: "id,a,b\n", row: "«n»,«a»,«b»"},
	{name: "labels within names", format: "csv", head: "time,channel,value\n", row: "«iso»,a (S/N: 5),«a»\n«iso»,b (S/N: 5),«b»", clock: calendar, channels: "a (S/N: 5)|b (S/N: 5)"},
	{name: "category", format: "csv", head: "time,weekday,a,b\n", row: "«iso»,«Mon»,«a»,«b»", clock: calendar, step: day},

	// Lines with labels.
	{name: "plotter", format: "labelled", row: "a:«a»,b:«b»"},
	{name: "plotter with spaces", format: "labelled", row: "a:«a» b:«b»"},
	{name: "run together", format: "labelled", row: "a=«a»b=«b»"},
	{name: "prose", format: "labelled", row: "Air temp: «a» *C\tWind speed (m/s) = «b»", channels: "Air temp|Wind speed (m/s)"},
	{name: "labelled decimal commas", format: "labelled", row: "a: «A» °C; b: «B» V"},
	{name: "a line each", format: "labelled", row: "a = «a» hPa\nb = «b» %\n-----"},
	{name: "time on its own line", format: "labelled", row: "Time: «15:04:05»\na: «a»\nb: «b»", clock: ofDay},
	{name: "Fortran exponents", format: "spaces", head: "a b\n", row: "«a»D+00 «b»d-00"},
	{name: "vector", format: "labelled", row: "accel: «a», «b»", channels: "accel.0|accel.1"},
	{name: "axes", format: "labelled", row: "Accel X: 1, Y: «a» m/s^2\nGyro X: 1, Y: «b» rad/s", channels: "Accel Y|Gyro Y|Accel X|Gyro X"},
	{name: "headings", format: "labelled", row: "in: T=«a»\nout: T=«b»", channels: "in/T|out/T"},
	{name: "two scales", format: "labelled", row: "T: «a» °C\nT: «b» °F", channels: "T|T (°F)"},
	{name: "labelled senders", format: "labelled", row: "id=1 T=«a»\nid=2 T=«b»", channels: "1/T|2/T"},
	{name: "ping", format: "labelled", row: "64 bytes from 10.0.0.1: icmp_seq=«n» ttl=«b» time=«a» ms", channels: "time|ttl"},
	{name: "logfmt", format: "labelled", row: `ts=«iso» level=info msg="x=1 on" ip=10.0.0.«i» a=«a» b=«b»`, clock: calendar},
	{name: "labelled uptime", format: "labelled", row: "millis:«ms»,a:«a»,b:«b»", clock: elapsed},
	{name: "boot text", aside: true, format: "labelled", head: "\xfe\x80ets Jul 29 2019\n" + strings.Repeat("load:0x3fff0030,len:1184\n", 4) + "Heap: 3000\n", row: "a:«a»,b:«b»", skipped: 6},

	{name: "a label under two others", format: "labelled", row: "In: 1 Hum: «a»\nOut: 2 Hum: «b»", channels: "In/Hum|Out/Hum|In|Out"},
	{name: "stamp as the first cell", format: "labelled", row: "«iso»,a=«a»,b=«b»", clock: calendar},
	{name: "milliseconds first", format: "labelled", row: "«ms» ms: a=«a» b=«b»", clock: elapsed},
	{name: "progress", format: "labelled", row: "Epoch «n»/300 - a: «a»/60.0 b: «b»"},
	{name: "sections", format: "labelled", row: "linear:\n  x: «a»\nangular:\n  x: «b»\n---", channels: "linear/x|angular/x"},
	{name: "numbered probes", format: "labelled", row: "Device: 0\nTemp: «a»\nDevice: 1\nTemp: «b»", channels: "Device: 0/Temp|Device: 1/Temp"},
	{name: "a date above each block", format: "labelled", row: "«2006-01-02 15:04:05»\na: «a»\nb: «b»", clock: calendar},
	{name: "signs apart", format: "spaces", row: "a + «a» b «b»"},
	{name: "printer", format: "labelled", row: "ok T:«a» /205.00 @:«b» B@:3", channels: "T|@|T target|B@"},
	{name: "parts of a line", format: "labelled", row: "Stats «s».5: load=1 bed: temp=«a» nozzle: temp=«b»", clock: elapsed, channels: "bed/temp|nozzle/temp|load"},
	{name: "quoted labels", format: "labelled", row: "[«15:04:05»][D][sensor:127]: 'Oven top': Sending state «a» °C with 1 decimals\n[«15:04:05»][D][sensor:094]: 'b': Sending state «b» % with 0 decimals", clock: ofDay, channels: "Oven top|b"},
	{name: "sentences", format: "spaces", row: "The level is «a» metres and the flow is «b» today.", channels: "level|flow"},
	{name: "terminated", format: "csv", row: "«a»,«b»;", channels: "col1|col2"},
	{name: "letters", format: "pattern", row: "T«a» H«b»", channels: "T|H"},
	{name: "frames", format: "pattern", row: "/*«a»:«b»*/", channels: "col1|col2"},

	// Prefixes.
	{name: "Arduino IDE", format: "csv", head: "10:14:59.000 -> a,b\n", row: "«15:04:05.000» -> «a»,«b»", clock: ofDay},
	{name: "ts", format: "csv", row: "«Jan 02 15:04:05» «a»,«b»", clock: elapsed, channels: "col1|col2"},
	{name: "ESP-IDF", format: "labelled", row: "\x1b[0;32mI («ms») rig: a=«a» b=«b»\x1b[0m", clock: elapsed},
	{name: "stacked", format: "labelled", row: "[«15:04:05»] I («ms») rig: a=«a» b=«b»", clock: elapsed},
	{name: "Zephyr", format: "labelled", row: "[«15:04:05.000»,000] <inf> rig: a=«a» b=«b»", clock: elapsed},
	{name: "kernel", format: "labelled", row: "[ «s».000000] a=«a» b=«b»", clock: elapsed},
	{name: "Python logging", format: "labelled", row: "«2006-01-02 15:04:05,000» - rig - INFO - a=«a» b=«b»", clock: calendar},
	{name: "syslog", format: "labelled", row: "«Jan _2 15:04:05» pi rig[7]: a=«a» b=«b»", clock: elapsed},
	{name: "ESPHome", format: "labelled", row: "[«15:04:05»][D][dht:048]: a=«a»°C b=«b»%", clock: ofDay},

	// Formats of their own.
	{name: "Teleplot", format: "teleplot", row: ">a:«unixms»:«a»§C\n>b,w:«unixms»:«b»|np", clock: calendar},
	{name: "Teleplot plane", format: "teleplot", row: ">p:«a»:«b»|xy", channels: "p.x|p.y"},
	{name: "StatsD", format: "statsd", row: "a:«a»|g\nb:«b»|ms|@0.1"},
	{name: "Graphite", format: "graphite", row: "a «a» «unix»\nb «b» «unix»", clock: calendar},
	{name: "Prometheus", format: "prometheus", row: "t{at=\"in 1\"} «a»\nup «b»", channels: `t{at="in 1"}|up`},
	{name: "Influx", format: "influx", row: `rig,at=north\ 2 a=«a»,b=«b»,note="a, b" «unix»000000000`, clock: calendar, channels: "rig/north 2/a|rig/north 2/b"},
	{name: "Influx series", format: "influx", row: "rig,id=1 T=«a» «unixms»\nrig,id=2 T=«b» «unixms»", clock: calendar, channels: "rig/1/T|rig/2/T"},
	{name: "NMEA", format: "nmea", row: "$GPZDA,«150405.00,02,01,2006»,,\n$IIMTW,«a»,C\n$IIROT,«b»,A", clock: calendar, channels: "IIMTW.water_temperature|IIROT.rate_of_turn"},
	{name: "JSON", format: "json", row: `{"time": "«iso»", "x": {"a": «a», "b": ["«b»"]}, "unit": "C"}`, clock: calendar, channels: "x.a|x.b.0"},
	{name: "Python dicts", format: "json", row: "{'ts': «unix», 'a': «a», 'b': «b», 'c': None, 'd': nan,}", clock: calendar},
	{name: "JSON after a topic", format: "json", row: "tele/x {\"T\":«a»}\ntele/y {\"T\":«b»}", channels: "tele/x/T|tele/y/T"},
	{name: "JSON in a log of topics", format: "json", row: "info  «2006-01-02 15:04:05»: publish: topic 'lab/x 1', payload '{\"T\":«a»}'\ninfo  «2006-01-02 15:04:05»: publish: topic 'lab/y', payload '{\"T\":«b»}'", clock: calendar, channels: "lab/x 1/T|lab/y/T"},
	{name: "JSON devices", format: "json", row: `{"ms":«ms»,"id":"p","T":«a»}{"ms":«ms»,"id":"q","T":«b»}`, clock: elapsed, channels: "p/T|q/T"},
	{name: "JSON names and values", format: "json", row: `[{"n":"a","v":«a»,"t":«unix»},{"n":"b","v":«b»,"t":«unix»}]`, clock: calendar},
	{name: "indented JSON", format: "json", row: "{\n  \"a\": «a»,\n  \"b\": «b»\n}"},
	{name: "JSON array", format: "json", head: "[\n", row: "  {\n    \"a\": «a»,\n    \"b\": «b»\n  },", foot: "]", channels: "a|b"},
	{name: "JSON array of rows", format: "csv", head: "[\n", row: "  [\n    \"«iso»\",\n    «a»,\n    «b»\n  ],", foot: "]", clock: calendar, channels: "col2|col3"},
	{name: "wrapped JSON", format: "json", head: `{"count": 9, "data": [` + "\n", row: `{"at": «unixms», "a": «a», "b": «b»},`, foot: "]}", clock: calendar},
	{name: "JSON with columns", format: "json", head: `{"columns": ["time", "a", "b"], "data": [` + "\n", row: `["«iso»", «a», «b»],`, foot: "]}", clock: calendar},
	{name: "JSON batches", format: "json", row: `{"id": "p", "readings": [{"time": «unix», "a": «a», "b": «b»}]}`, clock: calendar},
}

// check compares a result with the signals and times that were written.
func (f form) check(t *testing.T, r *result, n int) {
	t.Helper()
	balanced(t, r.Stats, true)
	names := strings.Split(cmp.Or(f.channels, "a|b"), "|")
	if r.err != nil || r.Format != f.format || len(r.channels) != len(names) || r.Skipped != f.skipped {
		t.Fatalf("want format %q, channels %q and %d skipped; got %s", f.format, names, f.skipped, r.summary())
	}
	step := cmp.Or(f.step, time.Second).Seconds()
	for c, signal := range []func(int) float64{valueA, valueB} {
		values, rows := r.series(names[c])
		if len(values) != n || len(r.Rows) != n {
			t.Fatalf("%q has %d values, want %d in as many rows: %s", names[c], len(values), n, r.summary())
		}
		origin := rows[0].Time
		if f.clock == calendar {
			origin = float64(start.Unix())
		}
		for i, row := range rows {
			if values[i] != signal(i) || row.Clock != f.clock || f.clock != none && !(math.Abs(row.Time-origin-float64(i)*step) < 1e-5) {
				t.Fatalf("%q, row %d: %v at %.3f on clock %d; want %v at %.3f on clock %d", names[c], i, values[i], row.Time, row.Clock, signal(i), origin+float64(i)*step, f.clock)
			}
		}
	}
}

func TestEveryFormReadsAsWritten(t *testing.T) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			input, o := f.text(40), f.options
			if o.Survey = survey(t, input, o); o.Survey.Unordered {
				t.Error("is said to need sorting")
			}
			r := decodeAll(input, o)
			if f.check(t, r, 40); r.doubts() != (f.aside || f.name == "sar" || strings.HasPrefix(f.row, "«Jan") || f.format == "pattern" && !strings.HasPrefix(f.channels, "col")) || r.warns("no clock was found") != f.aside {
				t.Errorf("warns %q", r.Warnings)
			}
		})
	}
}

func TestChunksAndCheckpointsChangeNothing(t *testing.T) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			input := strings.ReplaceAll(f.text(280), "\n", "\r\n")
			want := decodeAll(input, f.options)
			f.check(t, want, 280)
			d, got := New(f.options), &result{}
			for at := 0; at < len(input); at += 7 {
				if err := d.Feed(&got.Batch, []byte(input[at:min(at+7, len(input))]), math.NaN()); err != nil {
					t.Fatal(err)
				}
				if at == len(input)/3/7*7 || at == len(input)*19/20/7*7 {
					d = restored(t, d, f.options)
				}
			}
			if got.finish(d).String() != want.String() {
				t.Errorf("in pieces: %s\nwhole: %s", got.summary(), want.summary())
			}
		})
	}
}

func restored(t testing.TB, d *Decoder, o Options) *Decoder {
	t.Helper()
	saved, err := d.MarshalBinary()
	if d = New(o); err == nil {
		err = d.UnmarshalBinary(saved)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEveryFormReadsFromASlowDevice(t *testing.T) {
	for _, f := range forms {
		// These are judged by a whole file, or have no rows until it ends.
		if strings.HasPrefix(f.foot, "]}") || f.name == "year first" || f.name == "long heading" || f.name == "ping" {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			v := newDevice(f.options)
			v.send(f.head, 0)
			lines := strings.SplitAfter(strings.TrimPrefix(f.text(40), f.head), "\n")
			perRow := strings.Count(f.row, "\n") + 1
			for i := 0; i < len(lines); i += perRow {
				v.now += cmp.Or(f.step, time.Second).Seconds()
				v.send(strings.Join(lines[i:min(i+perRow, len(lines))], ""), 0)
				if v.err = v.d.Settle(&v.Batch); i == 5*perRow && len(v.Rows) == 0 {
					t.Errorf("nothing after six rows: %s", v.summary())
				}
			}
			// Live, a sender's name is kept in case others follow.
			if v.finish(v.d); f.name == "JSON batches" {
				f.channels = "p/a|p/b"
			}
			f.check(t, &v.result, 40)
		})
	}
}

func TestNumbersBesideAListAreReadOrTold(t *testing.T) {
	document := func(row string) string {
		return `{"hits":[` + strings.Join(strings.Fields(render(row, 300, time.Second)), ",") + "]}"
	}
	checkSignals(t, decodeFile(t, document(`{"time":"«iso»","a":«a»,"b":«b»,"sort":[«unixms»]}`), Options{}), "a", "b", 300, 1)
	if r := decodeFile(t, document(`{"a":«a»,"rows":[{"time":"«iso»","b":«b»}]}`), Options{}); !r.warns(`"a" (text such as "20.05") stand beside`) {
		t.Error(r.summary())
	}
}

func TestATableAlongItsRowsIsRefusedBelowAHeadingToo(t *testing.T) {
	row := func(name, cell string) string {
		return name + "," + strings.Join(strings.Fields(render(cell, 200, time.Second)), ",") + "\n"
	}
	input := "Mode,Absorbance,,nm" + strings.Repeat(",", 197) + "\n" + row("Time [s]", "«s»") + row("Temp", "«a»") + row("B2", "«b»")
	if r := decodeFile(t, input, Options{}); r.err == nil || !strings.Contains(r.err.Error(), "transpose") {
		t.Error(r.summary())
	}
}
