package syntax

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// seriesLength is the length from which an array of numbers in a document is a
// channel over time, not a vector at one time.
const seriesLength = 32

// branch is a container that holds several records, and the path to it.
type branch struct{ path, value []byte }

// json reads an object, perhaps after a topic. Nested keys are joined by dots.
func (p *Parser) json(line []byte) int {
	start := bytes.IndexByte(line, '{')
	if start < 0 {
		return 0
	}
	if before := bytes.TrimRight(line[:start], " "); bytes.HasSuffix(before, []byte("[")) {
		start = len(before) - 1
	}
	end := start + scan.ValueEnd(line[start:])
	if topic := topicIn(line[:start]); topic != nil {
		p.Lead.Tag = topic
	} else if before := bytes.TrimRight(line[:start], " \t:=,"); len(before) > MaxLabel*2 || bytes.ContainsAny(before, `,;"{`) {
		return 0
	} else if len(before) > 0 {
		p.Lead.Tag = bytes.TrimSuffix(before, []byte(" b'"))
	}
	if end == start {
		p.Problem = fmt.Sprintf("JSON that is cut short, or nested more than %d deep", scan.MaxDepth)
		return 0
	}
	if p.Path = p.Path[:0]; len(scan.Trim(line[end:])) > 2 || !p.records(line[start:end], 0) {
		p.Problem = "broken JSON"
		return 0
	}
	return len(line)
}

// topicIn returns the broker's topic among the words of a log's message, or nil.
func topicIn(text []byte) (topic []byte) {
	if len(text) > MaxLabel*4 || bytes.IndexByte(text, '/') < 0 {
		return nil
	}
	words := bytes.Fields(text)
	for i, word := range words {
		quoted := word[0] == '\'' || word[0] == '"'
		if quoted {
			inner, _, _ := bytes.Cut(text[bytes.Index(text, word)+1:], word[:1])
			word = inner
		}
		if len(word) > 0 && scan.IsLetter(word[0]) && bytes.IndexByte(word, '/') > 0 && !bytes.ContainsAny(word, ",;") && (quoted || i > 0 && IsKey(words[i-1])) {
			topic = bytes.TrimRight(word, ":")
		}
	}
	return topic
}

// records emits the records in a container, each with the fields gathered so far.
func (p *Parser) records(value []byte, depth int) bool {
	mark, used := len(p.Fields), len(p.arena)
	defer func() { p.Fields, p.arena = p.Fields[:mark], p.arena[:used] }()
	var found branches
	if !p.flatten(value, &found, true) {
		return false
	}
	if len(found.batches) == 0 && !slices.ContainsFunc(found.series, holdsReadings) {
		p.Emit()
		return true
	}
	// Of what surrounds a batch, names and times apply to its rows. Numbers such as a count or a
	// latitude describe a document and are no samples, but a stream's fractions are readings too.
	emitted := !p.Known.Document && depth == 0 && len(found.series) == 0 && slices.ContainsFunc(p.Fields[mark:], func(f Field) bool { return IsFraction(f.Text) && !isTime(f.Text) })
	if emitted {
		p.Emit()
	}
	kept := p.Fields[:mark]
	for _, f := range p.Fields[mark:] {
		if t := vocab.TitleOf(vocab.Leaf(string(f.Name))); len(kept) < 64 && (!number.Read(f.Text, number.Either).Kind.HasValue() || t.NamesClock() || t.Is(vocab.SenderWords) || !p.Known.Document && t.Has(vocab.TimeWords) && isTime(f.Text)) {
			kept = append(kept, f)
		} else if p.Dropped != nil && !emitted {
			p.Dropped(f)
		}
	}
	p.Fields = kept
	if len(found.series) > 0 && len(found.batches) == 1 && found.names != nil { // an index beside its rows
		p.columns(found.series, found.batches[0].value, found.names)
		return true
	} else if len(found.series) > 0 {
		p.columns(found.series, []byte("[]"), nil)
	}
	outer := p.Lead.Tag
	for _, b := range found.batches {
		if len(found.batches) > 1 {
			p.Lead.Tag = b.path
		}
		for m := scan.MembersOf(b.value); m.Next(); {
			if p.Path = p.Path[:0]; m.Value[0] == '[' {
				p.row(m.Value, found.names)
			} else if m.Value[0] == '{' && depth < 4 {
				p.keyedRecord(m, depth)
			}
		}
	}
	p.Lead.Tag = outer
	return true
}

