package detect

import (
	"bytes"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// leadsBare reports whether a number and a space before a label are a value. In
// "1 t:21.4" and then "2 t:19.8", they say whose the label is.
func (e recordFinder) leadsBare() bool {
	var numbers []string
	plotted := false // as Arduino's plotter has it, with colons
	for _, l := range e.Lines {
		_, text := syntax.CutPrefixes(l.Text)
		if word, rest := scan.CutWord(text); syntax.IsNumber(word) && syntax.BeginsPart(rest) && syntax.IndexJoint(rest) > 0 {
			numbers, plotted = append(numbers, string(word)), plotted || bytes.IndexByte(rest, ':') > 0
		}
	}
	small := !slices.ContainsFunc(numbers, func(n string) bool { return len(n) > 2 || !scan.IsDigit(n[0]) })
	changes := len(slices.Compact(slices.Clone(numbers)))
	distinct := len(slices.Compact(slices.Sorted(slices.Values(numbers))))
	// A sample of under three rounds cannot yet show that they take turns.
	turns := turnOf(numbers) != nil || distinct == len(numbers) || len(numbers) < 3*distinct && distinct <= 8
	numbered := small && changes*10 > len(numbers)*9 && turns
	return !numbered && (plotted || distinct > 8 && distinct*4 > len(numbers))
}

// labelsDecimalCommas reports whether "a: 21,5" holds one number in these
// lines, rather than a pair of whole ones.
func (e recordFinder) labelsDecimalCommas() bool {
	// What follows the fraction is captured too: a second comma makes a list.
	value := regexp.MustCompile(`[:=] *[-+]?\d+,(-?\d+)(;|,-?\d|\.\d)?`)
	var proven, long bool
	var digitsSeen uint16
	for _, l := range slices.Concat(e.Lines, e.Later) {
		for _, match := range value.FindAllSubmatch(l.Text, 8) {
			fraction, next := match[1], string(match[2])
			if fraction[0] == '-' || next != "" && next != ";" {
				return false
			}
			proven = proven || next == ";" || len(fraction) > 1 && fraction[0] == '0'
			long = long || len(fraction) > 1
			digitsSeen |= 1 << (fraction[0] - '0')
		}
	}
	// One digit that takes few values is more likely a state, as in "512,1".
	return proven || !long && bits.OnesCount16(digitsSeen) > 3
}

var (
	commaRun      = regexp.MustCompile(`\d+(,\d+)+`)
	pointFraction = regexp.MustCompile(`(^|[^\d.:])\d+\.\d+($|[^\d.:])`)
)

// writesDecimalCommas reports whether most lines have numbers such as 21,5 among words or semicolons, and none has 21.5 or 1,2,3.
func (e recordFinder) writesDecimalCommas() bool {
	lines, tenths := 0, map[byte]bool{}
	for _, l := range e.Lines {
		_, text := syntax.CutPrefixes(scan.Clip(l.Text, scan.MaxName))
		runs := commaRun.FindAll(text, -1)
		if slices.ContainsFunc(runs, func(run []byte) bool {
			return bytes.Count(run, []byte(",")) > 1 || len(run)-bytes.IndexByte(run, ',') > 3
		}) || runs != nil && pointFraction.Match(text) {
			return false
		} else if runs != nil && (bytes.Contains(bytes.TrimRight(text, "; "), []byte(";")) || len(syntax.Words(text)) > 1 && bytes.Contains(text, append(bytes.Clone(runs[0]), ' '))) {
			lines, tenths[runs[0][bytes.IndexByte(runs[0], ',')+1]] = lines+1, true
		}
	}
	return lines*4 > len(e.Lines) && len(tenths) > 3
}

// sharedLabels finds labels such as Hum in "In: 21 Hum: 40" and "Out: 9 Hum: 80",
// which mean one thing after each of the labels that begin a line.
func (e recordFinder) sharedLabels(s *syntax.Syntax, bare bool) (shared []string) {
	var pairs tally // the first label of a line, and a later one
	p := syntax.Parser{State: &syntax.State{}}
	p.Known.Bare = bare
	p.Emit = func() {
		for _, f := range p.Fields[1:min(len(p.Fields), syntax.MaxLabel)] {
			if t := vocab.TitleOf(string(f.Name)); syntax.ClassOf(f.Text) == syntax.NumberClass && !t.Is(vocab.TimeWords+vocab.SenderWords+"t ms ") || string(f.Name) == "T" {
				pairs.add(p.Join(p.Fields[0].Name, []byte{0}, f.Name))
			}
		}
	}
	for _, l := range e.Lines {
		p.Run(s, l.Text)
	}
	firstOf := map[string]string{}
	for _, pair := range pairs.seen(2) {
		first, label, _ := strings.Cut(pair, "\x00")
		other, ok := firstOf[label]
		// A label that a line sometimes lacks, or has lost part of, does not
		// make another kind of line.
		together := pairs.counts[first+"\x00"+other]+pairs.counts[other+"\x00"+first] > 0
		if n, m := pairs.counts[pair], pairs.counts[other+"\x00"+label]; !ok {
			firstOf[label] = first
		} else if !together && min(n, m)*10 >= max(n, m) && !slices.Contains(shared, label) {
			shared = append(shared, label)
		}
	}
	return shared
}

var dashedValue = regexp.MustCompile(`(\pL\w*) *[:=]( *)(- )?[-+ ]*\d`)

// dashesLabels reports whether the dash in "Temp:- 21.4" is no minus: a label that has it always does.
// One that stands apart from its colon, or that other labels lack, may still be.
func (e recordFinder) dashesLabels() (dashed bool, doubt string) {
	if !slices.ContainsFunc(e.Lines, func(l scan.Line) bool { return bytes.Contains(l.Text, []byte("- ")) }) {
		return false, ""
	}
	var with, without tally
	apart := false
	for _, l := range slices.Concat(e.Lines, e.Later) {
		for _, m := range dashedValue.FindAllSubmatch(scan.Clip(l.Text, scan.MaxName), -1) {
			if m[3] == nil {
				without.add(m[1])
			} else if with.add(m[1]); doubt == "" {
				apart = len(m[2]) > 0
				doubt = fmt.Sprintf("the dash in %q is read as no minus; if it is one, unset dashed with --layout", m[0])
			}
		}
	}
	labels := with.seen(ProseSightings)
	if len(labels) == 0 || slices.ContainsFunc(labels, func(label string) bool { return without.counts[label] > 0 }) {
		return false, ""
	} else if !apart && len(without.seen(ProseSightings)) == 0 {
		return true, ""
	}
	return true, doubt
}
