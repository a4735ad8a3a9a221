package decode

import (
	"cmp"
	"strings"
	"testing"
	"time"
)

func TestRowsAreTimedWhereverTheirStampStands(t *testing.T) {
	const date, rows = "«Mon Jan _2 15:04:05 UTC 2006»\n", 300
	for name, c := range map[string]struct{ head, row, channels string }{
		"above JSON":                {row: date + `{"a":«a»,"b":«b»}`},
		"among words, above JSON":   {row: "Taken: «2006-01-02 15:04:05» [pool]\n" + `{"a":«a»,"b":«b»}`},
		"above a scrape":            {row: date + "a «a»\nb{x=\"1\"} «b»", channels: `a|b{x="1"}`},
		"above bare cells":          {row: date + "«a», «b»", channels: "col1|col2"},
		"in Unix time":              {row: "«unix»\n«a» «b»", channels: "col1|col2"},
		"above named rows":          {row: date + "a | «a» degrees C | ok\nb | «b» RPM | ok"},
		"in a comment":              {row: "# «2006-01-02 15:04:05»\na\t«a»\nb\t«b»"},
		"under two labels":          {row: "Fecha: «02/01/2006»  Hora: «15:04:05»\na = «a» C\nb = «b» bar"},
		"on two lines":              {row: "Date: «02/01/2006»\nTime: «15:04:05»\na = «a»\nb = «b»"},
		"in seconds and their part": {row: "stamp:\n  sec: «unix»\n  nanosec: 0\na: «a»\nb: «b»\n---"},
		"beside a payload":          {row: `{"tst":"«2006-01-02T15:04:05»Z+0000","p":"{\"a\":«a»,\"b\":«b»}\n"}`, channels: "p.a|p.b"},
		"as MicroPython prints it":  {row: "(«2006, 1, 2, 15, 4, 5», 4, 73) a: «a» b: «b»"},
		"a tuple before cells":      {row: "(«2006, 1, 2, 15, 4, 5», 4, 73),a=«a»,b=«b»"},
		"as Python prints it":       {row: "{'time': datetime.datetime(«2006, 1, 2, 15, 4, 5», 1), 'a': «a», 'b': «b»}"},
		"packed, with a zone":       {row: "«20060102 150405»+00:00 a=«a» b=«b»"},
		"either side of a dash":     {row: "«02/01/2006 - 15:04:05» - a «a» - b «b»"},
		"after a short weekday":     {head: "Tijd;a;b\n", row: "vr «2» mrt «2006 15:04:05»;«A»;«B»"},
		"after a word":              {head: "Tid;a;b\n", row: "«02.01.2006» kl. «15:04:05»;«A»;«B»"},
		"as .NET writes it":         {row: `{"At":"\/Date(«unixms»)\/","a":«a»,"b":«b»}`},
		"before dotted leaders":     {row: "== «2006-01-02» à «15:04:05» ==\nair in ..... «A» °C\nb .......... «B» °C", channels: "air in|b"},
		"before full-width marks":   {row: "«2006-01-02 15:04:05» 水温：«a»℃，氧：«b»mg/L，泵：开", channels: "水温|氧"},
		"above paths":               {row: date + "/sys/t1_input:«a»\n/sys/t2_input:«b»", channels: "sys/t1_input|sys/t2_input"},
		"above numbered rows":       {row: date + "Module Volt State\n1 «a» ok\n2 «b» ok", channels: "1/Volt|2/Volt"},
		"before a first topic":      {head: "2025-03-14 10:14:59 hp/LWT Online\n", row: "«2006-01-02 15:04:05» hp/a «a»\n«2006-01-02 15:04:05» hp/b «b»", channels: "hp/a|hp/b"},
		"beside statuses":           {head: "time,a,b\n", row: "«iso»,«a» °F {ok},«b» % {ok}"},
		"as a PLC writes it":        {head: "t;a;b\n", row: "DT#«2006-01-02-15:04:05»;«a»;«b»"},
		"as a stopwatch does":       {head: "Zeit\ta\tb\n", row: "«04:05»,0\t«A»\t«B»"},
		"above depths":              {head: ",0.5 m,2 m\n", row: "«iso»,«a»,«b»", channels: "0.5 m|2 m"},
		"before doubled colons":     {row: "«Mon Jan _2 15:04:05 2006» :: a = «a» uSv/h :: b = «b» hPa"},
		"before arrows":             {row: "«15:04:05» > a: «a» => b: «b»"},
		"before a label":            {row: "vr «2» mrt «2006 15:04:05» a: «a» W - b: «b» W"},
		"before decimal commas":     {row: "«02.01.2006 15:04:05» Uhr: a «A» °C, b «B» °C, Brenner aus"},
		"before numbered senders":   {row: "«iso» [node 1] t:«a»\n«iso» [node 2] t:«b»", channels: "node 1/t|node 2/t"},
		"before addresses":          {row: "«iso» Bed (A4:C1:38:5D:10:7E): a «a»°C, b «b»%"},
		"before unlike sentences":   {row: "«iso» - psu - INFO - Measured a «a» V, b «b» A\n«iso» - dmm - INFO - Read ohms «b» Ohm", channels: "psu/a|psu/b|dmm/ohms"},
		"beside typed values":       {row: `{"sent":"«iso»","all":[{"type":"a","value":«a»},{"type":"b","value":«b»}]}`},
		"within a sentence":         {row: "On «2 January 2006» at «15:04:05» the a was «a» degrees and the b was «b» degrees."},
		"after their senders":       {row: "in «2006-01-02 15:04:05» t=«a»\nout «2006-01-02 15:04:05» t=«b»", channels: "in/t|out/t"},
		"before two tags":           {row: "«iso» [in] [node 1] t=«a»\n«iso» [out] [node 1] t=«b»", channels: "in/t|out/t"},
		"before a query":            {row: "«iso» GET /add?room=shed&a=«a»&b=«b»"},
		"beside values of one type": {row: `{"sent":"«iso»","r":[{"type":"t","value":«a»},{"type":"t","value":«b»}]}`, channels: "r.0.value|r.1.value"},
		"in a balloon's sentence":   {row: "$$KITE,«15:04:05»,«a»,«b»*7DA5", channels: "col3|col4"},
		"in letters":                {head: "Heure;a;b\n", row: "«15h04m05s»;«A»;«B»"},
		"since a launch":            {head: "time,a,b\n", row: "T+«15:04:05»,«a»,«b»"},
		"beside a margin":           {head: ",Test seconds,a,b\n", row: ",«s»,«a»,«b»"},
		"above its groups":          {head: "Time (s),Heel,,Toe,\n,X1,Y1,X2,Y2\n", row: "«s»,«a»,«b»,1,2", channels: "Heel X1|Heel Y1|Toe X2|Toe Y2"},
		"on two lines, at the end":  {row: "a = «a»\nb = «b»\nDate: «02/01/2006»\nTime: «15:04:05»\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			input, channels := c.head+render(c.row, rows, time.Second), cmp.Or(c.channels, "a|b")
			r := decodeFile(t, input, Options{})
			if r.names() != channels || r.Rows[0].Clock == ofDay && r.Rows[0].Time > 86400 {
				t.Fatal(r.summary())
			}
			names := strings.Split(channels, "|")
			checkSignals(t, r, names[0], names[1], rows, 1)
			checkRoundTrip(t, input, Options{})
		})
	}
}

