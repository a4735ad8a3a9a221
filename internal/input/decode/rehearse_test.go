package decode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// wander writes a template 600 times, with {x} and {y} as two unrelated slow signals about 0.
func wander(template string, step time.Duration) string {
	random, x, y := rand.New(rand.NewPCG(1, 2)), 0.0, 0.0
	var out strings.Builder
	for row := range strings.SplitSeq(render(template+"§", 600, step), "§\n") {
		x, y = 0.95*x+random.NormFloat64(), 0.95*y+random.NormFloat64()
		if row != "" {
			out.WriteString(strings.NewReplacer("{x}", fmt.Sprintf("%.2f", x), "{y}", fmt.Sprintf("%.2f", y)).Replace(row) + "\n")
		}
	}
	return out.String()
}

func TestWhatALayoutLeavesUnexplainedIsTold(t *testing.T) {
	rows := func(template string) string { return wander(template, time.Second) }
	folded := strings.Fields(rows("{x}"))
	for i := range folded {
		folded[i] += map[bool]string{true: "\n", false: ","}[i%6 == 5]
	}
	var thousands strings.Builder
	for i := range 300 {
		fmt.Fprintf(&thousands, "a: 1,%03d.5\n", i*i*7%1000)
	}
	halves := func(first, second string) string { return render(first, 100, 0) + render(second, 100, 0) }
	for name, c := range map[string]struct{ input, warning string }{
		"a clean table":                    {"time,a,b,state\n" + rows("«iso»,{x},{y},ok"), ""},
		"clean labels":                     {rows("[«15:04:05»] [«n»] Temp: {x} C, flow = {y}"), ""},
		"a hash":                           {rows(`{"t":"«iso»","_id":"«unixms»abcdef","a":{x}}`), ""},
		"phases of one series":             {"time,a,stage\n" + strings.Replace(rows("«iso»,{x},cool"), "cool", "heat", 300), ""},
		"numbers beside the labels":        {rows("a={x} b={y} [«a»x«b»]"), "are not read"},
		"an unknown unit":                  {"time,a,b\n" + rows("«s»,{x},«a»qq"), `"b" (text such as`},
		"a counter":                        {"time,a,laps\n" + rows("«iso»,{x},«n»"), `"laps" rises steadily`},
		"a sawtooth":                       {"time,a,q\n" + rows("«iso»,{x},«5»"), "starts again"},
		"sensors at one level":             {"time,a\n" + rows("«iso»,{x}\n«iso»,{y}"), "every 2 rows"},
		"blocks over the same time":        {"time,a\n" + rows("«iso»,{x}") + rows("«iso»,{y}"), "same times"},
		"blocks with a word":               {"a,b,where\n" + halves("«a»,«b»,north", "«b»,«a»,south"), `"where" (text such as "north") seems to part`},
		"samples along the row":            {strings.Join(folded, ""), "carries on"},
		"a hemisphere apart":               {"side,q,a\n" + strings.Repeat(render("N,1,«a»", 9, 0)+render("S,1,«a»", 9, 0), 9), "not applied"},
		"a unit that changes":              {halves("T: «a» °C", "T: «a» °F"), "unrelated unit"},
		"a suffix on some numbers":         {"a,b\n" + halves("«a»,1", "«a»m,1"), "have a suffix"},
		"names in a list":                  {"Sig1 force\nSig2 strain\nDATA\n" + rows("{x},{y}"), "named nothing"},
		"a name for the date and the time": {"time a b c\n" + rows("«2006-01-02 15:04:05» {x} {y}"), "shifted"},
		"names below the ports":            {"Time,Ch1,Ch2\n,inlet,outlet\n" + rows("«s»,{x},{y}"), `such as "inlet"`},
		"numbered runs":                    {"t,well,a\n" + rows("«s»,1,{x}") + rows("«s»,2,{y}"), `whenever "well" changes`},
		"blocks between blank lines":       {rows("{x}") + "\n\n" + rows("{y}"), "2 blocks"},
		"a remark among the rows":          {rows("{x}") + "# door\n" + rows("{y}") + rows("{x}"), ""},
		"thousands after a label":          {thousands.String(), "last digits"},
		"a rate below the rows":            {"a,b\n" + rows("{x},{y}") + "# 100 Hz\n", "100 Hz"},
		"two rates":                        {"Output rate: 100 Hz\nSample rate: 1 kHz\na,b\n" + rows("{x},{y}"), "several rates"},
		"a heading of two lines":           {"t inflow outflow\nsec left right\n" + rows("«s» {x} {y}"), "--names"},
		"a header that others follow":      {"Channel,Mass,Name\n1 18 Water\nTime(s) Water Air\n" + rows("«s»,{x},{y}"), "--names"},
		"words after a list":               {rows("cpu: {x} us, {y} sy"), "guessed from the words"},
		"a pattern that names some":        {rows("<{x}/T{y}>"), "guessed from the words"},
		"a key that no name declares":      {"time,lot,a\n" + rows("«iso»,7a1,{x}\n«iso»,7b2,{y}"), `"lot" is taken to name`},
		"a part that no name declares":     {"time,zz,a\n" + strings.ReplaceAll(wander("«15:04:05»,«.000»,{x}", 50*time.Millisecond), ",.", ","), `"zz" is taken for a part`},
		"notes beside a table":             {"t,a,,Notes\n" + strings.Replace(rows("«s»,{x},,,"), ",,,", ",,mass,250", 2), "hardly any numbers"},
		"a year at either end":             {"time,a\n" + rows("«06/01/02 15:04:05»,{x}"), "--date-order"},
		"a legend for the ports":           {"CH1 Label: ECG\nCH2 Label: Resp\nTime,CH1,CH2\n" + rows("«s»,{x},{y}"), "only numbers"},
		"settings for the ports":           {"CH1 Scale: 1 V\nCH2 Scale: 2 mV\nTime (s),CH1,CH2\n" + rows("«s»,{x},{y}"), ""},
		"names beside a list":              {rows(`{"t":«unix»,"names":["left","right"],"v":[{x},{y}]}`), `such as "left"`},
		"a marker that is not known":       {"a,b\n" + halves("«a»,1", "«a»,2\n8888,2\n«b»,2"), "--missing=8888"},
		"a timer under another name":       {"time,a,Laufzeit\n" + rows("«iso»,{x},«n»«a»"), `"Laufzeit"`},
		"one series under two keys":        {"time,device,a\n" + strings.NewReplacer("Z,0", "Z,manual", "Z,", "Z,auto").Replace(regexp.MustCompile(`(Z,\d)\d`).ReplaceAllString(rows("«iso»,«05»,{x}"), "$1")), "carry on"},
		"two series under two keys":        {"time,source,a\n" + rows("«unix».0,p,{x}\n«unix».5,q,{y}"), ""},
		"points or thousands":              {"a;b\n" + strings.Repeat("1.250;980\n2.125;1.004\n", 20), "parts thousands"},
		"notes under a name":               {"Name,Doe,t,a\n" + strings.Replace(rows(",,«s»,{x}"), ",,", "Age,31,", 3), `under ["Doe"]`},
		"a time within a label":            {rows("D «002/15/04/05» CONC : AVG a= {x}"), "not read as a clock"},
		"rows behind a sign":               {"Rate\tCel\n1\t20\n" + rows("#GD\t{x}\t{y}"), "taken for comments"},
		"a month to a column":              {"year,Jan,Feb,Mar,Apr,May,Jun,Jul\n" + rows("1«n»,{x},{y},1,2,3,4,5"), "named as months"},
		"a last row with no time":          {"time,a\n" + rows("«iso»,{x}") + ",0.5\n", "have no time"},
		"a time in words":                  {"Time,a,b,c\n" + rows("«15» hrs «4» mins «5» secs,{x},{y},{x}"), "not read as a clock"},
		"a flag on one reading":            {"time,a,a source,b\n" + regexp.MustCompile(`([0-4]\dZ.*),F`).ReplaceAllString(rows("«iso»,{x},F,{y}"), "$1,A"), ""},
		"a short last row of samples":      {strings.Join(folded[:596], "") + "\n", "carries on"},
		"traces end to end":                {"t (s),a\n" + rows("«s»,{x}") + "# the next\n" + rows("«s»,{y}"), "same times"},
		"a reboot":                         {"t (s),a\n" + rows("«s»,{x}") + render("«s»,0.«n»5", 9, time.Second), ""},
		"milliseconds apart":               {"time,ms,a\n" + strings.ReplaceAll(rows("«iso»,{y},{x}"), ".", ""), "a unit of time"},
		"a sentence over numbers":          {"Ready\nNow reading\n" + rows("{x} {y}"), "only be a sentence"},
		"states, newest first":             {"time (s),a,charging\n" + strings.Replace(rows("-«n»,{x},bulk"), "bulk", "float", 300), ""},
		"a flag that would multiply":       {"time,a\n" + strings.Replace(rows("«iso»,{x}M"), "M\n", "\n", 595), "in thousands or millions"},
		"multipliers":                      {"a\n" + halves("9«a»", "1.0«n»k"), ""},
		"names in a list of their own":     {`{"which":["left","right"],"data":[` + commas(rows("[«unix»,{x},{y}]")) + "]}", `such as "left"`},
		"a packed day and time":            {"time (s),a\n" + wander("«0021504»,{x}", 5*time.Minute), "run together"},
		"a count of days":                  {"time,a,PassedDate\n" + wander("«iso»,{x},1«2»", 3*time.Minute), "part of a date"},
		"a day among other words":          {"time,a,Day rel\n" + wander("«iso»,{x},1«2»", 3*time.Minute), "part of a date"},
		"a day, an hour and a minute":      {"time,a\n" + wander("«002:15:04»,{x}", 7*time.Minute), "begin with a day"},
		"a header above a list":            {"/*\nSN=12\n*/\nDate;Tg;Ta\n;°C;°C\n" + rows("Date=«2006/01/02 15:04:05»;{x};{y}"), "named nothing"},
		"a column with no name":            {"Rig one\ntime,a,b,c,\n" + rows("«iso»,{x},{y},1,{x}"), "named nothing"},
		"spells beside senders":            {"time,model,device,a\n" + strings.Replace(rows("«iso»,two,p,{x}\n«iso»,two,q,{y}"), "two", "one", 600), "long runs"},
		"a code that ends in a letter":     {"node,time,a,DIO\n" + strings.Replace(rows("Q,«iso»,{x},00"), ",00\n", ",0B\n", 9), "if they are codes"},
		"a countdown in a label":           {rows("a={x} eta «4»m:«5»"), "follow one another"},
		"the upper half of each name":      {",,Temp,Wind\nDate,Time,Out,Speed\n" + rows("«2006-01-02,15:04:05»,{x},{y}"), `such as "Temp"`},
		"units for names":                  {"Flow Depth Head\nTime CFS feet feet\n" + rows("«15:04:05» {x} {y} {y}"), "named nothing"},
		"ports below a list":               {"ECG\nmV\nBreath\nVolts\ntime (s),CH1,CH2\n" + rows("«s»,{x},{y}"), `such as "ECG"`},
		"fields that a document names":     {`{"channel":{"field1":"Pool","field2":"Roof"},"feeds":[` + commas(rows(`{"time":"«iso»","field1":{x},"field2":{y}}`)) + "]}", `such as "Pool"`},
		"a word for the sign":              {regexp.MustCompile(`-(\S+) right`).ReplaceAllString(rows("tilt: {x} right"), "$1 left"), "not applied"},
		"a word for the unit":              {regexp.MustCompile(`: 9(\d\d)-\S+ grams`).ReplaceAllString(rows("weight: 9«05»{x} grams"), ": 0.9$1 kilos"), "not applied"},
		"a unit under its own key":         {strings.Replace(rows(`{"t":«unix»,"a":{x},"unit":"F"}`), `"F"`, `"C"`, 300), "not applied"},
		"a unit in a comment":              {"# Units: C\na,b\n" + rows("{x},{y}") + "# Units: F\n" + rows("{x},{y}") + rows("{x},{y}"), `changes from "C" to "F"`},
		"another row of units":             {"time,a,b\n,W,%\n" + rows("«iso»,{x},{y}") + ",kW,%\n2026-01-01T00:00:00Z,1,2\n", "other units"},
		"a list by place":                  {rows(`{"t":«unix»,"p":[{"where":"x","v":{x}},{"where":"y","v":{y}}]}` + "\n" + `{"t":«unix».5,"p":[{"where":"y","v":{y}},{"where":"x","v":{x}}]}`), "known by their places"},
		"an uneven count":                  {"a,b\n" + rows("{x},1«0405»"), `"b" rises steadily`},
		"a label that lends its words":     {rows("cpu some short={x} long={y}\nio full short={y} long={x}"), "guessed from the words"},
		"a rota":                           {"Jour,date,a\n" + wander("«Monday,2006-01-02»,{x}", 24*time.Hour), ""},
		"a flag that voids":                {"time,a,status\n" + regexp.MustCompile(`(0Z),.*`).ReplaceAllString(rows("«iso»,{x},ok"), "$1,40,error"), `where "status" is "error"`},
		"a flag that does not":             {"time,a,status\n" + regexp.MustCompile(`(0Z,.*)ok`).ReplaceAllString(rows("«iso»,{x},ok"), "${1}late"), ""},
		"negatives with no sign":           {"a\n" + strings.NewReplacer("-", "64", ".", "").Replace(rows("{x}")), "high values are negative"},
		"a list that shrinks":              {rows("t: {x}, {y}, 3") + rows("t: {y}, 3"), "3 values and then 2"},
		"a word before a label":            {strings.ReplaceAll(rows("temp={x}"), "temp=3", "ALARM temp=3"), "may only be"},
		"names before a list":              {rows("Temp,Hum: {x},{y}"), "guessed from the words"},
		"a zone in the heading":            {"Time zone: Europe/Oslo\ntime,a\n" + rows("«2006-01-02 15:04:05»,{x}"), "--zone"},
		"a zone in the stamps too":         {"Time zone: Europe/Oslo\ntime,a\n" + rows("«iso»,{x}"), ""},
		"dates in comments":                {"# 2025-03-14\ntime,a\n" + rows("«15:04:05»,{x}") + "# 2025-03-17\n11:00:00,1\n", "a comment changes"},
		"GPS seconds":                      {"gps_time,a\n" + rows("«unix»,{x}"), "1980"},
		"a round negative marker":          {"a,b\n" + rows("«a»,-1000") + "-100,-1000\n-100,-1000\n", "--missing=-100"},
		"events among numbered rows":       {"sample a b\n" + rows("«n» {x} {y}") + "EFIX 2154968 402\n", "begin with a word"},
		"an element called Value":          {rows("<pt>\n<time>«iso»</time>\n<hr>\n<Value>{x}</Value>\n</hr>\n<cad>{y}</cad>\n</pt>"), "says nothing"},
		"the lower half of each name":      {"Time\tSample\tProgram\tApprox.\n\tTemperature\tTemperature\tGas Flow\n" + rows("«iso»\t{x}\t{y}\t{x}"), "line 2 has others"},
		"two far markers":                  {"a,b\n" + rows("«a»,1«a»") + "-250,-500\n-250,-500\n", "--missing=-250,-500"},
		"a full register among fractions":  {"a,b\n" + rows("«a»5,1«a»") + "20.5,255\n20.5,255\n", "--missing=255"},
		"stamps that begin late":           {"time,a\n" + strings.Repeat(",1.5\n", 12) + rows("«iso»,{x}"), "have no time"},
		"degrees and minutes":              {"time,Lat,a\n" + rows("«2006-01-02 15:04:05»,47 36.«0405»,{x}"), `in "Lat"`},
		"a greeting as wide as the rows":   {"Start\tVersion\t3\tConfig\t14\n" + rows("DATA\toxygen\t{x}\ttemp\t{y}"), "a word that the others lack"},
		"hours across the row":             {render("«2006-01-02»"+strings.Repeat(",«a»", 24), 100, 24*time.Hour), "times of day"},
		"a full register among counts":     {"a,b\n" + rows("«5»,«a»") + "255,20.5\n255,20.5\n", "--missing=255"},
		"a position in one cell":           {"time,a,GPS\n" + rows("«iso»,{x},47.3«0405» 8.5«0405»"), `in "GPS"`},
		"a second monitor's clock":         {"when,a,,stamped,b\n" + rows("«2006-01-02 15:04:05»,{x},,«2006-01-02 15:04:05».5,{y}"), "several columns"},
		"a letter for a clock":             {"a,D\n" + rows("{x},«n».5"), "one letter"},
		"Unix seconds called ms":           {"Timestamp [ms],a\n" + rows("«unix»,{x}"), "look like Unix seconds"},
		"another time of day":              {"time,a,clock\n" + rows("«iso»,{x},09:07:«05»"), `"clock" has`},
		"a local time too":                 {"time,a,local\n" + rows("«iso»,{x},12:«04:05»"), ""},
		"only constants are read":          {rows("PUT a interval=10 «unix».0:{x}"), "are not read"},
		"a rate that is thinned":           {"Sample rate: 1000 Hz\nDecimation: 10\na,b\n" + rows("{x},{y}"), "says both"},
		"a lost prefix":                    {"Time (?s),a\n" + rows("«s»,{x}"), "more of the unit"},
		"an uptime like a date":            {"timestamp,a\n" + wander("«unix»,{x}", 4000*time.Second), "may be an uptime"},
		"rain after the hour":              {"Year,Month,Day,Hour,mm,a\n" + strings.ReplaceAll(wander("«2006,01,02,15»,{y},{x}", time.Hour), ",-", ","), "could be a reading"},
		"a last row of maxima":             {"No.,time,a\n" + rows("«n»,«iso»,{x}") + "Max,2025-03-14T10:17:11Z,9.1\n", "sum up"},
		"units below the names":            {"Temp,Press,Flow\nTime,C,bar,l/min\n" + rows("«iso»,{x},{y},{x}"), "named nothing"},
		"a marker that is near":            {"a\n" + strings.Repeat(render("«a»", 30, 0)+"-2\n", 20), "--missing=-2"},
		"seconds after a point":            {"time,a\n" + rows("«2006-01-02 15:04.05»,{x}"), "could be seconds"},
		"one day of another calendar":      {"time,Day,a\n" + rows("«iso»,60748,{x}"), "part of a date"},
		"names in a list of objects":       {`{"parameters":[{"name":"n"},{"name":"v"}],"data":[` + commas(rows(`["«iso»",{x},{y}]`)) + "]}", "only places"},
		"a unit that would multiply":       {rows("speed=«a»M"), "in thousands or millions"},
		"stamps with no year":              {rows("«Jan _2 15:04:05» rig a={x}"), "no year"},
		"one probe's id":                   {rows(`a/1 {"t":«unix»,"probe":{"id":"x1","v":{x}},"meter":{"w":{y}}}` + "\n" + `a/2 {"t":«unix»,"probe":{"id":"x2","v":{y}},"meter":{"w":{x}}}`), "its own object's"},
		"a zone beside the hour":           {"Date,Hour (PST),a\n" + wander("«2006-01-02,1504»,{x}", time.Hour), "--zone"},
		"a date above times of day":        {"Rig 03/14/2025\ntime,a\n" + rows("«15:04:05»,{x}"), "only times of day"},
		"a version above times of day":     {"Rig 1.2.10\ntime,a\n" + rows("«15:04:05»,{x}"), ""},
		"days taken for months":            {"time,a\n" + strings.NewReplacer("-03-14", "-05-03", "-03-15", "-06-03").Replace(wander("«iso»,{x}", 2*time.Minute)), "days for months"},
		"a month's pause":                  {"time,a\n" + strings.ReplaceAll(wander("«iso»,{x}", 2*time.Minute), "-03-15", "-04-15"), ""},
		"one label on two kinds of line":   {rows("core: {x} (crit = 100)\n(crit = 85)\ndisk: {y}"), `"crit" is read as one series`},
		"a scale above counts":             {"Scale factor: 0.01\ntime,a\n" + strings.ReplaceAll(rows("«iso»,{x}"), ".", ""), "true units"},
		"a scale of one":                   {"Scale factor: 1.0\ntime,a\n" + strings.ReplaceAll(rows("«iso»,{x}"), ".", ""), ""},
		"the end of a wide table":          {"No.,time," + strings.Repeat("a,", 60) + "b\n" + rows("«n»,«iso»,"+strings.Repeat("{x},", 60)+"{y}") + "Max,2025-03-14T10:17:11Z" + strings.Repeat(",9.1", 61) + "\n", "sum up"},
		"rows below each stamp":            {rows("«2006-01-02 15:04:05»\n{x}\n{y}"), "several rows below it"},
		"a date on a line of its own":      {rows("«2006-01-02»\n«15:04:05»\na: {x}"), "only times of day"},
		"seconds with no name":             {"a,b,c\n" + rows("«s».25,{x},{y},{x}"), "one name short"},
		"a stamp below its reading":        {rows(`{"a":{x}}` + "\nSent at «2006-01-02 15:04:05»"), "a round early"},
		"a stamp below its labels":         {rows("a: {x}\nb: {y}\n«2006-01-02 15:04:05»"), "a round early"},
		"a full scale":                     {"Full scale: 2000 dps, 16 bits per sample\ntime,a\n" + strings.ReplaceAll(rows("«iso»,{x}"), ".", ""), ""},
		"a calibration above times of day": {"Calibrated 2023-05-02\ntime,a\n" + rows("«15:04:05»,{x}"), ""},
		"monthly sessions":                 {"time,a\n" + rows("2025-03-05T«15:04:05»,{x}") + rows("2025-04-05T«15:04:05»,{x}"), ""},
		"a sign on a status":               {strings.NewReplacer("GS,  -", "GS,-  ", "GS,  ", "GS,+  ").Replace(rows("[«iso»] balance ST,GS,  {x} g\n[«iso»] meter pH 7{y} ATC")), "is not applied"},
		"one label for two senders":        {rows("node 3 wet: {x} (RSSI {y} dBm)\nnode 7 wet: {y} (RSSI {y} dBm)"), `"RSSI" is read as one series`},
		"a word set apart from its label":  {rows("Peak level: {x}\nRMS    level: {y}"), "guessed from the words"},
		"sentences with a key":             {rows("«iso» Item pump went from {x} up to {y}\n«iso» Item fan went from {y} up to {x}"), "guessed from the words"},
		"a row of divisors":                {"Divisor\t1\t10\ntime\tb\ta\n" + strings.ReplaceAll(rows("«iso»\t1\t{x}"), ".", ""), "true units"},
		"a word, and then readings":        {"time,a\n2025-03-14T10:14:59Z,OPEN\n" + rows("«iso»,{x}"), "begins with words"},
		"an answer for a header":           {"2025-03-14 10:14:59 *IDN? -> ACME,DP8,1.6\n" + rows("«2006-01-02 15:04:05» VOLT? -> {x}\n«2006-01-02 15:04:05» CURR? -> {y}"), "could be a message"},
		"an uptime in parts":               {wander("Up «15»h «4»m «5»s - Temp {x}C", 30*time.Second), "a unit of time"},
		"a label after its group":          {rows("n=0 bed: set=1 temp={x} load={y} tip: set=2 temp={y}"), `["load"] are named as part of "bed"`},
		"a checksum on a reading":          {"time,a,b*crc\n" + rows("«iso»,{x},{y}*7DA5"), "are not read"},
		"shifted names":                    {"kind,tag,time,a\n" + rows("gps,«iso»,{x},{y}"), "shifted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r := decodeFile(t, c.input, Options{}); r.err != nil || !r.warns(c.warning) || c.warning == "" && r.doubts() {
				t.Error(r.summary())
			}
		})
	}
}

