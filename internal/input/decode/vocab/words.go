// Package vocab knows what the words in a column's name mean.
package vocab

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// Title is a column's name as lower-case words: "elapsedTime (ms)" is
// elapsed, time, ms.
type Title []string

func TitleOf(name string) Title {
	var words Title
	var word []rune
	previous := ' '
	for _, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if len(word) > 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous) && len(word) > 1) {
			words, word = append(words, string(word)), word[:0]
		}
		if previous = r; inWord {
			word = append(word, unicode.ToLower(r))
		}
	}
	return words
}

// Leaf returns the last part of a nested key such as "header.stamp".
func Leaf(name string) string {
	if at := strings.LastIndexByte(name, '.'); at >= 0 && at+1 < len(name) && scan.IsLetter(name[at+1]) {
		return name[at+1:]
	}
	return name
}

// Among reports whether word is in a list that has a space round each entry.
func Among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func (t Title) Is(list string) bool { return Among(strings.Join(t, ""), list) }

func (t Title) Has(list string) bool {
	return slices.ContainsFunc(t, func(word string) bool { return Among(word, list) })
}

func (t Title) EndsIn(list string) bool { return len(t) > 0 && Among(t[len(t)-1], list) }

func (t Title) Only(list string) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(word string) bool { return !Among(word, list) })
}

const (
	DateWords = " date yyyymmdd datum fecha datetime dato 日期 日付 дата "
	TimeWords = DateWords + "time timestamp timestamps stamp tstamp tmstamp ts epoch unix unixtime uptime elapsed millis micros nanos clock tow monotonic " +
		"zeit uhrzeit zeitpunkt zeitstempel temps heure horodatage tiempo hora tempo ora tijd tid czas utc 时间 時間 時刻 время "
	// TimeQualifiers may stand beside a time word in the name of a clock.
	TimeQualifiers = " t x in of the since start boot abs absolute rel relative local gmt device system sys host pc log sample " +
		"gps header field unit value fract fractional s sec secs second seconds ms msec milliseconds us µs μs usec microseconds ns nsec nsecs nanosec nanoseconds usecs msecs min minutes h hr hours d days "
	CounterWords = " index idx i n no nr num number row rownames record rec recno recnum recnbr seq sequence seqno icmpseq sample samples sampleno samplenumber sampleindex " +
		"scan frame packet pkt line step tick ticks iteration iter epoch obs count counter cnt fcnt entryid unnamed0 序号 "
	// PartWords name a part of a date or a time.
	PartWords = " doy yday jday jd julian julianday day dayofyear hh hh24 mm mn mi m ss he uur hourending hourofday frac fraction sub subsec milli millisec micro nano "
	// StepWords and RateWords name the time between rows, and its inverse.
	StepWords = " deltax deltat dt increment xincrement xinc tinc hresolution sampleinterval samplinginterval sampleperiod samplingperiod timestep interval timeinterval " +
		"timeincrement sampletime samplingtime scaninterval loginterval logginginterval "
	RateWords = " samplerate samprate sampfreq samplingrate samplingfrequency samplefrequency scanrate updaterate datarate outputrate lograte loggingrate fs "
	// SenderWords name a column that says whose values a row holds.
	SenderWords = " id device dev devid deviceid devicename sensor sensorid sensorname entity entityid station stationid node nodeid " +
		"model channel chan ch topic host hostname mac addr address serial serialnumber sn eui deveui friendlyname " +
		"metric measurement variable parameter param field series signal symbol ticker iface cpu "
	// NameWords may do so, and do beside a column of valueWords.
	NameWords = " name key tag tagname label type kind item source location site room probe quantity "
	// OwnerWords end the name of a column that does so whenever its values come back.
	OwnerWords   = " name tag tagname source src sender location site room probe sensor device node station logger board host machine "
	CommentWords = " comment comments note notes remark remarks "
	RemarkWords  = " status state quality qualifier flag unit units mode phase comment note remark event "
	ValueWords   = " value val v state reading wert valeur valor "
)

