package protocol

import (
	"bytes"
	"math"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
)

type readingKind uint8

const (
	plain    readingKind = iota
	bearing              // degrees, wrapping at 360
	position             // degrees and minutes run together, then N, S, E or W
	sided                // then a letter, of which W and L make it negative
	metres               // or, if that is empty, the feet before it or the fathoms after
	knots                // or the speed after it, in the unit that its letter gives
	bars                 // or the inches of mercury before it
)

type reading struct {
	field int
	name  string
	kind  readingKind
}

// sentence says where a type of sentence keeps what. Fields count from 1.
type sentence struct {
	// status is V, and mode is made of the letters in noFix, when the readings are void.
	time, status, mode int
	noFix              string
	readings           []reading
}

var fixReadings = []reading{{2, "latitude", position}, {4, "longitude", position}, {7, "satellites", plain}, {8, "hdop", plain}, {9, "altitude", plain}}

var sentences = map[string]sentence{
	"GGA": {time: 1, mode: 6, noFix: "0", readings: fixReadings},
	"GNS": {time: 1, mode: 6, noFix: "N", readings: fixReadings},
	"RMC": {1, 2, 12, "N", []reading{{3, "latitude", position}, {5, "longitude", position}, {7, "speed_kn", plain}, {8, "course", bearing}}},
	"GLL": {5, 6, 7, "N", []reading{{1, "latitude", position}, {3, "longitude", position}}},
	"ZDA": {time: 1},
	"GSV": {},
	"TXT": {},
	"GSA": {mode: 2, noFix: "1", readings: []reading{{15, "pdop", plain}, {17, "vdop", plain}}},
	"GST": {time: 1, readings: []reading{{6, "north_error", plain}, {7, "east_error", plain}, {8, "height_error", plain}}},
	"GBS": {time: 1, readings: []reading{{2, "north_error", plain}, {3, "east_error", plain}, {4, "height_error", plain}}},
	"GRS": {time: 1},
	"VTG": {mode: 9, noFix: "N", readings: []reading{{1, "course", bearing}, {5, "speed_kn", knots}}},
	"HDT": {readings: []reading{{1, "heading", bearing}}},
	"THS": {status: 2, readings: []reading{{1, "heading", bearing}}},
	"HDM": {readings: []reading{{1, "magnetic_heading", bearing}}},
	"HDG": {readings: []reading{{1, "magnetic_heading", bearing}}},
	"ROT": {status: 2, readings: []reading{{1, "rate_of_turn", plain}}},
	"RSA": {status: 2, readings: []reading{{1, "rudder", plain}}},
	"VHW": {readings: []reading{{1, "heading", bearing}, {5, "water_speed_kn", knots}}},
	"VBW": {status: 3, readings: []reading{{1, "water_speed_kn", plain}, {2, "sideways_speed_kn", plain}}},
	"VLW": {readings: []reading{{1, "log_nm", plain}, {3, "trip_nm", plain}, {5, "ground_log_nm", plain}, {7, "ground_trip_nm", plain}}},
	"DBT": {readings: []reading{{3, "depth_m", metres}}},
	"DBS": {readings: []reading{{3, "depth_m", metres}}},
	"DBK": {readings: []reading{{3, "depth_m", metres}}},
	"DPT": {readings: []reading{{1, "depth_m", plain}}},
	"MTW": {readings: []reading{{1, "water_temperature", plain}}},
	"MTA": {readings: []reading{{1, "air_temperature", plain}}},
	"MWV": {status: 5, readings: []reading{{1, "wind_angle", bearing}, {3, "wind_speed", plain}}},
	"MWD": {readings: []reading{{1, "wind_direction", bearing}, {5, "wind_speed_kn", knots}}},
	"VWR": {readings: []reading{{1, "wind_angle", sided}, {3, "wind_speed_kn", knots}}},
	"VWT": {readings: []reading{{1, "wind_angle", sided}, {3, "wind_speed_kn", knots}}},
	"XTE": {status: 1, mode: 6, noFix: "N", readings: []reading{{3, "cross_track", sided}}},
	"MDA": {readings: []reading{
		{3, "pressure_bar", bars}, {5, "air_temperature", plain}, {7, "water_temperature", plain},
		{9, "humidity", plain}, {11, "dew_point", plain}, {13, "wind_direction", bearing}, {17, "wind_speed_kn", knots},
	}},
	"PSXN,20": {},
	"PSXN,23": {readings: []reading{{2, "roll", plain}, {3, "pitch", plain}, {4, "heading", bearing}, {5, "heave", plain}}},
	"PASHR":   {time: 1, readings: []reading{{2, "heading", bearing}, {4, "roll", plain}, {5, "pitch", plain}, {6, "heave", plain}}},
}

