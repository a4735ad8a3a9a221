// Package layout is how a stream of text is to be read, as one plain value that
// can be printed, edited and stored. Detection makes one, and readers obey it.
package layout

// Table is the Syntax of delimited rows. The others name their values.
const Table = "table"

// Layout says how lines become samples. A field's doc tag explains it in the
// printed form, unless Why has a reason for it.
type Layout struct {
	Syntax   string   `toml:"syntax"`
	Encoding string   `toml:"encoding"`
	Missing  []string `toml:"missing" doc:"these mean no reading"`
	Decimal  Mark     `toml:"decimal" doc:"settles numbers such as 1,234"`

	Separator string   `toml:"separator"`
	Prefixed  bool     `toml:"prefixed" doc:"a log's stamp or tag stands before the cells"`
	Signs     bool     `toml:"detached_signs" doc:"spaces part a sign from its digits"`
	Grouped   bool     `toml:"bare_thousands" doc:"a comma before three digits is no separator, in a row with too many cells"`
	Flow      bool     `toml:"flow" doc:"each cell is the next sample of the one column"`
	Least     int      `toml:"least_cells" doc:"a row with fewer is torn"`
	Edges     []int    `toml:"edges" doc:"the cells of a short row are placed by these, the bytes at which the columns end"`
	Header    []string `toml:"header" doc:"the rows come below this line"`
	Skip      int      `toml:"skip" doc:"lines before the rows, below the header if there is one; blank lines and rules do not count"`
	Heading   []string `toml:"heading" doc:"lines that may come again with the header"`
	Notes     []string `toml:"notes" doc:"patterns of lines that are no rows; the groups step, rate, start and block are used"`

	Naming Naming `toml:"naming" doc:"how a row's keys name its channels"`
	Usual  string `toml:"usual_key" doc:"this key is left out of names"`
	Held   bool   `toml:"held" doc:"only changes are logged, so each value holds until the next"`
	Sort   bool   `toml:"sort" doc:"a file's rows are put in order of time"`

	Clock   Clock    `toml:"clock"`
	Habits  Habits   `toml:"lines"`
	Columns []Column `toml:"column"`

	// Why gives the reason for a guess by its key, and Doubts what may be wrong.
	Why    map[string]string `toml:"-"`
	Doubts []string          `toml:"-"`
}

// Column is a column of a table, or a key of records.
type Column struct {
	Name   string `toml:"name"`
	From   string `toml:"from"`
	Prefix Prefix `toml:"prefix" doc:"taken from what stands before the values"`
	Role   Role   `toml:"role"`
	Later  bool   `toml:"until_numbers" doc:"it becomes a channel with its first number"`

	Holds  Part   `toml:"holds"`
	Unit   string `toml:"unit"`
	Format string `toml:"format" doc:"as for strptime"`

	Decimal    Mark   `toml:"decimal"`
	UnitBeside bool   `toml:"unit_beside" doc:"its unit is in the next column"`
	Pole       string `toml:"pole" doc:"a coordinate; the opposite letter makes it negative"`
	Scaled     bool   `toml:"scaled" doc:"K, G, T, m, u, n and p are multipliers"`
	Hex        bool   `toml:"hex" doc:"its digits are hexadecimal"`

	Why string `toml:"-"` // the reason for its role
}

// Clock is what the columns of time do not say one by one.
type Clock struct {
	Kind      Kind    `toml:"kind"`
	DateOrder string  `toml:"date_order"`
	Guessed   bool    `toml:"order_guessed" doc:"it is checked when the date first changes"`
	Zone      string  `toml:"zone" doc:"of times that name none"`
	Offset    float64 `toml:"offset" doc:"seconds added to every time"`
	Zoned     bool    `toml:"zoned" doc:"the offset is the zone that the header names"`
	Minutes   bool    `toml:"minutes" doc:"12:30 is minutes and seconds"`
	Decimals  int     `toml:"decimals" doc:"the seconds have so many, and lack the zeros after their point"`
	Sparse    bool    `toml:"sparse" doc:"a row without the first part of its time has that of the last"`
	SinceLast bool    `toml:"since_last" doc:"each time counts from the row before"`
	Traces    bool    `toml:"traces" doc:"each column of time, or run of them, is the clock of the channels beside it"`
	Step      float64 `toml:"step" doc:"seconds between rows"`
	Stated    bool    `toml:"stated" doc:"the heading gives the step and the start, unless step is set here"`
}

// Habits is how a stream uses a syntax that names its values.
type Habits struct {
	Document     bool     `toml:"document" doc:"the stream is one JSON value"`
	Shared       []string `toml:"shared" doc:"labels that take the name of their line's first"`
	Headings     []string `toml:"headings" doc:"lines that begin a section"`
	Labels       []string `toml:"section_labels" doc:"labels that take the name of their section"`
	Dated        bool     `toml:"dated" doc:"a stamp has a line to itself"`
	Opener       string   `toml:"opener" doc:"this name begins a block of lines, whose time comes later"`
	DecimalComma bool     `toml:"decimal_comma" doc:"21,5 is one number"`
	Dashed       bool     `toml:"dashed" doc:"a dash and a space after a label are no minus"`
	Bare         bool     `toml:"bare" doc:"a number and a space before the first label are a value"`
	Patterns     []string `toml:"patterns" doc:"lines with braces in place of their values; {_} is passed over"`
	Captures     []string `toml:"captures" doc:"each match of a named group is a value; the group called value is named by the one called name"`
	Separator    string   `toml:"separator"`
	Tables       []Turn   `toml:"table"`
}

// Turn is one of several tables whose rows take turns.
type Turn struct {
	Name   string   `toml:"name" doc:"begins the names of its channels"`
	Header []string `toml:"header"`
	Tagged bool     `toml:"tagged" doc:"each row begins as the header does; otherwise rows belong to the last header"`
	Keyed  bool     `toml:"keyed" doc:"a row's first cell names its sender"`
}

// Explain notes the reason for a key's value.
func (l *Layout) Explain(key, why string) {
	if l.Why == nil {
		l.Why = map[string]string{}
	}
	l.Why[key] = why
}

// Count returns how many columns have a role.
func (l *Layout) Count(role Role) (n int) {
	for _, c := range l.Columns {
		if c.Role == role {
			n++
		}
	}
	return n
}

// ClockParts returns how many columns make up a time.
func (l *Layout) ClockParts() (n int) {
	for _, c := range l.Columns {
		if c.Role == Time {
			n++
		} else if c.Role == Channel && n > 0 && l.Clock.Traces {
			break
		}
	}
	return n
}

// Reading is a layout in use, as a checkpoint holds it.
type Reading struct {
	Layout Layout
	Given  bool // by the user
	// Channels gives each column's channel, or -1, and Block begins their names.
	Channels []int32
	Block    string
	// Clock is as the rows so far have left it.
	Clock Clock
	// Rows counts the steps of a clock that has no column.
	Rows     int64
	LastDate [3]int32 // as written, while the order is guessed
	LastCell []byte   // of each part of a sparse clock, joined by NUL
}
