package detect

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// findUnits looks at all the units that each column of numbers comes with.
func (p *planner) findUnits(out *rules.Plan) {
	found := map[int]rules.ColumnUnit{}
	for i, c := range p.columns {
		if out.Roles[i] != rules.ValueRole {
			continue
		}
		units, beside := c.suffixes(), false
		if len(units) == 0 && p.table && i+1 < len(p.columns) && !p.columns[i+1].extra {
			units, beside = p.columns[i+1].units(), true
		}
		if p.table && c.dressed > 0 && c.hasSIPrefixes() {
			found[i] = rules.ColumnUnit{Scaled: true}
			continue
		} else if len(units) == 0 {
			continue
		}
		all := func(test func(string) bool) bool {
			return !slices.ContainsFunc(units, func(unit string) bool { return !test(unit) })
		}
		related := all(func(unit string) bool { _, ok := number.Convert(unit, units[0]); return ok })
		u := rules.ColumnUnit{Beside: beside, Scaled: len(units) > 1 && all(func(unit string) bool { return rules.Multiplier(unit) > 0 })}
		compass := related && all(func(unit string) bool { return number.Pole(unit) != "" })
		if compass && (len(units) > 1 || len(units[0]) > 1 || units[0] == "E" || vocab.NamesCoordinate(c.name) || p.isUnnamedPosition(i)) {
			u.Pole = number.Pole(units[0])
		}
		// Letters in a column of their own may be a vane's direction, or a grade.
		if beside && u.Pole != "" && !vocab.NamesCoordinate(c.name) && !p.isUnnamedPosition(i) {
			continue
		}
		if u.Pole != "" || u.Scaled && !beside || beside && related && len(units) > 1 {
			if found[i] = u; beside {
				out.Roles[i+1] = rules.IgnoredRole
			}
		}
	}
	if len(found) > 0 {
		out.Units = found
	}
}

// hasSIPrefixes reports whether m is a thousandth, as in 1.105 and then 945m, and not a metre: all numbers but
// 0 are from 1 to 1000, and those with an m reach to where another letter, or none, takes over.
func (c *column) hasSIPrefixes() bool {
	low, high, count := map[string]float64{}, map[string]float64{}, map[string]int{}
	for _, cell := range c.cells {
		digits := bytes.TrimRight(cell, "munpk")
		value, ok := number.Parse(digits)
		if value = math.Abs(value); len(cell) > 0 && (!ok || len(cell)-len(digits) > 1 || value != 0 && (value < 1 || value >= 1000)) {
			return false
		} else if letter := string(cell[len(digits):]); ok && value != 0 {
			low[letter], high[letter] = min(cmp.Or(low[letter], value), value), max(high[letter], value)
			count[letter]++
		}
	}
	meets := count[""] >= 4 && low[""]*1000 < 2*high["m"] && !c.title.EndsIn(" m ") && !c.run.whole
	return meets || count["u"] > 0 && count["m"]+count["n"] > 0
}

// isUnnamedPosition reports whether a column with no name is one of a latitude and a
// longitude: neighbours in range, the first with an S or four decimals, as a force
// beside a power seldom has.
func (p *planner) isUnnamedPosition(i int) bool {
	pole := func(at, step int, limit float64) string {
		if at < 0 || at+step > len(p.columns) || p.columns[at].name != "" || !p.columns[at].run.within(0, limit) {
			return ""
		}
		c := p.columns[at]
		units := c.suffixes()
		if step == 2 {
			units = p.columns[at+1].units()
		}
		_, fraction, _ := strings.Cut(string(c.first()), ".")
		if len(units) == 0 || len(fraction)-len(strings.TrimLeft(fraction, "0123456789")) < 4 && units[0] != "S" && limit == 90 {
			return ""
		}
		return number.Pole(units[0])
	}
	for _, step := range [...]int{1, 2} {
		for _, at := range [...]int{i, i - step} {
			if pole(at, step, 90) == "N" && pole(at+step, step, 180) == "E" {
				return true
			}
		}
	}
	return false
}

// suffixes lists what follows the column's numbers.
func (c *column) suffixes() []string {
	seen := map[string]bool{}
	for _, cell := range c.cells {
		if c.dressed == 0 {
			break
		} else if read := number.Read(cell, c.style); len(read.Unit) > 0 {
			seen[string(read.Unit)] = true
		} else if read.Kind == number.Dressed && cell[len(cell)-1] == 'M' {
			seen["M"] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// units lists the cells of a column that holds units and nothing else.
func (c *column) units() []string {
	seen := map[string]bool{}
	for _, cell := range c.cells {
		if number.IsUnit(cell) {
			seen[string(cell)] = true
		} else if len(cell) > 0 {
			return nil
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// findBytes reads as hexadecimal the columns of a frame, such as data0 to data7: each has two digits
// throughout, and two have many with letters. The 10 of the others is then sixteen.
func (p *planner) findBytes(out *rules.Plan) {
	frames := map[string][]int{}
	for i, c := range p.columns {
		isByte := !slices.ContainsFunc(c.cells, func(cell []byte) bool {
			return len(cell) != 0 && (len(cell) != 2 || len(bytes.Trim(cell, hexDigits)) > 0)
		})
		if name := stem(c.name); p.table && isByte && name != c.name && c.filled() > 0 && c.given == nil && out.Roles[i] != rules.SenderRole && out.Roles[i] != rules.ClockRole {
			frames[name] = append(frames[name], i)
		}
	}
	for _, frame := range frames {
		if lettered := slices.DeleteFunc(slices.Clone(frame), func(i int) bool { return p.columns[i].letteredKinds() < 4 }); len(frame) < 4 || len(lettered) < 2 {
			continue
		}
		for _, i := range frame {
			out.Roles[i], out.Units = rules.ValueRole, rules.With(out.Units, i, rules.ColumnUnit{Hex: true})
			p.columns[i].why = "a byte of a frame, some of whose digits are letters"
		}
	}
}

// letteredKinds counts the different cells that are not digits alone.
func (c *column) letteredKinds() int {
	kinds := map[string]bool{}
	for _, cell := range c.cells {
		if len(bytes.Trim(cell, "0123456789")) > 0 {
			kinds[string(cell)] = true
		}
	}
	return len(kinds)
}
