package stamp

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestSpellingsEqualPackageTime(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for layout, order := range map[string]Order{
		time.RFC3339Nano: 0, time.RFC1123Z: 0, time.RFC822Z: 0, time.ANSIC: 0, time.RubyDate: 0, time.DateOnly: 0,
		"2006-01-02 15:04:05,000": 0, "2006/1/2 15:04": 0, "2006.01.02 15:04:05": 0, "20060102T150405Z0700": 0, "20060102_150405": 0,
		"2006-01-02_15-04-05": 0, "02/Jan/2006:15:04:05 -0700": 0, "2-Jan-06 3:04pm": 0, "January 2, 2006 at 3:04:05 PM": 0,
		"2006年1月2日 15:04": 0, "2006年1月2日 15時04分05秒": 0, "2006-01": 0, "Jan 2006": 0, "2006-01-02 15:04:05 GMT-07:00": 0, "2006-01-02 15:04:05:000": 0,
		"2.1.2006 15.04.05": DayFirst, "02-01-06, 15:04": DayFirst, "1/2/2006 3:04:05 PM": MonthFirst, "06/01/02 15:04:05": YearFirst,
	} {
		t.Run(layout, func(t *testing.T) {
			for range 500 {
				text := time.UnixMilli(rng.Int64N(3e12)).In(time.FixedZone("", (rng.IntN(23)-11)*3600)).Format(layout)
				want, err := time.Parse(layout, text)
				if err != nil { // package time cannot read all that it writes
					want, _ = time.Parse(time.DateTime+".000", text[:19]+"."+text[20:])
				}
				if layout == "2006-01-02 15:04:05:000" {
					want, _ = time.Parse(time.DateTime, text[:19])
				}
				s, ok := Parse([]byte(text))
				if got, valid := s.Unix(order, nil); !ok || !valid || math.Abs(got-float64(want.UnixMilli())/1e3) > 1e-6 {
					t.Fatalf("%q: %v (%v, %v), want %v", text, got, ok, valid, want.Unix())
				}
			}
		})
	}
}

func TestRarerSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"2025/03/14 10:15:30::020": "10:15:30.02", "2025-03-14 07:15:30 -03": "10:15:30", "2025-03-14 15:15:30.5 +05": "10:15:30.5",
		"2025-03-14t10:15:30z": "10:15:30", "20250314t101530z": "10:15:30", "2025-03-14T10:15.5Z": "10:15:30", "2025-03-14 10:15.25": "10:15:15",
		"2025-W11-5T10:15:30Z": "10:15:30", "2025W115T101530Z": "10:15:30", "2025-W11-5": "00:00:00",
		"2025-073T10:15:30Z": "10:15:30", "2025073T101530Z": "10:15:30", "2025:073:10:15:30": "10:15:30", "2025/073 10:15": "10:15:00",
		"2025-03-14T11:15:30+01:00[Europe/Paris]": "10:15:30", "2025-03-14T10:15:30Z[!Asia/Tokyo][u-ca=japanese]": "10:15:30",
		"2025-03-14 19:45:30 ACST": "10:15:30", "2025/03/14/10:15:30.5": "10:15:30.5",
		"2025-03-14 10:15:30 AM.383": "10:15:30.383", "2025-03-14 10:15:30 p.\u00a0m.": "22:15:30",
	} {
		moment, _ := time.Parse(time.DateTime, "2025-03-14 "+want)
		s, ok := Parse([]byte(text))
		if got, _ := s.Unix(DayFirst, nil); !ok || math.Abs(got-float64(moment.UnixMilli())/1e3) > 1e-6 {
			t.Errorf("%q: %+v, want %s", text, s, want)
		}
	}
	for _, text := range []string{"2025-073", "2025-366T10:15", "2025-000T10:15", "2025-W53-1", "2025-W00", "2025-W11-8", "2025-03-14 10:15:30 -15"} {
		if s, ok := Parse([]byte(text)); ok {
			t.Errorf("%q: %+v, want no stamp", text, s)
		}
	}
}

