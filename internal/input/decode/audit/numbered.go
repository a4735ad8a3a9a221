package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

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
