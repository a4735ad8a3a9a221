package decode

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestUnitsOfAColumn(t *testing.T) {
	for _, c := range []struct{ head, row, cells, channel, want string }{
		{"a,b", "%s,1", "900 KBytes|1.5 MBytes|512 Bytes", "a", "[900 1536 0.5]"},
		{"a,b", "%s,1", "1 MiB|512 KiB|2 GiB|1 TiB", "a", "[1 0.5 2048 1.048576e+06]"},
		{"a,b", "%s,1", "900Ki|2Mi|1Gi", "a", "[900 2048 1.048576e+06]"},
		{"a,b", "%s,1", "900 kB|1.5 MB|2 GB", "a", "[900 1500 2e+06]"},
		{"a,b", "%s,1", "900 KB|1.5 MB|512 B", "a", "[900 1536 0.5]"},
		{"a,b", "%s,1", "900 Kbits/sec|1.5 Mbits/sec|2 Gbits/sec", "a", "[900 1500 2e+06]"},
		{"a,b", "%s,1", "900 KiB/s|2 MiB/s|1 KiB/s", "a", "[900 2048 1]"},
		{"a,b", "%s,1", "900 Kbps|2 Mbps|1 kbps", "a", "[900 2000 1]"},
		{"a,b", "%s,1", "900K|1.5M|2G", "a", "[900000 1.5e+06 2e+09]"},
		{"a,b", "%s,1", "290K|291K|292K", "a", "[290 291 292]"},
		{"a,b,c", "1,%s", "900,mV|1.5,V|800,mV", "b", "[900 1500 800]"},
		{"", "got %s tries 7", "900 KBytes|1.5 MBytes|800 KBytes", "got", "[900 1536 800]"},
		{"", "heap: %s", "900 KBytes|1.5 MBytes|800 KBytes", "heap", "[900 1536 800]"},

		{"lat,b", "%s,1", "33.5S|33.25S|-33 S", "lat", "[-33.5 -33.25 -33]"},
		{"b,GPS Longitude", "1,%s", "0.5 W|0.25 E|1 W", "GPS Longitude", "[-0.5 0.25 -1]"},
		{"y,b", "%s,1", "0.5S|0.25N|1S", "y", "[-0.5 0.25 -1]"},
		{"y,b", "%s,1", "33°S|34°S|35° S", "y", "[-33 -34 -35]"},
		{"lat,ns,b", "%s,1", "33,S|34,S|35,S", "lat", "[-33 -34 -35]"},
		{"", "33.0S,%s", "70.5W|71W|72W", "col2", "[-70.5 -71 -72]"},
		{"", "40.7128 N %s", "74.5 W|74 W|73 W", "col3", "[-74.5 -74 -73]"},
		{"", "lon: %s", "70 W|71 W|72 W", "lon", "[-70 -71 -72]"},
		{"", `{"y":"%s"}`, "1S|2N|3S", "y", "[-1 2 -3]"},
		{"sensor,value", "power,5W\nlon,%s", "70W|71W|72W", "lon", "[-70 -71 -72]"},

		{"conductance,power", "0.5S,%s", "70W|71W|1kW", "power", "[70 71 1000]"},
		{"conductance,power", "%s,70W", "0.5S|1S|500mS", "conductance", "[0.5 1 0.5]"},
		{"latency,b", "%s,1", "1S|2S|3S", "latency", "[1 2 3]"},
		{"long heater,b", "%s,1", "1W|2W|3W", "long heater", "[1 2 3]"},
		{"", "12.5N,%s", "70W|71W|72W", "col2", "[70 71 72]"},
		{"wind,from,b", "%s,1", "3,N|4,S|5,N", "wind", "[3 4 5]"},
	} {
		input := c.head + "\n"
		for cell := range strings.SplitSeq(c.cells, "|") {
			input += fmt.Sprintf(c.row, cell) + "\n"
		}
		r := decodeFile(t, input, Options{})
		if values, _ := r.series(c.channel); fmt.Sprint(values) != c.want || len(r.Warnings) > 0 {
			t.Errorf("%q: %q is %v, want %s: %s", input, c.channel, values, c.want, r.summary())
		}
	}
}

func TestUnitsThatChangeLate(t *testing.T) {
	r := decodeAll("lat,size\n"+strings.Repeat("1N,512 KiB\n", 300)+"2S,2 MiB\n", Options{})
	if last := r.Values[len(r.Values)-2:]; r.names() != "lat|size" || last[0] != -2 || last[1] != 2048 {
		t.Error(last, r.summary())
	}
}

// Parted at the space, a row in MiB looks like a header, and one in KiB like a row below it.
func TestUnitsThatComeAndGoAreNotTablesTakingTurns(t *testing.T) {
	text := "time,size,level\n"
	for i := range 400 {
		size := fmt.Sprint(500+i, " KiB")
		if i%12 == 11 {
			size = fmt.Sprintf("1.%03d MiB", i)
		}
		text += fmt.Sprintf("%d,%s,%.4f\n", i, size, float64(i%7)/3-1)
	}
	if r := decodeAll(text, Options{}); r.names() != "size|level" || len(r.Values) != 800 {
		t.Error(r.summary())
	}
}

func TestAnMIsAThousandthWhereBareNumbersTakeOver(t *testing.T) {
	for cells, want := range map[string]float64{"1.105 945m 966m 1.097": 0.945, "2.5m 700u 1.2m 3m": 0.0007, "12.5 14m 13m 12m": 14} {
		var input strings.Builder
		for i := range 100 {
			fmt.Fprintf(&input, "%d,%s\n", i, strings.Fields(cells)[i%4])
		}
		r := decodeFile(t, "time (s),a\n"+input.String(), Options{})
		if values, _ := r.series("a"); len(values) != 100 || math.Abs(values[1]-want) > 1e-12 {
			t.Errorf("%s: %v, %s", cells, values[:min(len(values), 4)], r.summary())
		}
	}
}
