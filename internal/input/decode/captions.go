package decode

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	maxCaption  = 120 // bytes
	maxCaptions = 64  // keys
)

var scaling = regexp.MustCompile(`(units?|scale|gain|range)$|^(sampl\w*|log\w*|data)?(rate|interval|period)`)

// captions follows the lines such as "# Station: Upper" that head a table's blocks.
type captions struct {
	Keys, First, Latest []string
	Varied              []string // the keys that have had a second value
	// Block names the rows that follow. It is empty for a stream's first block,
	// unless a survey has shown that there are others.
	Block string
	// A comment without a key is known by its place in a run of them.
	Line, Place int64
	Begun       bool // a line has begun with a number; until then, a key that recurs names no other block
}

// note reports whether a line is a caption. The values of the chosen keys always
// name a block, and those of placeWords do once they change.
func (c *captions) note(l scan.Line, chosen []string) bool {
	comment := scan.IsComment(l.Text)
	if !comment && !scan.IsLetter(l.Text[0]) || len(l.Text) > maxCaption {
		c.Begun = c.Begun || !comment && l.Text[0] != '['
		return false
	}
	var letters [maxCaption]byte
	word, text := vocab.CutKey(letters[:0], l.Text)
	if !comment && !vocab.Among(string(word), vocab.PlaceWords) {
		return false
	}
	key, text := string(word), bytes.Trim(text, "#/% \t,;\"")
	if key == "" {
		if c.Place++; l.Number-c.Line > 2 || c.Line == 0 {
			c.Place = 0
		}
		key = strconv.FormatInt(c.Place, 10)
	}
	c.Line = l.Number
	i := slices.Index(c.Keys, key)
	if len(text) == 0 || i < 0 && len(c.Keys) == maxCaptions {
		return false
	} else if i < 0 {
		i, c.Keys, c.First, c.Latest = len(c.Keys), append(c.Keys, key), append(c.First, string(text)), append(c.Latest, "")
	}
	if !c.Begun && l.Number <= detect.SampleLines {
		c.First[i] = string(text)
	}
	if c.Latest[i] = string(text); c.Latest[i] != c.First[i] && !slices.Contains(c.Varied, key) {
		c.Varied = append(c.Varied, key)
	}
	var names []string
	for i, key := range c.Keys {
		if slices.Contains(chosen, key) || vocab.Among(key, vocab.PlaceWords) && c.Latest[i] != c.First[i] {
			names = append(names, c.Latest[i])
		}
	}
	c.Block = strings.Join(names, "/")
	return true
}

// doubts tells of a comment that changes among the rows and bears on them: a setting, or a date that they lack.
func (c *captions) doubts(dated bool) (doubts []string) {
	for _, key := range c.Varied {
		if i := slices.Index(c.Keys, key); doubts == nil && (scaling.MatchString(key) || !dated && syntax.IsStamp([]byte(c.First[i]))) && c.Block == "" {
			doubts = append(doubts, fmt.Sprintf("a comment changes from %q to %q, and the rows are read as if it did not; read the parts one by one with --from and --until", c.First[i], c.Latest[i]))
		}
	}
	return doubts
}

// caption gives a record the name of its block, and passes it on.
func (d *chooser) caption(l scan.Line) {
	if s := &d.state; len(l.Text) > 0 && (s.reader == nil || s.reader.Table != nil) {
		s.Captions.note(l, d.options.Survey.Captions)
		l.Block = s.Captions.Block
	}
	d.route(l)
}

// mark keeps a record if it is a caption or stands close to one.
func (s *sampler) mark(l scan.Line) {
	const around, most = 3, 16 << 10
	if s.captions.note(l, nil) && len(s.marked) < most {
		if s.owed == 0 {
			s.marked = append(s.marked, s.previous.Clone())
		}
		s.owed = 2 + around // and a header
	}
	if s.owed > 0 {
		s.marked, s.owed = append(s.marked, l.Clone()), s.owed-1
	}
	if len(s.captions.Keys) > 0 {
		l.Text = append(s.previous.Text[:0], l.Text...)
		s.previous = l
	}
}

// inOrder returns the whole sample.
func (s *sampler) inOrder() []scan.Line {
	lines := slices.Concat(s.head, s.later())
	if s.sought || len(s.captions.Varied) == 0 {
		return lines
	}
	lines = append(lines, s.marked...)
	slices.SortStableFunc(lines, func(a, b scan.Line) int { return cmp.Compare(a.Number, b.Number) })
	return slices.CompactFunc(lines, func(a, b scan.Line) bool { return a.Number == b.Number })
}

// chooseCaptions returns the keys that name a file's blocks: those that say so, or
// else the first whose blocks cover the same time, as no one logger's can.
func (s *sampler) chooseCaptions(o Options) (keys []string) {
	c := &s.captions
	for _, key := range c.Varied {
		if vocab.Among(key, vocab.PlaceWords) {
			keys = append(keys, key)
		}
	}
	const mostTried = 4
	for _, key := range c.Varied[:min(len(c.Varied), mostTried)] {
		if keys != nil || syntax.IsStamp([]byte(c.First[slices.Index(c.Keys, key)])) {
			continue
		}
		o.Survey.Captions = []string{key}
		if rows, d := s.decode(o); len(rows.Rows) > 0 && d.state.reader.Table != nil && d.state.reader.Plan.Senders == nil && sideBySide(rows) {
			keys = o.Survey.Captions
		}
	}
	return keys
}

// sideBySide reports whether the rows come in runs with channels of their own,
// each of which shares half its dates with the one before.
func sideBySide(b *sample.Batch) bool {
	type span struct{ from, to float64 }
	var runs []span
	for i, row := range b.Rows {
		if row.Clock != sample.Calendar {
			continue
		}
		if runs == nil || b.Channels[b.Start(i)] != b.Channels[b.Start(i-1)] {
			runs = append(runs, span{math.Inf(1), math.Inf(-1)})
		}
		last := &runs[len(runs)-1]
		last.from, last.to = min(last.from, row.Time), max(last.to, row.Time)
	}
	for i := 1; i < len(runs); i++ {
		a, b := runs[i-1], runs[i]
		if 2*(min(a.to, b.to)-max(a.from, b.from)) <= min(a.to-a.from, b.to-b.from) {
			return false
		}
	}
	return len(runs) > 1
}
