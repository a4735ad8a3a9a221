package decode

import (
	"strings"
	"testing"
	"time"
)

// A reading is a stream that gives the two signals under the first and the last of its channels.
type reading struct {
	input, channels, warning string
}

const readingRows = 300

func everySecond(row string) string { return render(row, readingRows, time.Second) }

func (c reading) check(t *testing.T, step float64) {
	t.Helper()
	t.Parallel()
	names := strings.Split(c.channels, "|")
	for _, r := range []*result{decodeFile(t, c.input, Options{}), decodeChunks(c.input, Options{FromStart: true}, 100)} {
		if r.names() != c.channels || !r.warns(c.warning) || c.warning == "" && r.doubts() {
			t.Fatal(r.summary())
		}
		checkSignals(t, r, names[0], names[len(names)-1], readingRows, step)
	}
	checkRoundTrip(t, c.input, Options{})
}

func TestValuesAndStampsAmongWords(t *testing.T) {
	const guessed = "guessed from the words"
	for name, c := range map[string]reading{
		"a number with no label":    {everySecond("«15:04:05» got 'a=«a»' with RSSI «b»"), "a|RSSI", guessed},
		"a stamp in mid-line":       {everySecond(`10.0.0.7 - [«02/Jan/2006:15:04:05 -0700»] "GET /" "curl" a=«a» b=«b»`), "a|b", ""},
		"a date and a time apart":   {everySecond("«01/02/2006»***«15:04:05»***b'a: «a» b: «b»'"), "a|b", ""},
		"a stamp in a rule":         {everySecond("--- «2006-01-02 15:04:05» ---\na: «a»\nb: «b»"), "a|b", ""},
		"an uptime with its unit":   {everySecond("«s»s\ta: «a»\tb: «b»"), "a|b", ""},
		"a labelled clock":          {everySecond("Time «s» s | a «a» C | b «b» bar"), "a|b", ""},
		"sentences below a stamp":   {everySecond("«2006-01-02 15:04:05»\nthe level is «a»\nthe flow is «b»"), "level|flow", guessed},
		"one verb for two subjects": {everySecond("«15:04:05» Die Wärme innen beträgt «a» Grad Celsius\n«15:04:05» Die Feuchte beträgt «b» Prozent"), "Wärme/beträgt|Feuchte/beträgt", guessed},
		"digits within words":       {everySecond("«15:04:05» esp32x[«a»] GR3D[«b»]"), "esp32x|GR3D", guessed},
		"words after their numbers": {everySecond("«15:04:05» load: «a» us, now, «b» wa"), "load|wa", guessed},
		"labels between bars":       {everySecond("«unix» lock | a «a» | b «b» | ok"), "a|b", ""},
		"arrows below a banner":     {"--- now on port one to two\n" + everySecond("«15:04:05» A0 -> «a» A1 -> «b»"), "A0|A1", ""},
		"an uptime before a label":  {everySecond("«s».5s a: «a», b: «b»"), "a|b", ""},
		"a daemon's uptime":         {everySecond("ptp4l[«s».312]: offset «a» freq «b»"), "offset|freq", ""},
		"a sender's address":        {everySecond("«15:04:05» 24:6F:28:AA:10:3C a=«a»\n«15:04:05» 24:6F:28:AA:10:3D a=«b»"), "24:6F:28:AA:10:3C/a|24:6F:28:AA:10:3D/a", ""},
		"one name twice":            {everySecond("<r><time>«iso»</time><val>«a»</val><val>«b»</val></r>"), "val|val (2)", "by their order"},
		"dashes between the cells":  {everySecond("«15:04:05.000» -> a - «a» | b - «b»"), "a|b", ""},
		"arrows beyond ASCII":       {everySecond("«15:04:05» a → «a» b → «b»"), "a|b", ""},
		"commas after the labels":   {everySecond("«15:04:05» in,«a» out,«b»"), "in|out", guessed},
		"a dash after each colon":   {everySecond("«15:04:05» a:- «a» b:- «b»"), "a|b", ""},
		"a dash apart":              {everySecond("«15:04:05» a: - «a» b: «b»"), "a|b", "unset dashed"},
		"a stamp in a bare rule":    {everySecond("-----«2006-01-02 15:04:05»-----\na: «a»\nb: «b»"), "a|b", ""},
		"Android's log":             {everySecond("«01-02 15:04:05.000»  812  812 I Probe: a=«a» b=«b»"), "a|b", "no year"},
		"a padded sign":             {strings.ReplaceAll(everySecond("«15:04:05» a: «a» kg b: «b» kg"), "-", "-  "), "a|b", ""},
		"rows under any keys":       {`{"log":{` + commas(everySecond(`"-Nx«n»q":{"a":«a»,"b":«b»,"timestamp":«unix»}`)) + "}}", "a|b", ""},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, 1) })
	}
}

