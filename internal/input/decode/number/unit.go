package number

import "bytes"

// IsUnit reports whether b is a unit of measurement, such as "°C" or "m/s^2".
func IsUnit(b []byte) bool {
	var buffer [24]byte
	if len(b) == 0 || len(b) > len(buffer) {
		return false
	}
	word := lower(buffer[:0], b)
	for _, kind := range [...]string{" dc", " ac", " rms"} {
		word = bytes.TrimSuffix(word, []byte(kind))
	}
	if at := bytes.IndexAny(word, "/·"); at > 0 {
		if !IsUnit(b[:at]) && !isCounted(word[:at]) || bytes.ContainsAny(word, " ,;:=") {
			return false
		}
		return at+1 < len(word) && word[at+1]-'0' > 9
	}
	return isBaseUnit(word) || isPrefixedUnit(word) || Pole(string(b)) != "" || sizeOf(string(b)).bits > 0
}

// isCounted knows the things that dashboards count by the second.
func isCounted(word []byte) bool {
	switch string(word) {
	case "req", "ops", "io", "msg", "rd", "wr", "pkt", "pkts":
		return true
	}
	return false
}

func isPrefixedUnit(word []byte) bool {
	for _, prefix := range [...]string{"m", "k", "u", "µ", "μ", "n", "g", "h", "c", "p"} {
		if len(word) > len(prefix) && string(word[:len(prefix)]) == prefix && isMetric(word[len(prefix):]) {
			return true
		}
	}
	return false
}

func isMetric(word []byte) bool {
	switch string(word) {
	case "v", "a", "w", "wh", "ah", "va", "var", "hz", "pa", "bar", "m", "g", "s", "sec", "l", "n", "j", "t", "f", "b", "ib",
		"ohm", "Ω", "sps", "mol", "sv", "bit", "bps", "torr":
		return true
	}
	return false
}

func isBaseUnit(word []byte) bool {
	switch string(word) {
	case "%", "%rh", "% rh", "rh", "‰", "°", "°c", "°f", "°k", "° c", "ºc", "ºf", "℃", "℉", "*c", "*f", "*", "'c", "c", "k",
		"deg", "degc", "degf", "deg c", "deg f", "degree", "degrees", "degrees c", "degrees f", "celsius", "fahrenheit", "kelvin", "rad", "dps", "percent",
		"volt", "volts", "vdc", "vac", "amp", "amps", "ampere", "watt", "watts", "ohms", "db", "dbm", "dba", "dbfs",
		"psi", "atm", "mmhg", "inhg", "in wc", "inwc", "inh2o", "inh₂o", "ppm", "ppb", "ppt", "ntu", "sccm", "slm", "lux", "lx", "lm", "rpm", "bpm", "cpm", "lpm", "gpm", "cfm", "fps",
		"in", "inch", "inches", "ft", "feet", "mi", "meter", "meters", "metres", "mph", "kph", "kmh", "kn", "kt", "kts", "knots",
		"lb", "lbs", "oz", "grams", "gal", "m2", "m3", "m²", "m³", "gauss", "counts", "bytes", "steps",
		"secs", "second", "seconds", "min", "mins", "minutes", "h", "hr", "hours", "days", "€", "$", "£", "eur", "usd":
		return true
	}
	return isMetric(word)
}