func TestTheFlagThatADoubtNamesSettlesIt(t *testing.T) {
	for input, o := range map[string]Options{
		"Taken at 30 Hz\na,b\n":           {Rated: true},
		"Sig1 force\nSig2 strain\nDATA\n": {Names: []string{"force", "strain"}},
	} {
		input += wander("{x},{y}", 0)
		if before, after := decodeFile(t, input, Options{}), decodeFile(t, input, o); !before.doubts() || after.doubts() {
			t.Errorf("before, %s; after, %s", before.summary(), after.summary())
		}
	}
}

func TestReadingsThatShareAStampAreNoMinutes(t *testing.T) {
	input := regexp.MustCompile(`,([25])-?(\d\.)`).ReplaceAllString(wander("«iso»,NO2,2{x}\n«iso»,O3,5{y}", time.Hour), ",$1$2")
	if r := decodeFile(t, input, Options{}); r.names() != "NO2|O3" || r.count("O3") != 600 {
		t.Error(r.summary())
	}
}

func TestAUnitOfTimeThatNothingGivesIsAlwaysTold(t *testing.T) {
	rows := wander("«s»,{x}", time.Millisecond)
	for head, told := range map[string]bool{"time,a\n": true, "time_jiffies,a\n": true, "time (s),a\n": false, "time,a\ns,V\n": false, "Sample rate: 1 kHz\ntime,a\n": false} {
		if r := decodeFile(t, head+rows, Options{}); r.warns("--time-unit") != told {
			t.Errorf("%q: %s", head, r.summary())
		}
		if r := decodeFile(t, head+rows, Options{TimeUnit: "s"}); r.warns("--time-unit") {
			t.Errorf("%q, with the unit given: %s", head, r.summary())
		}
	}
}