func TestHoursAndMinutesMayBePartedByAPoint(t *testing.T) {
	r := decodeFile(t, "Aika;a;b\n"+render("«2.1.2006 15.04»;«A»;«B»", 300, time.Minute), Options{})
	checkSignals(t, r, "a", "b", 300, 60)
	if r = decodeFile(t, render("«2.1.2006» 21.«05» «b»", 300, day), Options{}); len(r.channels) != 2 {
		t.Errorf("between spaces it is a reading: %s", r.summary())
	}
}

func TestAHeadingBeginsNoBlock(t *testing.T) {
	for _, head := range []string{"<gpx>\n<metadata>\n<time>2025-03-14T10:15:00Z</time>\n</metadata>\n", "<?xml version=\"1.0\"?>\n<gpx version=\"1.1\">\n",
		"<gpx>\n<time>2025-03-14T10:15:00Z</time>\n<name>Ride</name>\n<type>cycling</type>\n"} {
		input := head + render("<pt>\n<ele>«a»</ele>\n<time>«iso»</time>\n<hr>«b»</hr>\n<cad>«a»</cad>\n</pt>", 300, time.Second)
		checkSignals(t, decodeFile(t, input, Options{}), "ele", "hr", 300, 1)
	}
}

func TestANumberWithItsUnitIsNoPartOfTheStampBeforeIt(t *testing.T) {
	for unit, read := range map[string]bool{"W": true, "req/s": true, "widgets": false} {
		r := decodeFile(t, "Time,c,a,b\n"+render("«2006-01-02 15:04:05»,4«05» "+unit+",«a» ms,«b»%", 300, time.Second), Options{})
		if (r.names() == "c|a|b") != read || r.warns("after the comma") == read {
			t.Error(r.summary())
		}
	}
}

func TestAPeriodCountsFromItsStart(t *testing.T) {
	checkSignals(t, decodeFile(t, "Date,Period,a,b\n"+render("«2006-01-02,15:04» - 23:59,«a»,«b»", 300, time.Hour), Options{}), "a", "b", 300, 3600)
}

func TestARareRemarkCostsNoLineItsTime(t *testing.T) {
	input := strings.Replace(render("Le «02/01/2006» à «15h04», a : «a» (normal)\nLe «02/01/2006» à «15h04», b : «b» (normal)", 300, time.Minute), "normal", "alarme", 2)
	checkSignals(t, decodeFile(t, input, Options{}), "a", "b", 300, 60)
}

func TestAListOfOffsetsIsABatch(t *testing.T) {
	input := render(`{"base_time":«unix»,"all":[{"offset_s":0,"a":«a»},{"offset_s":20,"a":«b»},{"offset_s":40,"a":1}]}`, 300, time.Minute)
	if r := decodeFile(t, input, Options{}); r.count("a") != 900 || r.Rows[4].Time-r.Rows[0].Time != 80 {
		t.Error(r.summary())
	}
}

func TestStampsAboveSessionsOrInRemarksTimeNoRows(t *testing.T) {
	for _, lengths := range [][]int{{20, 45, 31, 60}, {5, 5, 5, 141}} {
		input := ""
		for session, rows := range lengths {
			input += start.Add(time.Duration(session)*time.Hour).Format(time.DateTime) + "\n" + render("«a»,«b»", rows, 0)
		}
		if r := decodeFile(t, input, Options{}); len(r.Rows) != 156 || r.Rows[0].Clock != none {
			t.Error(r.summary())
		}
	}
}
