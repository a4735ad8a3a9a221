package audit

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

func (a *audit) firstNames() string { return list(a.Channels) }

func list(names []string) string {
	const half = 16
	shown := slices.Clone(names[:min(len(names), 4)])
	for i, name := range shown {
		if letters := []rune(name); len(letters) > 2*half+1 { // long names differ at either end
			shown[i] = string(letters[:half]) + "…" + string(letters[len(letters)-half:])
		}
	}
	return fmt.Sprintf("%q", shown)
}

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

// bareElements tells of a captured name that says nothing, as that of an element within another does.
func (a nameChecks) bareElements() string {
	at := slices.IndexFunc(a.Channels, func(name string) bool { return vocab.NamesNothing(name, nil) })
	if at < 0 || len(a.Channels) < 2 || a.Layout.Syntax != syntax.CapturesFormat {
		return ""
	}
	return fmt.Sprintf("%s says nothing of its readings, which the lines round them may; if several sensors share it, give captures with --layout, or else --rename", quote(a.Channels[at]))
}

func isPlace(name string) bool {
	return vocab.NamesNothing(name[strings.LastIndexByte(name, '/')+1:], nil) || strings.HasSuffix(name, " (2)")
}

// guessedNames tells of names that are made from the words round the numbers, and are no plain labels.
func (a nameChecks) guessedNames() string {
	named := slices.DeleteFunc(slices.Clone(a.Channels), isPlace)
	units := slices.ContainsFunc(named, func(name string) bool { return len(name) > 1 && number.IsUnit([]byte(name)) })
	headless := a.Layout.Separator != "" && a.Layout.Header == nil && a.Layout.Naming == ""
	sentences := a.Layout.Separator == " " && a.Layout.Header == nil && a.Layout.Naming != "" && a.Layout.Count(layout.Ignore) > 1
	guessed := slices.ContainsFunc(named, a.isPatterned) || slices.ContainsFunc(named, a.isLent) || a.listHasNames() || sentences || a.dropsWords() ||
		headless && len(named) > 0 && (len(named) < len(a.Channels) || units || !a.labelsLead())
	if !guessed || a.Named || a.Profiled {
		return ""
	} else if slices.ContainsFunc(named, a.isPatterned) && !slices.ContainsFunc(named, a.isLent) {
		named = slices.DeleteFunc(named, func(name string) bool { return !a.isPatterned(name) && !strings.HasSuffix(name, ".0") })
	} else if len(named) == 0 || sentences {
		named = a.Channels
	}
	return fmt.Sprintf("the names %s are guessed from the words beside the numbers; if they are wrong, give --names for a table, or patterns with --layout", list(named))
}

// openGroups tells of labels that follow those which two groups in a line share. Nothing marks where a group ends.
func (a nameChecks) openGroups() string {
	if a.Layout.Syntax != "labelled" || len(a.Records) == 0 {
		return ""
	}
	var groups []string
	labels := map[string][]string{}
	for _, c := range a.Records[len(a.Records)/2].Cells {
		if group, label, grouped := strings.Cut(c.Name, "/"); grouped && len(groups) < 64 {
			if labels[group] = append(labels[group], label); len(labels[group]) == 1 {
				groups = append(groups, group)
			}
		}
	}
	for _, long := range groups {
		for _, short := range groups {
			if n := len(labels[short]); n < len(labels[long]) && slices.Equal(labels[long][:n], labels[short]) {
				return fmt.Sprintf("%s are named as part of %s, which they follow; if they are not, give --rename", list(labels[long][n:]), quote(long))
			}
		}
	}
	return ""
}

// isLent reports whether a name begins with the several words of its line's first label, of which only some may be its own.
func (a *audit) isLent(name string) bool {
	first, later, _ := strings.Cut(name, "/")
	return strings.Contains(first, " ") && slices.Contains(a.Layout.Habits.Shared, later)
}

// dropsWords reports whether only some kinds of line have a word before their first label, which is in no name.
func (a *audit) dropsWords() bool {
	before := map[string]int{}
	for _, r := range a.Records[:min(len(a.Records), 4*least)] {
		if len(r.Values) == 0 || a.Layout.Syntax != "labelled" || len(r.Cells) <= syntax.LeadColumns {
			continue
		}
		_, text := syntax.CutPrefixes(r.Line.Text)
		label, _, _ := strings.Cut(r.Cells[syntax.LeadColumns].Name, "/")
		words, _, found := bytes.Cut(text, []byte(label))
		if !found || !bytes.HasSuffix(words, []byte("  ")) || !plainName.Match(words) {
			words = nil
		}
		before[string(bytes.TrimSpace(words))]++
	}
	maps.DeleteFunc(before, func(_ string, lines int) bool { return lines < 3 })
	return len(before) > 1
}

// listHasNames reports whether words beside a labelled list, after its numbers or on a line that recurs above it, may name them.
func (a *audit) listHasNames() bool {
	names, cells := a.columns()
	return a.Layout.Syntax == "labelled" && slices.ContainsFunc(names, func(name string) bool {
		next := cells[strings.TrimSuffix(name, "0")+"1"]
		return strings.HasSuffix(name, ".0") && next != nil && (a.wordsAside() || share(a.Records, func(r Record) bool { return r.Cells == nil }) > 0.1 ||
			!bytes.Equal(number.Read(cells[name][0], number.Either).Unit, number.Read(next[0], number.Either).Unit))
	})
}

// placedNames tells of values that a syntax of names leaves to be known by their places.
func (a nameChecks) placedNames() string {
	if a.Named || a.Layout.Separator != "" || len(a.Records) == 0 {
		return ""
	} else if a.Layout.Habits.Document && len(a.Channels) > 1 && share(a.Channels, isPlace) == 1 && bytes.Contains(a.Records[0].Line.Text, []byte("name")) {
		return fmt.Sprintf("the names %s are only places, though the document has names elsewhere; to use those, give --rename", a.firstNames())
	}
	for _, name := range a.Channels {
		if stem, second := strings.CutSuffix(name, " (2)"); second && (!a.Profiled || isPlace(stem)) {
			return fmt.Sprintf("values of one name are told apart by their order, as %s is; name them with --rename", quote(name))
		}
	}
	return ""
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