// SecondsIn returns the length of a unit of time, or 0 if word is not one.
func SecondsIn(word string) float64 {
	switch word {
	case "ns", "nsec", "nsecs", "nanos", "nanosec", "nanoseconds":
		return 1e-9
	case "us", "µs", "μs", "usec", "usecs", "micros", "microsec", "microsecond", "microseconds":
		return 1e-6
	case "ms", "msec", "msecs", "millis", "millitm", "millisec", "millisecs", "millisecond", "milliseconds":
		return 1e-3
	case "s", "sec", "secs", "second", "seconds", "sek", "sekunden":
		return 1
	case "min", "mins", "minute", "minutes", "minuten", "minutos", "minuti":
		return 60
	case "h", "hr", "hrs", "hour", "hours", "stunden", "heures", "horas":
		return 3600
	case "d", "day", "days":
		return 86400
	}
	return 0
}

// Bare returns the title without the words that only qualify a part of a date.
func (t Title) Bare() Title {
	if rest := slices.DeleteFunc(slices.Clone(t), func(word string) bool {
		return Among(word, " utc gmt local lst obs date time gps rtc sample start num ")
	}); len(rest) > 0 {
		return rest
	}
	return t
}

// Unit returns the last unit of time that the title names, or 0.
func (t Title) Unit() float64 {
	for i, word := range slices.Backward(t) {
		if seconds := SecondsIn(word); seconds == 1 && i > 0 && Among(t[i-1], " milli micro nano ") {
			return SecondsIn(t[i-1] + "s")
		} else if seconds > 0 {
			return seconds
		}
	}
	return 0
}

// NamesClock reports whether the title says "time" and nothing else.
func (t Title) NamesClock() bool {
	if (len(t) == 2 || len(t) == 3 && t[1] == "in") && t[0] == "t" && t[len(t)-1:].Unit() > 0 {
		return true
	}
	return t.Has(TimeWords) && t.Only(TimeWords+TimeQualifiers)
}

// NamesIdentifier reports whether the title is of a code, not a measurement.
func (t Title) NamesIdentifier() bool {
	return len(t) > 0 && (Among(t[len(t)-1], " id uuid guid mac sn ") || len(t) > 1 && t[0] == "code" || t.Is(" serialnumber serialno siteno stationno table ") ||
		len(t) > 1 && t[len(t)-1] == "number" && Among(t[len(t)-2], " station site serial "))
}

// PlaceWords are keys that name whose rows follow. "Sensor: timeout" need not.
const PlaceWords = " station stationid stationname stationno stationnumber site siteid sitename siteno sitenumber location gauge gage well " +
	"deviceid devicename sensorid sensorname nodeid loggerid serialnumber "

// CutKey appends the letters, in lower case, of the words before a colon or an
// equals sign, and returns what follows it. Without such words it returns the line.
func CutKey(dst, text []byte) (key, value []byte) {
	for i, c := range text {
		switch {
		case c == ':' || c == '=':
			return dst, text[i+1:]
		case scan.IsDigit(c) || c == ',' || c == ';':
			return nil, text
		case c >= 0x80:
			dst = append(dst, c)
		case scan.IsLetter(c):
			dst = append(dst, c|0x20)
		}
	}
	return nil, text
}

func NamesCoordinate(name string) bool {
	t := TitleOf(name)
	return t.Has(" lat latitude lon lng longitude breitengrad längengrad latitud longitud ") || t.Only(" long gps pos position deg breite länge ")
}

// NamesNothing reports whether a name tells only a column's place or type, or is from
// a header that is mostly units.
func NamesNothing(name string, header []string) bool {
	t, units, long := TitleOf(name), 0, false
	for _, cell := range header[:min(len(header), 16)] {
		if number.IsUnit([]byte(strings.Trim(cell, "[]()"))) {
			units, long = units+1, long || len(cell) > 1
		} else if TitleOf(cell).NamesClock() {
			units = -len(header)
		}
	}
	return len(t) == 1 && (t[0] != "col" && strings.TrimRight(t[0], "0123456789") == "col" || t.Is(" value values val data real float double int analog avg mean td ")) ||
		long && units*2 >= min(len(header), 16) && slices.Contains(header, name)
}
