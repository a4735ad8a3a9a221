package detect

import (
	"cmp"
	"slices"
)

// label is the name that begins a record. A stamp alone has none.
func (r record) label() string {
	if len(r.fields) == 0 {
		return ""
	}
	return string(r.fields[0].Name)
}

// findOpener returns the label that begins each block of lines, or nothing if their time does.
// Two things show it: what parts the blocks, and how the stream begins, unless it was joined in mid-block.
func (p *planner) findOpener(records []record, clock *column) string {
	var timed []int
	for i := 0; i < len(records) && len(timed) < 3; i++ {
		if len(clock.cells[i]) > 0 {
			timed = append(timed, i)
		}
	}
	if len(timed) < 3 {
		return ""
	}
	round := records[timed[1]:timed[2]] // it begins with the time
	place := func(is func(record) bool) int {
		if at := slices.IndexFunc(round, is); at >= 0 && !slices.ContainsFunc(round[at+1:], is) {
			return at
		}
		return -1
	}
	own := timed[0]
	if ofRound := slices.DeleteFunc(slices.Clone(records[timed[0]:timed[1]]), func(r record) bool {
		return !slices.ContainsFunc(round, func(known record) bool { return known.label() == r.label() })
	}); len(ofRound) < len(round) { // the first time is the heading's
		own = timed[1]
	}
	before := 0 // lines above the first time that end a round
	for before < min(own, len(round)-1) && records[own-1-before].label() == round[len(round)-1-before].label() {
		before++
	}
	first, byStart := records[own-before], (len(round)-before)%len(round)
	byGap := place(func(r record) bool { return r.parted })
	// With the time first or last, no lag within the stream depends on it.
	at, sure := 0, byGap == byStart || byGap == 0 || byGap <= 1 && byStart <= 1
	if byGap == byStart || byGap < 0 && first.line > 2 && !sure { // text above the first block suggests that nothing was missed
		at = byStart
	}
	opener := ""
	if is := func(r record) bool { return r.label() == round[at].label() }; at > 0 && place(is) == at && slices.ContainsFunc(records[timed[0]:timed[1]], is) {
		opener = round[at].label()
	}
	if !sure {
		p.doubt("the time has a line of its own, and %q is taken to begin each block of lines; if another does, lags are out by a row: set opener with --layout", cmp.Or(opener, clock.name))
	}
	return opener
}
