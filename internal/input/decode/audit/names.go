package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

func (a *audit) firstNames() string { return list(a.Channels) }

func list(names []string) string { return fmt.Sprintf("%.24q", names[:min(len(names), 4)]) }

// lostNames tells of words in the heading that named nothing, while the channels have no names to speak of.
func (a nameChecks) lostNames() string {
	var poor []string
	units, unnamed := a.headerIsUnits() && (!a.namesClock() || a.header() > 0), false // some channel is known only by its place
	for _, c := range a.Layout.Columns {
		placed := a.Layout.Syntax == "labelled" && strings.HasSuffix(c.Name, ".1") || a.Layout.Header != nil && strings.HasSuffix(c.Name, " (2)") || (a.Layout.Header != nil || a.Layout.Syntax == syntax.PatternFormat) && strings.HasPrefix(c.Name, "col") && !slices.Contains(a.Layout.Header, c.Name)
		if unnamed = unnamed || c.Role == layout.Channel && placed; c.Role == layout.Channel && (placed || len(c.Name) > 1 && vocab.NamesNothing(c.Name, a.Layout.Header) || strings.HasSuffix(c.Name, " (2)") || units && slices.Contains(a.Layout.Header, c.Name)) {
			poor = append(poor, c.Name)
		}
	}
	if a.Named || !unnamed && (a.Layout.Separator == "" || len(poor)*2 < a.Layout.Count(layout.Channel)) || len(poor) == 0 || a.Layout.Naming == layout.ByKey || a.Layout.Notes != nil {
		return ""
	}
	var spare []scan.Line
	words := 0
	for _, l := range a.Heading {
		// What a live board prints as it starts is no heading, unless it has a name for each column.
		if n := len(bytes.FieldsFunc(l.Text, func(r rune) bool { return !unicode.IsLetter(r) })); n > 0 && l.Number != a.Header && (math.IsNaN(l.Arrival) || n >= len(a.Layout.Columns) && bytes.Count(l.Text, []byte(",")) > 0) {
			spare, words = append(spare, l), words+n
		}
	}
	if words < 2 || words < len(poor) && !bytes.Contains(spare[len(spare)-1].Text, []byte(a.Layout.Separator)) || len(poor) == 1 && vocab.TitleOf(poor[0]).Is(vocab.ValueWords) && a.Layout.Header != nil {
		return ""
	}
	return fmt.Sprintf("the channels have names such as %s, and the heading that begins at line %d (%s) named nothing; if their names are there, give --names for a table, or else --rename",
		quote(poor[0]), spare[0].Number, quote(spare[0].Text))
}

// guessedNames tells of names that are made from the words round the numbers, and not all alike.
func (a nameChecks) guessedNames() string {
	numbered := share(a.Channels, func(name string) bool {
		return vocab.NamesNothing(name[strings.LastIndexByte(name, '/')+1:], nil) || strings.HasSuffix(name, " (2)")
	})
	units := share(a.Channels, func(name string) bool { return len(name) > 1 && number.IsUnit([]byte(name)) })
	mixed := slices.ContainsFunc(a.Channels, a.isPatterned) && numbered < 1 || (numbered > 0 && numbered < 1 || units > 0 || numbered == 0 && !a.labelsLead()) && a.Layout.Separator != "" && a.Layout.Header == nil && a.Layout.Naming == ""
	// A line's first label lends its words to the later ones, though only some of them may be theirs.
	mixed = mixed || slices.ContainsFunc(a.Channels, func(name string) bool {
		first, later, _ := strings.Cut(name, "/")
		return strings.Contains(first, " ") && slices.Contains(a.Layout.Habits.Shared, later)
	})
	names, cells := a.columns()
	for _, name := range names { // words after the numbers of a list are more likely their names than their units, and so is a line that recurs above it
		if next := cells[strings.TrimSuffix(name, "0")+"1"]; a.Layout.Syntax == "labelled" && strings.HasSuffix(name, ".0") && next != nil {
			mixed = mixed || a.wordsAside() || share(a.Records, func(r Record) bool { return r.Cells == nil }) > 0.1 || !bytes.Equal(number.Read(cells[name][0], number.Either).Unit, number.Read(next[0], number.Either).Unit)
		}
	}
	if at := slices.IndexFunc(a.Channels, func(name string) bool { return strings.HasSuffix(name, " (2)") }); at >= 0 && !mixed && a.Layout.Separator == "" && !a.Named && (!a.Profiled || vocab.NamesNothing(strings.TrimSuffix(a.Channels[at], " (2)"), nil)) {
		return fmt.Sprintf("values of one name are told apart by their order, as %s is; name them with --rename", quote(a.Channels[at]))
	} else if !mixed || a.Named || a.Profiled {
		return ""
	}
	return fmt.Sprintf("the names %s are guessed from the words beside the numbers; if they are wrong, give --names for a table, or patterns with --layout", list(slices.DeleteFunc(slices.Clone(a.Channels), func(name string) bool { return numbered < 1 && vocab.NamesNothing(name, nil) })))
}

