package decode

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

const (
	maxCaption  = 120 // bytes
	maxCaptions = 64  // keys
)

// captions follows the lines such as "# Station: Upper" that head a table's blocks.
type captions struct {
	Keys, First, Latest []string
	Varied              []string // the keys that have had a second value
	// Block names the rows that follow. It is empty for a stream's first block,
	// unless a survey has shown that there are others.
	Block string
	// A comment without a key is known by its place in a run of them.
	Line, Place int64
}

// note reports whether a line is a caption. The values of the chosen keys always
// name a block, and those of placeWords do once they change.
func (c *captions) note(l scan.Line, chosen []string) bool {
	comment := scan.IsComment(l.Text)
	if !comment && !scan.IsLetter(l.Text[0]) || len(l.Text) > maxCaption {
		return false
	}
	var letters [maxCaption]byte
	word, text := vocab.CutKey(letters[:0], l.Text)
	if !comment && !vocab.Among(string(word), vocab.PlaceWords) {
		return false
	}
	key, text := string(word), bytes.Trim(text, "#/% \t,;\"")
	if key == "" {
		if c.Place++; l.Number-c.Line > 2 {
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

// caption gives a record the name of its block, and passes it on.
func (d *chooser) caption(l scan.Line) {
	if s := &d.state; len(l.Text) > 0 && (s.reader == nil || s.reader.Table != nil) {
		s.Captions.note(l, d.options.Survey.Captions)
		l.Block = s.Captions.Block
	}
	d.route(l)
}
