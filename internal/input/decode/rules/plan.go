package rules

import (
	"math"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

type Role uint8

const (
	ValueRole   Role = iota
	DormantRole      // empty so far; a channel once it holds numbers
	ClockRole
	SenderRole
	IgnoredRole
)

// Plan says what each column or key is for.
type Plan struct {
	Names  []string
	Roles  []Role
	Styles []number.Style
	Clock  Clock
	Traces []Trace            // if each has a clock; the first's is Clock
	Units  map[int]ColumnUnit // by column, for the few that need one
	// Senders are the columns that say whose values a row holds. A channel's
	// name begins with them, unless they spell Usual, the only sender that the
	// sample showed.
	Senders []int
	Usual   string
	// Long marks rows of name and value: the sender is the whole name.
	Long bool
	Held bool // the stream logs changes alone
	// Renamed gives the names of the keys whose channels have others.
	Renamed map[string]string
}

// ColumnUnit is what a column shows of its units that no one cell does.
type ColumnUnit struct {
	Beside bool   // the unit is in the next column
	Pole   string // "N" or "E" for a coordinate, whose opposite is negative
	Scaled bool   // K, G, T, m, u, n and p are multipliers, as k and M always are
	Hex    bool
}

// AppendSender appends the name of a row's sender.
func (p *Plan) AppendSender(dst []byte, cells [][]byte) []byte {
	start := len(dst)
	for _, i := range p.Senders {
		if len(cells[i]) == 0 {
			continue
		}
		if len(dst) > start {
			dst = append(dst, '/')
		}
		dst = append(dst, syntax.Unguard(cells[i])...)
	}
	return dst
}

// Prefix appends what the names of a row's channels begin with.
func (p *Plan) Prefix(dst []byte, cells [][]byte) []byte {
	if dst = p.AppendSender(dst, cells); string(dst) == p.Usual {
		return dst[:0]
	}
	return dst
}

// ChannelName appends the name of a column to its row's prefix.
func (p *Plan) ChannelName(prefix, name []byte, isValue bool) []byte {
	if renamed, ok := p.Renamed[string(name)]; ok {
		name = []byte(renamed)
	}
	if len(prefix) == 0 {
		return append(prefix, name...)
	}
	if p.Long && isValue {
		return prefix
	}
	return append(append(prefix, '/'), name...)
}

// Apply completes a number, given the cell after it.
func (u ColumnUnit) Apply(cell number.Cell, next []byte) number.Cell {
	if u.Beside && number.IsUnit(next) {
		cell.Unit = next
	}
	if factor, ok := number.Convert(string(cell.Unit), u.Pole); u.Pole != "" && ok {
		if cell.Unit = nil; cell.Value > 0 { // "-33.0 S" says it twice
			cell.Value *= factor
		}
	} else if factor := Multiplier(string(cell.Unit)); u.Scaled && factor > 0 && cell.Value*cell.Value < 1e30 {
		cell.Value, cell.Unit = cell.Value*factor, nil
	}
	return cell
}

// Reread gives a cell that is hexadecimal, or has a small multiplier, its value, and leaves any other as it was read.
func (u ColumnUnit) Reread(cell number.Cell, text []byte) number.Cell {
	if u.Scaled && len(text) > 1 {
		if power := strings.IndexByte("munp", text[len(text)-1]); power >= 0 {
			if value, ok := number.Parse(text[:len(text)-1]); ok {
				return number.Cell{Value: value / math.Pow10(3*power+3), Kind: number.Plain}
			}
		}
	} else if u.Hex {
		if value, err := strconv.ParseUint(string(text), 16, 53); err == nil {
			return number.Cell{Value: float64(value), Kind: number.Plain}
		}
	}
	return cell
}

// Multiplier returns what a suffix such as K stands for, or 0.
func Multiplier(suffix string) float64 {
	if power := strings.Index("BKMGT", suffix); power >= 0 && len(suffix) == 1 {
		return math.Pow10(3 * power)
	}
	return 0
}