// cells is a sentence's address and fields.
type cells [][]byte

// at returns field i, or nothing if the sentence has no such field.
func (c cells) at(i int) []byte {
	if i > 0 && i < len(c) {
		return c[i]
	}
	return nil
}

func (s *sentence) void(c cells) bool {
	mode := c.at(s.mode)
	return string(c.at(s.status)) == "V" || len(mode) > 0 && len(bytes.Trim(mode, s.noFix)) == 0
}

// standIn returns the field that has an empty reading in another unit, and the
// factor that converts it.
func (r reading) standIn(c cells) (text []byte, factor float64) {
	const foot, nauticalMile = 0.3048, 1852.0
	before, after := c.at(r.field-2), c.at(r.field+2)
	switch {
	case r.kind == metres && len(before) > 0:
		return before, foot
	case r.kind == metres:
		return after, 6 * foot
	case r.kind == knots && string(c.at(r.field+3)) == "M":
		return after, 3600 / nauticalMile
	case r.kind == knots && string(c.at(r.field+3)) == "K":
		return after, 1000 / nauticalMile
	case r.kind == bars:
		return before, 0.03386389
	}
	return nil, 0
}

const (
	day = 86400
	// straggle is how many seconds one talker's sentences may lag behind another's.
	straggle = 600
)

// Fix is the last time that an NMEA sentence gave, which stands for those without one.
type Fix struct {
	Known   bool
	Seconds float64
	Void    bool // the last position was
	// Day and FirstDay are Unix times of midnight, or 0 before any date. Until
	// then, Midnights counts those that have passed.
	Day, FirstDay, Midnights int64
}

// noteTime follows the time and the date. A tag block's stands above the sentence's.
func (p *Parser) noteTime(tag []byte, kind string, clock []byte, c cells) {
	f := &p.State.Fix
	if v, _ := number.Parse(tag); stamp.EpochUnit(v) > 0 {
		unix := v / math.Round(1/stamp.EpochUnit(v))
		f.setTime(math.Mod(unix, day))
		f.setDay(int64(unix) / day * day)
		return
	}
	if s, ok := stamp.ParseTime(clock); ok {
		f.setTime(s.Seconds)
	}
	var date []byte
	if d := c.at(9); kind == "RMC" && len(d) == 6 {
		date = p.join(d[:2], []byte("/"), d[2:4], []byte("/"), d[4:])
	} else if kind == "ZDA" {
		date = p.join(c.at(2), []byte("/"), c.at(3), []byte("/"), c.at(4))
	}
	if s, ok := stamp.Parse(date); ok && s.HasDate {
		if midnight, ok := s.Unix(stamp.DayFirst, nil); ok {
			f.setDay(int64(midnight))
		}
	}
}

func (f *Fix) setTime(seconds float64) {
	var days int64
	if step := seconds - f.Seconds; f.Known && step < -day/2 {
		days = 1
	} else if f.Known && step > day-straggle {
		days = -1
	}
	if f.Known, f.Seconds = true, seconds; f.Day != 0 {
		f.Day += days * day
	} else {
		f.Midnights += days
	}
}

func (f *Fix) setDay(midnight int64) {
	if f.Day = midnight; f.FirstDay == 0 {
		f.FirstDay = midnight - f.Midnights*day
	}
}