func TestWeekAndOrdinalDatesEqualPackageTime(t *testing.T) {
	for day := time.Date(2014, 12, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2028; day = day.AddDate(0, 0, 1) {
		year, week := day.ISOWeek()
		for _, text := range []string{fmt.Sprintf("%d-W%02d-%d", year, week, (day.Weekday()+6)%7+1), day.Format("2006-002T15:04")} {
			s, ok := Parse([]byte(text))
			if got, _ := s.Unix(DayFirst, nil); !ok || got != float64(day.Unix()) {
				t.Fatalf("%q: %+v, want %v", text, s, day)
			}
		}
	}
}

func TestZoneSettlesAnAbbreviation(t *testing.T) {
	s, _ := Parse([]byte("2025-07-14 12:00:00 CST"))
	for name, hour := range map[string]int{"Asia/Shanghai": 4, "America/Chicago": 18, "Europe/Paris": 18} {
		zone, err := time.LoadLocation(name)
		if got, _ := s.Unix(DayFirst, zone); err != nil || time.Unix(int64(got), 0).UTC().Hour() != hour {
			t.Errorf("%s: %v (%v), want %d:00 UTC", name, time.Unix(int64(got), 0).UTC(), err, hour)
		}
	}
}

func TestTimesAndDurations(t *testing.T) {
	for text, want := range map[string]float64{
		"0:00:01.5": 1.5, "12:00 AM": 0, "12:30 p.m.": 45000, "100:00:00": 360000, "02:03.5": 123.5,
		"1 day, 0:00:01": 86401, "00:00:48.210,113": 48.210113,
	} {
		if s, ok := Parse([]byte(text)); !ok || s.HasDate || math.Abs(s.Seconds-want) > 1e-9 {
			t.Errorf("%q: %+v, want %v", text, s, want)
		}
	}
}

func TestReadingsAreLeftAlone(t *testing.T) {
	for text, want := range map[string]int{
		"21.5": 0, "20250314": 0, "1.2.3": 0, "10.0.0.1": 0, "2025.03": 0, "1:2": 0, "May 5": 0,
		"Fri Mar 14 11:15:30 2025 -1100 4": 24, "2025-03-14 10:15:30,52.2301": 19, "2025-03-14 18.25": 10, "2025-03-14 1800": 10, "2025-03-14 10:15:30 -12": 19, "2025-03-14 10:15:30 -0512": 19,
		"10:15:30 pm25=3": 8, "10:15:30 Z: 3": 8,
	} {
		if _, n := Scan([]byte(text)); n != want {
			t.Errorf("%q: took %d bytes, want %d", text, n, want)
		}
	}
	s, _ := Parse([]byte("2025-02-29"))
	if _, ok := s.Unix(DayFirst, nil); ok {
		t.Error("2025 has no leap day")
	}
}

func TestZone(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"2025-01-10 12:00:00", "2025-03-30 01:59:00", "2025-03-30 03:00:00", "2025-10-26 03:00:00"} {
		want, _ := time.ParseInLocation(time.DateTime, text, zone)
		s, _ := Parse([]byte(text))
		if got, _ := s.Unix(DayFirst, zone); got != float64(want.Unix()) {
			t.Errorf("%q: %v, want %v", text, got, want.Unix())
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"2025-03-14T10:15:30.25+01:00", "Fri Mar 14 10:15:30 UTC 2025", "1/2/03 4:05 PM", "2025-03-14 1.2", "3 days 1:02",
		"(2025, 3, 14, 10, 15, 30, 4, 73)", "/Date(1750148404000)/", "6.1.2025 0.00", "00:00 - 00:15", "20240630 180001+00:00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s, n := Scan(text)
		if at, _ := s.Unix(MonthFirst, nil); n > len(text) || n > 0 && !s.HasDate && !s.HasTime || math.IsNaN(at) {
			t.Fatalf("%q: %+v from %d bytes", text, s, n)
		}
		Parse(text)
		ParseTime(text)
		Packed(text)
	})
}
