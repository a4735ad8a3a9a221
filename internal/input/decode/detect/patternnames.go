package detect

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// before returns the text between a slot and the last. Past the last slot, it is the end of the line.
func (p *phrase) before(i int) []byte {
	text := p.line
	if i < len(p.slots) {
		text = text[:p.slots[i].from]
	}
	if i > 0 {
		text = text[p.slots[i-1].to:]
	}
	return text
}

// joinNames gives back to their words the digits of "GR3D" or "boiler-1", which never change.
// Only a line that sets some number apart shows that they are no readings.
func (p *phrase) joinNames() {
	letterAt := func(i int) bool { return i >= 0 && i < len(p.line) && scan.IsLetter(p.line[i]) }
	if len(p.rows) < 4*ChangeLines || !slices.ContainsFunc(p.slots, func(s slot) bool { return !letterAt(s.from-1) && s.changes() }) {
		return
	}
	p.slots = slices.DeleteFunc(p.slots, func(s slot) bool {
		inWord := letterAt(s.to) || s.to < len(p.line) && bytes.ContainsAny(p.line[s.to:s.to+1], "/:='") || p.line[s.from] == '-' && letterAt(s.from-2) && letterAt(s.from-3)
		return letterAt(s.from-1) && inWord && !s.changes() && !syntax.IsFraction(p.line[s.from:s.to])
	})
}

// nameSlots names each value by the word before it. One that has none since the last comma, as in "9.8 sy, 0.0 ni", takes the next.
func (p *phrase) nameSlots() {
	const separators = ",;|"
	for i := range p.slots {
		s, left, right := &p.slots[i], p.before(i), p.before(i+1)
		name := syntax.NameBefore(left, i)
		if end := bytes.IndexAny(right, separators); end >= 0 {
			right = right[:end]
		} else if i+1 < len(p.slots) { // the word is the next number's
			right = nil
		}
		after := syntax.Words(right[syntax.UnitLength(right):])
		if at := bytes.LastIndexAny(left, separators); len(after) > 0 && syntax.LastWord(left[at+1:]) == nil && (i == 0 && at < 0 || bytes.HasSuffix(left, []byte(" "))) {
			name = after[0]
		}
		if s.name = string(name); s.timely {
			s.name = "date"
			if bytes.ContainsAny(p.line[s.from:s.to], ":") {
				s.name = "time"
			}
		}
	}
}

// tellApart lengthens a name that phrases share, if they take turns as senders do, by the first word
// that is each one's own. Phrases that come in spells differ in a state, and are one series.
func tellApart(phrases []*phrase) {
	sharing := map[string][]*phrase{}
	for _, p := range phrases {
		for _, s := range p.slots {
			if !s.timely && s.name != syntax.Unread && !vocab.TitleOf(s.name).Is(vocab.TimeWords+vocab.SenderWords) && !slices.Contains(sharing[s.name], p) {
				sharing[s.name] = append(sharing[s.name], p)
			}
		}
	}
	for name, group := range sharing {
		if len(group) < 2 || !takeTurns(group) {
			continue
		}
		for _, p := range group {
			for i := range p.slots {
				if own := p.ownWord(group); p.slots[i].name == name && own != "" {
					p.slots[i].name = own + "/" + name
				}
			}
		}
	}
}

// takeTurns reports whether a line of these phrases is seldom of the same one as the last.
func takeTurns(group []*phrase) bool {
	var rows []int
	owner := map[int]*phrase{}
	for _, p := range group {
		for _, row := range p.rows {
			rows, owner[row] = append(rows, row), p
		}
	}
	slices.Sort(rows)
	switches := 0
	for i, row := range rows[1:] {
		if owner[row] != owner[rows[i]] {
			switches++
		}
	}
	return switches*10 >= len(rows)*6
}

// ownWord returns the first word of the phrase that no other of a group has, and that is no state.
func (p *phrase) ownWord(group []*phrase) string {
	words := func(q *phrase) (all []string) {
		for i := range len(q.slots) + 1 {
			all = append(all, texts(syntax.Words(q.before(i)))...)
		}
		return all
	}
	for _, word := range words(p) {
		if syntax.IsText([]byte(word)) && !slices.Contains(p.read, word) && !slices.ContainsFunc(group, func(q *phrase) bool { return q != p && slices.Contains(words(q), word) }) {
			return word
		}
	}
	return ""
}

// namedByUnit reports whether a slot's name is only the unit of the value before, as in "20.9 C / 69.6 F".
func (p *phrase) namedByUnit(i int) bool {
	left := p.before(i)
	return i > 0 && bytes.Contains(left[:syntax.UnitLength(left)], []byte(p.slots[i].name))
}
