package detect

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// qualify tells repeated names apart by the row of groups above them, in which
// an empty cell continues the group to its left. Where most columns have a word
// of their own there, it is the first line of every name.
func qualify(names, groups []string) {
	if len(groups) == len(names)+1 && groups[len(names)] == "" {
		groups = groups[:len(names)]
	}
	count, repeats, filled := map[string]int{}, false, 0
	for _, name := range names {
		count[name]++
		repeats = repeats || name != "" && count[name] > 1
	}
	for _, group := range groups {
		if group != "" {
			filled++
		}
	}
	if len(groups) != len(names) || !repeats || filled == 1 && groups[0] != "" || slices.ContainsFunc(rules.ToCells(groups), syntax.IsStamp) || groups[0] != "" && filled == 2 && syntax.IsNumber([]byte(groups[1])) { // a title, or a setting
		return
	}
	twoLines := beginsEachName(groups)
	group := ""
	for i, name := range names {
		if groups[i] != "" || twoLines {
			group = groups[i]
		}
		if (count[name] > 1 || twoLines || vocab.Among(strings.ToLower(name), " avg mean max min sum last std ")) && name != "" && group != "" {
			names[i] = group + " " + name
		}
	}
}

// beginsEachName reports whether the line above a header has a word over most channels, and so names no groups.
func beginsEachName(above []string) bool { return above[0] == "" && namesIn(above)*5 > len(above)*3 }

// joinTiers completes a header whose cells span several columns or repeat, and so leave some without
// a name of their own, from the words below it. Units would name nothing.
func joinTiers(names, below []string, s shape) {
	own := func(i int) bool {
		return i < min(len(below), len(names), len(s)) && s[i] == syntax.NumberClass && syntax.IsText([]byte(below[i])) && !looksLikeUnit([]byte(below[i])) && !number.IsUnit([]byte(below[i]))
	}
	count := map[string]int{}
	for _, name := range names {
		count[name]++
	}
	for i := 0; i < len(names); i++ {
		group, end := names[i], i+1
		for own(end) && (names[end] == "" || names[end] == group) {
			end++
		}
		for spans := (end > i+1 || count[group] > 1) && group != "" && own(i); spans && i < end; i++ {
			names[i] = group + " " + below[i]
		}
		i = end - 1
	}
}

// distinguish numbers the second and later uses of a name.
func distinguish(names []string) {
	seen := map[string]int{}
	for i, name := range names {
		name = string(scan.Clip([]byte(name), scan.MaxName-8))
		for names[i] = name; seen[names[i]] > 0; {
			seen[name]++
			names[i] = fmt.Sprintf("%s (%d)", name, seen[name])
		}
		seen[names[i]]++
	}
}

// renameByHeading looks above a header of units or types for the nearest line that gives each
// channel a name of its own, over its column or over its clock's beside it.
func (t *draft) renameByHeading(plan *rules.Plan, above []scan.Line) {
	for i, name := range plan.Names[:t.Width] {
		if plan.Roles[i] == rules.ValueRole && !vocab.NamesNothing(name, t.Header) {
			return
		}
	}
	for _, l := range slices.Backward(above[max(0, len(above)-4):]) {
		cells, _ := t.Split(nil, l.Text)
		names, seen := slices.Clone(plan.Names), map[string]bool{}
		fits := len(cells) == len(t.Header) && len(cells) >= t.Width
		for i := 1; i < t.Width && fits; i++ {
			if cell := cells[i]; plan.Roles[i] == rules.ValueRole {
				if len(cell) == 0 && plan.Roles[i-1] != rules.ValueRole {
					cell = cells[i-1]
				}
				names[i] = string(cell)
				fits, seen[names[i]] = syntax.IsText(cell) && !syntax.HoldsSetting(cell) && !vocab.NamesNothing(names[i], texts(cells)) && !seen[names[i]], true
			}
		}
		if fits && len(seen) > 1 {
			plan.Names = names
			return
		}
	}
}

// nameColumns gives every column a name of its own.
func (t *draft) nameColumns(plan *rules.Plan, p *planner, given []string) {
	side := labelSide(p.columns[:t.Width], plan.Roles)
	for i := range t.Width {
		switch {
		case plan.Roles[i] == rules.ValueRole && len(given) > 0:
			plan.Names[i], given = given[0], given[1:]
		case plan.Names[i] != "":
		case t.Width == 1:
			plan.Names[i] = "value"
		default:
			plan.Names[i] = syntax.ColumnName(i)
			if label := labelOf(p.columns[:t.Width], i, side); t.Header == nil && plan.Roles[i] == rules.ValueRole && label >= 0 && plan.Roles[label] != rules.SenderRole && !plan.Units[label-1].Beside {
				plan.Names[i] = p.columns[label].label()
			}
		}
	}
	if len(given) > 0 {
		p.warnings = append(p.warnings, fmt.Sprintf("--names has more names than the table has channels; %q is not used", given[0]))
	}
	distinguish(plan.Names)
}

// legendEntry finds the kind, number and name in lines such as
// "# name 3 = tv290C: Temperature", "# Column 2: flow" and `@ s0 legend "Potential"`.
var legendEntry = regexp.MustCompile(`(?i)^[#%@*;/ \t]*(name|column|col|field|sig|s) ?(\d{1,4})(?: *[:=\t] *([^:"]+)| legend +"([^"]+)")`)

// listedChannel finds the name in "Channel : RPM".
var listedChannel = regexp.MustCompile(`(?i)^[#% \t]*channel *[:=] *(\pL[^,;\t]*)$`)

// legendNames returns the names from a heading that gives each column a line,
// numbered or in order, or nil. A legend may leave out the first column, which is then the x axis.
func legendNames(above []scan.Line, width int) []string {
	var names, listed []string
	var kind []byte
	next := 0
	for _, l := range above {
		if m := listedChannel.FindSubmatch(l.Text); m != nil {
			listed = append(listed, string(scan.Trim(m[1])))
		}
		m := legendEntry.FindSubmatch(l.Text)
		if m == nil {
			continue
		}
		n, _ := strconv.Atoi(string(m[2]))
		if n != next || !bytes.Equal(kind, m[1]) {
			names = names[:0]
		}
		if kind, next = m[1], n+1; len(names) > 0 || n <= 1 {
			names = append(names, string(scan.Trim(m[3]))+string(m[4]))
		}
	}
	switch {
	case len(names) == width:
		return names
	case len(names) == width-1 && string(kind) == "s":
		return append([]string{""}, names...)
	case len(listed) == width-1 && width > 2:
		return append([]string{""}, listed...)
	}
	return nil
}