// holdsReadings is false of a list that has one time and nothing else, as a database's key for sorting has.
func holdsReadings(b branch) bool {
	_, first, several := scan.FirstOf(b.value, 2)
	return several || b.value[0] == '{' || !isTime(scan.Unquote(first))
}

// keyedRecord emits one element of a batch, whose key may be its time.
func (p *Parser) keyedRecord(m scan.Members, depth int) {
	outer := p.Lead
	if m.Object {
		p.keyStamp(m.Key)
	}
	p.records(m.Value, depth+1)
	p.Lead = outer
}

func (p *Parser) keyStamp(key []byte) {
	if len(key) >= 10 {
		p.Lead.Stamp, p.Lead.Title = key, "timestamp"
	}
}

// branches is what an object holds besides single values.
type branches struct {
	batches []branch // arrays of objects or of rows
	series  []branch // arrays with a value for each time
	names   []byte   // the array that names the cells of rows
	timed   bool     // an array of times has been seen
}

// flatten adds the values in a container as fields named by their paths.
func (p *Parser) flatten(value []byte, found *branches, top bool) bool {
	if kind := p.classify(value, found, top); kind != nil {
		*kind = append(*kind, branch{p.Join(p.Path), value})
		return true
	}
	base := len(p.Path)
	m := scan.MembersOf(value)
	for i := 0; m.Next() && len(p.Fields) < scan.MaxChannels; i++ {
		if p.Path = p.Path[:base]; base > 0 {
			p.Path = append(p.Path, '.')
		}
		if m.Object {
			p.Path = append(p.Path, m.Key...)
		} else {
			p.Path = strconv.AppendInt(p.Path, int64(i), 10)
		}
		switch {
		case len(p.Path) > 4*scan.MaxName:
		case m.Value[0] == '[' && (string(m.Key) == "columns" || top && p.Known.Document && beginsWithTime(m.Value)):
			found.names = m.Value
		case scan.IsContainer(m.Value):
			if !p.flatten(m.Value, found, false) {
				return false
			}
		case holdsObject(m.Value):
			if !p.flatten(bytes.TrimSpace(scan.Unquote(m.Value)), found, false) {
				return false
			}
		case base == 0 && m.Object:
			p.add(m.Key, scan.Unquote(m.Value))
		default:
			p.add(p.Join(p.Path), scan.Unquote(m.Value))
		}
	}
	p.Path = p.Path[:base]
	return !m.Broken
}

// row emits an array of cells as a record.
func (p *Parser) row(cells, names []byte) {
	mark, used := len(p.Fields), len(p.arena)
	if names == nil {
		names = []byte("[]")
	}
	header := scan.MembersOf(names)
	for m, i := scan.MembersOf(cells), 0; m.Next() && i < scan.MaxChannels; i++ {
		switch text := scan.Unquote(m.Value); {
		case header.Next():
			p.add(scan.Unquote(header.Value), text)
		case i == 0 && isTime(text):
			p.add([]byte("time"), text)
		default:
			p.add([]byte(ColumnName(i)), text)
		}
	}
	p.Emit()
	p.Fields, p.arena = p.Fields[:mark], p.arena[:used]
}

// columns emits a record for each position in parallel series, and in an array of rows.
func (p *Parser) columns(series []branch, rows, names []byte) {
	mark, outer, row := len(p.Fields), p.Lead, scan.MembersOf(rows)
	walkers := make([]scan.Members, len(series))
	for i, b := range series {
		walkers[i] = scan.MembersOf(b.value)
	}
	for {
		p.Fields = p.Fields[:mark]
		for i := range walkers {
			if m := &walkers[i]; m.Next() {
				p.add(series[i].path, scan.Unquote(m.Value))
				p.keyStamp(m.Key)
			}
		}
		if row.Next() && row.Value[0] == '[' {
			p.row(row.Value, names)
		} else if len(p.Fields) > mark {
			p.Emit()
		} else {
			break
		}
	}
	p.Lead = outer
}
