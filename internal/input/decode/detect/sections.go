package detect

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// heads reports whether a line could be a heading, given the fields that it has.
func heads(text []byte, fields []syntax.Field) bool {
	if len(text) > syntax.MaxLabel*2 || !slices.ContainsFunc(text, scan.IsLetter) {
		return false
	}
	if len(fields) > 0 && len(fields[0].Text) > 0 { // such as "Device: 2"
		return vocab.TitleOf(string(fields[0].Name)).Has(" device sensor probe node address rom id ") && !slices.ContainsFunc(fields, func(f syntax.Field) bool { return syntax.IsFraction(f.Text) })
	}
	// "LED on" is news of the one sensor, and "Adapter: ISA" a remark.
	joint := syntax.IndexJoint(text)
	return (joint < 0 || joint == len(text)-1) && syntax.ClassOf(text[bytes.LastIndexByte(text, ' ')+1:]) != syntax.StateClass
}

// findSections looks for labels that come under two or more headings in turn.
func (e recordFinder) findSections(s *syntax.Syntax) (found layout.Habits) {
	type parsed struct {
		heading string
		labels  []string
	}
	var lines []parsed
	var headings tally
	var fields []syntax.Field
	p := syntax.Parser{State: &syntax.State{}}
	p.Emit = func() { fields = p.Fields }
	for _, l := range e.Lines {
		fields = nil
		p.Run(s, l.Text)
		var line parsed
		if _, text := syntax.CutPrefixes(l.Text); heads(scan.Trim(text), fields) {
			line.heading = string(scan.Trim(text))
			headings.add(scan.Trim(text))
		}
		for _, f := range fields {
			if number.Read(f.Text, number.Either).Kind.HasValue() {
				line.labels = append(line.labels, string(f.Name))
			}
		}
		lines = append(lines, line)
	}
	var labels tally
	under, current := map[string][]string{}, ""
	for _, line := range lines {
		if line.heading != "" && headings.counts[line.heading] >= 2 {
			current = line.heading
			continue
		}
		for _, label := range line.labels {
			if current != "" {
				labels.add([]byte(label))
				under[label] = append(under[label], current)
			}
		}
	}
	for _, label := range labels.order {
		if turn := turnOf(under[label]); turn != nil {
			found.Labels = append(found.Labels, label)
			found.Headings = append(found.Headings, turn...)
		}
	}
	slices.Sort(found.Headings)
	found.Headings = slices.Compact(found.Headings)
	return found
}

// turnOf returns the two or more headings that nearly always follow one another
// in the same order, or nil.
func turnOf(headings []string) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(headings)))
	n, regular := len(distinct), 0
	for i := n; i < len(headings); i++ {
		if headings[i] == headings[i-n] && headings[i] != headings[i-1] {
			regular++
		}
	}
	if n < 2 || regular < n || regular*10 < (len(headings)-n)*9 {
		return nil
	}
	return distinct
}
