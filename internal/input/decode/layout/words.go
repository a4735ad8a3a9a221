package layout

// Role is what a column is for.
type Role string

// The roles. A key names the sender or the series of its row.
const (
	Channel Role = "channel"
	Time    Role = "time"
	Key     Role = "key"
	Ignore  Role = "ignore"
)

// Mark is the decimal mark.
type Mark string

// The marks. With Either, both 1.234 and 1,234 are fractions.
const (
	Point  Mark = "."
	Comma  Mark = ","
	Either Mark = "either"
)

// Naming is how a row's keys name its channels.
type Naming string

// The namings. Left out, it is ByKey for a lone channel.
const (
	ByKey    Naming = "key"
	ByColumn Naming = "key/column"
)

// Prefix is a part of what a log puts before a line's values.
type Prefix string

// The prefixes.
const (
	Stamp Prefix = "stamp"
	Tag   Prefix = "tag"
)

// Kind is what a clock's times count from.
type Kind string

// The kinds.
const (
	Calendar  Kind = "calendar"
	TimeOfDay Kind = "time of day"
	Elapsed   Kind = "elapsed"
)

// Part is what a column adds to a row's time.
type Part string

// Parts lists them, in the order of their codes in the readers.
func Parts() []Part {
	return []Part{"stamp", "packed date", "time of day", "count", "spreadsheet days", "decimal year",
		"year", "month", "month name", "day", "hhmm", "quarter", "am or pm", "zone", "duration"}
}

// Count is a number of the column's unit.
const Count Part = "count"

// Units lists the units of time, and Seconds gives their lengths.
func Units() []string { return []string{"ps", "ns", "us", "ms", "s", "min", "h", "d"} }

// Seconds is in the order of Units.
func Seconds() []float64 { return []float64{1e-12, 1e-9, 1e-6, 1e-3, 1, 60, 3600, 86400} }

// Separators lists what may part cells. A space stands for any run of spaces and tabs.
func Separators() []string { return []string{",", "\t", ";", "|", " "} }