func TestWhatAPipeShowsLateIsToldOnce(t *testing.T) {
	rows := wander("«s»,{x},{y}", time.Second)
	late := regexp.MustCompile(`(?m)^(\d*0),[^,]*`).ReplaceAllString(rows, "$1,-777")
	for _, prefix := range []string{"", "10:15:30 -> "} { // the workers' rows, and the slow way's
		input := "n,a,b\n" + strings.Repeat(rows, 20) + strings.Repeat(late, 60)
		input = regexp.MustCompile(`(?m)^\w+,`).ReplaceAllString(input, prefix)
		whole := decodeAll(input, Options{FromStart: true})
		if n := strings.Count(strings.Join(whole.Warnings, "\n"), "--missing=-777"); n != 1 {
			t.Errorf("told %d times: %s", n, whole.summary())
		}
		if cut := decodeChunks(input, Options{FromStart: true}, 4099); !slices.Equal(cut.Warnings, whole.Warnings) {
			t.Errorf("in chunks: %s", cut.summary())
		}
	}
}

func TestWhatADeviceOrAGrowingFileShowsLateIsTold(t *testing.T) {
	rows := wander("{x},{y}", 0)
	late := regexp.MustCompile(`(?m)^\S*0,`).ReplaceAllString(rows, "-777,")
	for name, o := range map[string]Options{"device": {}, "file": {FromStart: true, Survey: survey(t, "a,b\n"+rows, Options{})}} {
		v := newDevice(o)
		if o.FromStart {
			v.err = v.d.Feed(&v.Batch, []byte("a,b\n"+rows), math.NaN())
		} else {
			v.send("a,b\n"+rows, 0.1)
		}
		told := func() bool { return strings.Contains(strings.Join(v.d.Stats().Warnings, ""), "--missing=-777") }
		before := told()
		if v.send(strings.Repeat(late, 3), 0.1); before || !told() {
			t.Errorf("%s: %q", name, v.d.Stats().Warnings)
		}
	}
}
