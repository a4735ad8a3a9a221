package decode

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// rowsOf writes a header and 120 rows.
func rowsOf(header string, row func(i int, at time.Time) string) string {
	lines := []string{header}
	for i := range 120 {
		lines = append(lines, row(i, start.Add(time.Duration(i)*time.Minute)))
	}
	return strings.TrimSpace(strings.Join(lines, "\n")) + "\n"
}

func TestRolesThatOnlyTheRowsShow(t *testing.T) {
	const iso = "2006-01-02T15:04:05.000"
	for _, c := range []struct {
		name, input, channels string
		step                  time.Duration // between the first channel's first rows
	}{
		{"the time told twice", rowsOf("date,Test_Time,FRAC_HRS,level", func(i int, at time.Time) string {
			return fmt.Sprint(at.Format(iso), ",", 60*i, ",", 9+float64(i)/60, ",", 60*i)
		}), "level", time.Minute},
		{"a duration that is a reading", rowsOf("date,response time", func(i int, at time.Time) string {
			return fmt.Sprint(at.Format(iso), ",", valueA(i))
		}), "response time", time.Minute},
		{"a row number under the logger's name", rowsOf("Cellar,Time,a", func(i int, at time.Time) string {
			return fmt.Sprint(i+1, ",", at.Format(iso), ",", valueA(i))
		}), "a", time.Minute},
		{"a packet counter", rowsOf("a,PacketCounter", func(i int, _ time.Time) string { return fmt.Sprint(valueA(i), ",", 3583+i) }), "a", 0},
		{"hours from 1 to 24", rowsOf("YYYYMMDD,HH,a", func(i int, _ time.Time) string {
			return fmt.Sprint(20250301+i/24, ",", i%24+1, ",", valueA(i))
		}), "a", time.Hour},
		{"a nameless date and time", rowsOf("", func(i int, _ time.Time) string {
			return fmt.Sprintf("%d %02d00 %v", 20250301+i/24, i%24, valueA(i))
		}), "col3", time.Hour},
		{"a nameless date after a station", rowsOf("", func(i int, _ time.Time) string {
			return fmt.Sprint("01013500 ", start.AddDate(0, 0, i).Format("2006 01 02"), " ", valueA(i))
		}), "col1|col5", day},
		{"months of one digit", rowsOf("month,a", func(i int, _ time.Time) string { return fmt.Sprint(1970+i/12, "/", i%12+1, ",", valueA(i)) }), "a", 31 * day},
		{"a date with no year", rowsOf("Date/Time,a", func(i int, _ time.Time) string {
			return fmt.Sprint(start.Add(time.Duration(i)*time.Hour).Format("01/02  15:04:05"), ",", valueA(i))
		}), "a", time.Hour},
		{"afternoon before the time", rowsOf("when,a", func(i int, _ time.Time) string {
			return strings.NewReplacer("AM", "오전", "PM", "오후").Replace(start.Add(time.Duration(i)*13*time.Hour).Format("2006-01-02 PM 3:04:05,")) + fmt.Sprint(valueA(i))
		}), "a", 13 * time.Hour},
		{"six digits of time", rowsOf("DATE,TIME,a", func(i int, _ time.Time) string {
			return fmt.Sprint(start.Add(time.Duration(59+2*i)*time.Second).Format("060102,150405"), ",", valueA(i))
		}), "a", 2 * time.Second},
		{"numbered days of two machines", rowsOf("TurbID,Day,Tmstamp,a", func(i int, _ time.Time) string {
			return fmt.Sprintf("%d,%d,%02d:00,%v", 1+i/60, 1+i%60/24, i%60%24, valueA(i))
		}), "1/a|2/a", time.Hour},
		{"text called N", rowsOf("time,a,N", func(i int, at time.Time) string {
			return fmt.Sprint(at.Format(iso), ",", valueA(i), ",", []string{"clear", "overcast", "haze"}[i*i*i%11%3])
		}), "a", time.Minute},
		{"quarters", rowsOf("year,quarter,a", func(i int, _ time.Time) string { return fmt.Sprint(1990+i/4, ",", i%4+1, ",", valueA(i)) }), "a", 90 * day},
		{"whole years", rowsOf("year,a", func(i int, _ time.Time) string { return fmt.Sprint(1904+i, ",", valueA(i)) }), "a", 366 * day},
		{"senders in bursts", rowsOf("time,gpu,watts", func(i int, _ time.Time) string {
			return fmt.Sprint(start.Add(time.Duration(i/2*1000+i%2*4)*time.Millisecond).Format(iso), ",", i%2, ",", valueA(i)+float64(i%2*500))
		}), "0/watts|1/watts", time.Second},
		{"a reading that alternates", rowsOf("time,relay,a", func(i int, at time.Time) string {
			return fmt.Sprint(at.Format(iso), ",", i%2, ",", valueA(i)+float64(i%2*500))
		}), "relay|a", time.Minute},
		{"senders one after another", rowsOf("time,mote,a", func(i int, _ time.Time) string {
			return fmt.Sprint(start.Add(time.Duration(i%60)*time.Hour).Format(iso), ",", 1+i/60, ",", valueA(i))
		}), "1/a|2/a", time.Hour},
		{"spells of one series", rowsOf("time,a,signal", func(i int, at time.Time) string {
			return fmt.Sprint(at.Format(iso), ",", valueA(i), ",", []string{"long", "short"}[i/7%2])
		}), "a", time.Minute},
	} {
		r := decodeFile(t, c.input, Options{})
		first, _, _ := strings.Cut(c.channels, "|")
		_, rows := r.series(first)
		if r.names() != c.channels || r.Skipped > 0 || c.step > 0 && rows[1].Time-rows[0].Time != c.step.Seconds() {
			t.Errorf("%s: want %q at %v: %s", c.name, c.channels, c.step, r.summary())
		}
	}
}

func TestOnlyALogOfEdgesIsHeld(t *testing.T) {
	for header, held := range map[string]bool{"Time [s],edge,other": true, "Time [s],sampled,other": false} {
		r := decodeFile(t, rowsOf(header, func(i int, _ time.Time) string {
			if !held {
				return fmt.Sprint(i, ",", (i+1)/2%2, ",", i/2%2)
			}
			return fmt.Sprint(10*i+i*i%7*3/2, ",", (i+1)/2%2, ",", i/2%2)
		}), Options{})
		if len(r.channels) != 2 || r.channels[0].Held != held {
			t.Errorf("%s: %+v", header, r.channels)
		}
	}
}

func TestMissingNumbersAreThoseThatAreBlanked(t *testing.T) {
	markers := []string{"-9999", "ERR", "-99,5", "1e3", "off", "nan"}
	if got := fmt.Sprint(MissingNumbers(markers)); got != "[-9999 -99.5 1000]" {
		t.Errorf("got %s", got)
	}

}

func TestARampCalledTsIsATemperature(t *testing.T) {
	r := decodeFile(t, "t,Ts,a\n[s],[°C],[mg]\n"+render("«s»,«n».37,«a»", 300, 7*time.Second), Options{})
	if r.names() != "Ts|a" {
		t.Error(r.summary())
	}
}

func TestAReadingsOwnIdentifierNamesNoSender(t *testing.T) {
	row := func(name, value string) string {
		return `{"id":"` + name + `«0405»9905-7c1e-52aa-b3f0-ea60bccd8918","time":"«iso»","parameter":"` + name + `","value":` + value + "}"
	}
	checkSignals(t, decodeFile(t, render(row("a", "«a»")+"\n"+row("b", "«b»")+"\n"+row("c", "1"), 300, time.Second), Options{}), "a", "b", 300, 1)
}
