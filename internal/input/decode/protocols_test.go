package decode

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// sentences gives each line of NMEA its dollar sign and checksum.
func sentences(bodies ...string) string {
	var out strings.Builder
	for _, body := range bodies {
		fmt.Fprintf(&out, "$%s\n", summed(body))
	}
	return out.String()
}

func summed(text string) string {
	var sum byte
	for _, c := range []byte(text) {
		sum ^= c
	}
	return fmt.Sprintf("%s*%02X", text, sum)
}

// spelt lists each channel's values, and their times from origin if they have any.
func (r *result) spelt(origin float64) string {
	var parts []string
	for _, c := range r.channels {
		part := c.Name + " ="
		values, rows := r.series(c.Name)
		for i, v := range values {
			if part += fmt.Sprintf(" %.5g", v); rows[i].Clock != none {
				part += fmt.Sprintf("@%.6g", math.Round((rows[i].Time-origin)*1e3)/1e3)
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestProtocolsAsTheirDocumentsAllow(t *testing.T) {
	const fix = "4900.00,N,12300.00,W,1,,,"
	midnight := float64(time.Date(2025, 3, 15, 0, 0, 0, 0, time.UTC).Unix())
	for _, c := range []struct {
		name, input, format, want, warning string
		origin                             float64
		options                            Options
	}{
		{name: "last semicolon", input: "a:1000:1;2000:2;|\na:3000:3;|\n", format: "teleplot", want: "a = 1@1 2@2 3@3"},
		{name: "digit first", input: ">5V:5.1\n>5V:4.9\n>1000:a log line\n", format: "teleplot", want: "5V = 5.1 4.9"},
		{name: "no name is an identifier", input: ">Iq:1\n>Id:2\n>Iq:3\n>Id:4\n>id:7\n", format: "teleplot", want: "Iq = 1 3; Id = 2 4; id = 7"},
		{name: "text", input: ">a:1\n>mode:3|t,np\n>a:2\n", format: "teleplot", want: "a = 1 2"},
		{name: "minus as a sign", input: "a:1|g\na:-2|g\na:-3|g\n", format: "statsd", want: "a = 1 -2 -3", warning: "--input-format statsd"},
		{name: "minus as a change", input: "a:1|g\na:-2|g\na:-3|g\n", format: "statsd", want: "a = 1 -1 -4", options: Options{Format: "statsd"}},
		{name: "plus proves changes", input: "a:9|g\na:-2|g\na:+3|g\n", format: "statsd", want: "a = 9 7 10"},
		{name: "zero first", input: "a:0|g\na:-2|g\nb:0|g\na:0|g\na:-3|g\nb:0|g\n", format: "statsd", want: "a = -2 -3; b = 0 0"},
		{name: "DogStatsD", input: "a:-2|g|#x,y\na:-3|g|#y,x\n", format: "statsd", want: "x,y/a = -2 -3", options: Options{Format: "statsd"}},
		{name: "sets and events", input: strings.Repeat("a:1|g\nusers:77|s\n_e{1,1}:x|y\n", 3), format: "statsd", want: "a = 1 1 1"},
		{name: "packed", input: "a:20.5:21.5|d\na:1:2:3|c|@0.5\n", format: "statsd", want: "a = 20.5 21.5 2 4 6"},
		{name: "colon and tag order", input: "r:n,s=a,b=2 x=1\nr:n,b=2,s=a x=2\nr:n,b=a,s=2 y=3\n", format: "influx", want: "r:n/a/2/x = 1 2; r:n/a/2/y = 3"},
		{name: "1990", input: "r x=1 641520000000000000\nr x=2 641520001000000000\n", format: "influx", want: "r/x = 1@0 2@1", origin: 641520000},
		{name: "1960", input: "r x=1 -315619200000000000\nr x=2 -315619199000000000\n", format: "influx", want: "r/x = 1@0 2@1", origin: -315619200},
		{name: "1990 in ms", input: "r x=1 641520000000\nr x=2 641520001000\n", format: "influx", want: "r/x = 1@0 2@1", origin: 641520000, warning: "--time-unit"},
		{name: "Graphite's tags", input: "1w.t;a=x;b=y 1 1700000000\n1w.t;b=y;a=x 2 1700000001\n", format: "graphite", want: "1w.t;a=x;b=y = 1@0 2@1", origin: 17e8},
		{name: "labels", input: "t{p=\"a } b\"} 1 1700000000000\nt{p=\"a } b\"} 2 1700000001000 # {id=\"7\"} 3\n", format: "prometheus", want: `t{p="a } b"} = 1@0 2@1`, origin: 17e8},
		{name: "scrapes", input: strings.Repeat("# TYPE up gauge\nup 1\n_n:rate NaN\nboot_time 1700000000\n", 2), format: "prometheus", want: "up = 1 1; boot_time = 1.7e+09 1.7e+09"},
		{name: "bare values", input: "1.5 7 b:2\n2.5 8 b:3\n0.5 7 b:4\n", format: "labelled", want: "col1 = 1.5 2.5 0.5; col2 = 7 8 7; b = 2 3 4"},
		{name: "numbered labels", input: strings.Repeat("1 t:5\n2 t:6\n", 3), format: "labelled", want: "1 t = 5 5 5; 2 t = 6 6 6"},
		{name: "a number in a label", input: strings.Repeat("12 V rail: 11.9\n", 3), format: "labelled", want: "12 V rail = 11.9 11.9 11.9"},
		{name: "sign last", input: "a:1.5-,b:2\na:2.5,b:3-\na:1- b:4\n", format: "labelled", want: "a = -1.5 2.5 -1; b = 2 -3 4"},
		{
			name: "void", format: "nmea", want: "GPVTG.speed_kn = 10",
			input: sentences("GPVTG,0.0,T,,M,0.0,N,0.0,K,N", "GPGSA,A,1,,,,,,,,,,,,,99.99,99.99,99.99", "GNGNS,,0000.0,N,00000.0,E,NN,00,,0,", "GPVTG,,T,,M,,N,18.52,K,A"),
		},
		{name: "feet and fathoms", input: sentences("SDDBT,10,f,,M,,F", "SDDBT,,f,,M,10,F", "SDDBT,10,f,3,M,2,F"), format: "nmea", want: "SDDBT.depth_m = 3.048 18.288 3"},
		{
			name: "tag blocks", format: "nmea", want: "YXMTW.water_temperature = 1@0 3@0.5; aft/YXMTW.water_temperature = 2@0", origin: 17e8,
			input: "UdPbC\x00\\" + summed("s:bow,c:1700000000") + `\` + sentences("YXMTW,1,C") + `\` + summed("s:aft") + `\` + sentences("YXMTW,2,C") +
				`\` + summed("s:bow") + `\\` + summed("c:1700000000500") + `\` + sentences("YXMTW,3,C") + `\c:1700000009*00\` + sentences("YXMTW,4,C"),
		},
		{
			name: "a straggler at midnight", format: "nmea", want: "GPGGA.altitude = 1@-1 2@0 4@1; INGGA.altitude = 3@-1", origin: midnight,
			input: sentences("GPZDA,235959,14,03,2025,,", "GPGGA,235959,,,,,1,,,1", "GPGGA,000000,,,,,1,,,2", "INGGA,235959,,,,,1,,,3", "GPGGA,000001,,,,,1,,,4"),
		},
		{
			name: "the first date after midnight", format: "nmea", want: "GPGGA.latitude = 49@-1 49@0 49@1; GPGGA.longitude = -123@-1 -123@0 -123@1", origin: midnight,
			input: sentences("GPGGA,235959,"+fix, "GPGGA,000000,"+fix, "GPZDA,000000,15,03,2025,,", "GPGGA,000001,"+fix),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := decodeFile(t, c.input, c.options)
			if got := r.spelt(c.origin); got != c.want || r.Format != c.format || !r.warns(c.warning) || c.warning == "" && len(r.Warnings) > 0 {
				t.Errorf("got  %s\nwant %s\n%s", got, c.want, r.summary())
			}
		})
	}
}

func TestARisingMetricIsNoClock(t *testing.T) {
	if r := decodeFile(t, render("oven.t «n» «unix»\noven.rh «b» «unix»", 40, 10*time.Second), Options{}); r.count("oven.t") != 40 {
		t.Error(r.summary())
	}
}

func TestLongTagsKeepSeriesApart(t *testing.T) {
	long := strings.Repeat("é", 150)
	r := decodeFile(t, render("m,l="+long+",n=1 a=«a»,b=«b» «unix»\nm,l="+long+",n=2 a=«a»,b=«b» «unix»", 20, time.Second), Options{})
	if len(r.channels) != 4 || len(r.Rows) != 20 || !strings.HasSuffix(r.names(), "/b") {
		t.Error(r.summary())
	}
}

func TestAReceiverWithoutAFixIsWaitedFor(t *testing.T) {
	v := newDevice(Options{})
	for range 400 {
		v.send(sentences("GPGGA,,,,,,0,00,99.99,,,,,,", "GPVTG,,,,,,,,,N"), 0.5)
	}
	if len(v.channels) > 0 || len(v.Skips) == 0 || !strings.Contains(v.Skips[0].Reason, "fix") {
		t.Fatal(v.summary())
	}
	for i := range 20 {
		v.send(sentences(fmt.Sprintf("GPGGA,1015%02d,,,,,1,,,%d", i, i)), 1)
	}
	if values, rows := v.series("GPGGA.altitude"); len(values) != 20 || rows[19].Time-rows[0].Time != 19 {
		t.Error(v.summary())
	}
}

// Each line carries the number of its row, so a row that mixes two is out of step.
func TestRowsKeepStepThroughAnUpsetInMidRow(t *testing.T) {
	for name, upset := range map[string]func(v *device){
		"pause":     func(v *device) { v.now += 5 },
		"quiet":     func(v *device) { v.now, v.err = v.now+5, v.d.Settle(&v.Batch) },
		"resume":    func(v *device) { v.err = v.d.Settle(&v.Batch); v.d = restored(t, v.d, Options{}) },
		"break":     func(v *device) { v.d.Break() },
		"lost line": func(v *device) { v.send("b:50\n", 0.01) },
	} {
		v := newDevice(Options{})
		for i := range 200 {
			if v.send(fmt.Sprintf("a:%d\n", i), 0.01); i == 50 && name == "lost line" || i%70 == 69 && name != "lost line" {
				upset(v)
			}
			v.send(fmt.Sprintf("b:%d\n", i), 0.01)
		}
		v.finish(v.d)
		for i, row := range v.Rows {
			if values := v.Values[v.Start(i):row.End]; values[0] != values[len(values)-1] {
				t.Fatalf("%s: row %d holds %v", name, i, values)
			}
		}
		if v.count("a") != 200 || len(v.Rows) > 202 {
			t.Errorf("%s: %s", name, v.summary())
		}
	}
}

func TestRowsFindTheirStepWhenJoinedInMidRow(t *testing.T) {
	v := newDevice(Options{})
	v.send("b:0\n", 0.5)
	for i := 1; i < 20; i++ {
		v.now++
		v.send(fmt.Sprintf("a:%d\nb:%d\n", i, i), 0.01)
	}
	if v.finish(v.d); len(v.Rows) != 20 {
		t.Error(v.summary())
	}
}

func TestBatchesUnderOneStampStayApart(t *testing.T) {
	batch := strings.Repeat("a «a» «unix»\n", 3) + strings.Repeat("b «b» «unix»\n", 3)
	if r := decodeFile(t, render(batch, 10, time.Second), Options{}); len(r.Rows) != 60 {
		t.Error(r.summary())
	}
}

func TestSentencesKeepTheirSidesAndUnknownOnesAreTold(t *testing.T) {
	r := decodeAll(strings.Repeat(sentences("IIVWT,039,L,4.5,N,,,,", "GPGSA,A,2,,,,,,,,,,,,,2.5,2.4,0.0"), 9), Options{})
	if angles, _ := r.series("IIVWT.wind_angle"); r.names() != "IIVWT.wind_angle|IIVWT.wind_speed_kn|GPGSA.pdop" || angles[0] != -39 || len(r.Warnings) > 0 {
		t.Error(r.summary())
	}
	if r := decodeAll(strings.Repeat(sentences("PXYZ,101530,4.5"), 9), Options{}); r.names() != "PXYZ.1|PXYZ.2" || !r.warns("does not know") {
		t.Error(r.summary())
	}
}

func TestAnOldVTGIsVoidWithItsFix(t *testing.T) {
	r := decodeAll(`$GPGGA,101530,4807.038,N,01131.000,E,1,08,0.9,545.4,M,,,,
$GPVTG,54.7,T,,M,5.5,N,10.2,K
$GPGGA,101531,,,,,0,00,,,M,,,,
$GPVTG,0.0,T,,M,0.0,N,0.0,K
$GPGGA,101532,4807.038,N,01131.000,E,1,08,0.9,545.4,M,,,,
$GPVTG,54.7,T,,M,5.6,N,10.2,K
`, Options{})
	if speeds, _ := r.series("GPVTG.speed_kn"); !slices.Equal(speeds, []float64{5.5, 5.6}) {
		t.Error(speeds, r.summary())
	}
}