// labelsLead reports whether each value of a row has its channel's name before it, with no other value between.
func (a *audit) labelsLead() bool {
	var r Record
	var since []byte
	if at := slices.IndexFunc(a.Records, func(r Record) bool { return len(r.Values) > 0 }); at >= 0 {
		r = a.Records[at]
	}
	for _, c := range r.Cells {
		if c.Role != layout.Channel {
			since = append(since, c.Text...)
		} else if !bytes.Contains(since, []byte(c.Name)) && bytes.Contains(r.Line.Text, []byte(c.Name)) {
			return false
		} else {
			since = nil
		}
	}
	return true
}

// wordsAside reports whether a line in the middle has words that are no labels, values or levels of a log.
func (a *audit) wordsAside() bool {
	i := len(a.Records) / 2
	_, words := a.residue(i)
	return slices.ContainsFunc(words, func(word []byte) bool {
		word = bytes.Trim(word, ":[]()<>")
		return plainName.Match(word) && !slices.ContainsFunc(a.Records[i].Cells, func(c Cell) bool { return strings.Contains(c.Name, string(word)) }) && string(bytes.ToUpper(word)) != string(word)
	})
}

func (a *audit) isPatterned(channel string) bool {
	return slices.ContainsFunc(a.Layout.Habits.Patterns, func(pattern string) bool {
		return strings.Contains(pattern, channel[strings.LastIndexByte(channel, '/')+1:]+"}")
	})
}

// index finds the number that tells a channel from its like, as in "CH1" or "probes.1.value".
var index = regexp.MustCompile(`^(\pL*[ _]?|.*\.)(\d+)(?:$|\.| ?[(\[])`)

var portName = regexp.MustCompile(`(?i)^(ch|chan|channel|ai|in|input|a|v)?[ _]?\d+$`)

// numberedNames tells of channels that are known by their numbers, while other words go with the
// same numbers: in a line of the heading for each, or in text at the same place in a list.
func (a nameChecks) numberedNames() string {
	var words []string
	for i, name := range a.Channels[:min(len(a.Channels), 16)] {
		m := index.FindStringSubmatch(name)
		if m == nil || a.Named || a.Profiled || len(a.Records) == 0 {
			continue
		}
		entry := regexp.MustCompile(`^\W*(?:\pL+[ _]?)?0*` + m[2] + `\b\W+(\pL\D*)`)
		said := ""
		for _, l := range a.Heading {
			if found := entry.FindSubmatch(l.Text); found != nil && l.Number != a.Header && a.Layout.Header != nil {
				said += strings.Join(slices.DeleteFunc(vocab.TitleOf(string(found[1])), func(word string) bool { return number.IsUnit([]byte(word)) }), " ")
			}
		}
		for _, c := range slices.Concat(a.Records[0].Cells, a.Records[len(a.Records)/2].Cells) {
			listed := strings.Contains(c.Name+".", "."+m[2]+".") || m[1] == "col" && strings.HasSuffix(c.Name, "."+strconv.Itoa(i)) // a row's cells count from 1, and may begin with its time
			if listed = listed || c.Name != name && vocab.Leaf(c.Name) == name; c.Role == layout.Ignore && listed && plainName.Match(c.Text) && !number.IsUnit(c.Text) {
				said = cmp.Or(said, string(c.Text))
			}
		}
		if said != "" {
			words = append(words, said)
		}
	}
	if n := len(a.Channels); words == nil && n > 1 && !a.Named && !a.Profiled && a.Layout.Header != nil && share(a.Channels, portName.MatchString) == 1 {
		for _, l := range a.Heading { // a list that names them in order, with their units
			if text := scan.Trim(bytes.TrimLeft(l.Text, "#/%")); l.Number != a.Header && plainName.Match(text) && !bytes.ContainsAny(text, ",;\t.") && !number.IsUnit(text) {
				words = append(words, string(text))
			}
		}
		if len(words) < n || !slices.ContainsFunc(a.Heading, func(l scan.Line) bool { return number.IsUnit(scan.Trim(l.Text)) }) {
			return ""
		}
	}
	if len(distinct(words)) < 2 {
		return ""
	}
	return fmt.Sprintf("the names %s are only numbers, though words such as %s go with them; to use those, give --names for a table, or else --rename", a.firstNames(), quote(words[0]))
}