func TestAStampWithinItsBlockTimesAllOfIt(t *testing.T) {
	const block, told = "a: «a»\nTime: «15:04:05»\nb: «b»", "set opener"
	for name, c := range map[string]reading{
		"blank lines part them":  {everySecond(block + "\n"), "a|b", ""},
		"a message stands above": {"boot\nready\n" + everySecond(block), "a|b", told},
		"the time is last":       {everySecond("a: «a»\nb: «b»\nTime: «15:04:05»\n"), "a|b", ""},
		"a rule follows it":      {everySecond("Time: «15:04:05»\n---\na: «a»\nb: «b»"), "a|b", ""},
		"a value to a line of XML": {"<?xml?>\n<log>\n" + everySecond("<row>\n<a>«a»</a>\n<time>«iso»</time>\n<b><Value>«b»</Value></b>\n</row>"),
			"a|b", told},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, 1) })
	}
	// One that is joined in mid-block begins with no whole one, and nothing tells which it is.
	if r := decodeFile(t, "b: 1\n"+everySecond("Time: «15:04:05»\na: «a»\nb: «b»"), Options{}); !r.warns(`"Time" is taken to begin`) {
		t.Error(r.summary())
	}
}

func TestAPhraseThatChangesAStateIsOneSeries(t *testing.T) {
	input := strings.Replace(everySecond("«15:04:05» heating/T«a»/H«b»"), "heating", "idle", readingRows/3)
	if r := decodeFile(t, input, Options{}); r.names() != "T|H" || r.count("T") != readingRows {
		t.Error(r.summary())
	}
}

func TestThreeReadingsAreNoTime(t *testing.T) {
	var input strings.Builder
	for i := range 100 {
		input.WriteString(time.Unix(int64(i*i*7919%86400), 0).UTC().Format("v/15:04:05/\n"))
	}
	if r := decodeFile(t, input.String(), Options{}); r.names() != "v|col2|col3" {
		t.Error(r.summary())
	}
}

func TestWhatOnlyLooksLikeAClockOrASenderIsNone(t *testing.T) {
	for name, c := range map[string]reading{
		"a countdown":          {everySecond("«2006-01-02 15:04:05» a=«a» b=«b» left 9:«04:05»"), "a|b", ""},
		"a duration in a word": {everySecond("«2006-01-02 15:04:05» a=«a» b=«b» up=«15h04m05s»"), "a|b", ""},
		"a leaf that is wet":   {"time,leaf,a,b\n" + strings.Replace(everySecond("«2006-01-02 15:04:05»,DRY,«a»,«b»"), "DRY", "WET", 280), "a|b", ""},
		"quotes in labels":     {everySecond(`«15:04:05» Probe "in" temp: «a», Probe "out" temp: «b»`), `Probe "in" temp|Probe "out" temp`, ""},
		"a label like a unit":  {everySecond("«15:04:05» Voltage:«a» pH value: «b»"), "Voltage|pH value", ""},
		"a remark on channels": {"time a b\n" + strings.Replace(everySecond("«15:04:05» «a» «b»"), "10:19:50", "# a b ok\n10:19:50", 1), "a|b", ""},
		"a blank line within":  {everySecond("Time: «15:04:05»\na: «a»\n\nb: «b»"), "a|b", "set opener"},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, 1) })
	}
}

func TestANumberBeforeALabelIsNoPartOfIt(t *testing.T) {
	reading{everySecond("«15:04:05» «a» b=«b»"), "col1|b", ""}.check(t, 1)
}

func TestASendersNumberBeforeALabelStaysInIt(t *testing.T) {
	reading{inBatches(readingRows, "«15:04:05» 1 t=«a»", "«15:04:05» 2 t=«b»"), "1 t|2 t", ""}.check(t, 1)
}

func TestASenderNamesAnUnlabelledNumberOnce(t *testing.T) {
	input := everySecond("«15:04:05» got 'node=roof,T=«a»' with RSSI «b»\n«15:04:05» got 'node=field,T=«a»' with RSSI «b»")
	reading{input, "roof/T|roof/RSSI|field/T|field/RSSI", `["roof/RSSI" "field/RSSI"] are guessed`}.check(t, 1)
}
