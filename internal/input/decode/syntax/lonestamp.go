package syntax

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
)

// LoneStamp returns the stamp that has a line to itself, perhaps within a rule or a comment, or nil.
func LoneStamp(text []byte) []byte {
	const ornaments = "#=-*_~/ \t"
	if text = bytes.Trim(text, ornaments); len(text) > MaxLabel {
		return nil
	} else if lead, rest := CutPrefixes(text); len(scan.Trim(rest)) == 0 {
		return lead.Stamp
	}
	return nil
}

// StampAbove is LoneStamp for a syntax with no use for words, where a date and its time may
// stand among some: "Timestamp: 2025-03-14 10:15:30".
func StampAbove(text []byte) []byte {
	if alone := LoneStamp(text); alone != nil || len(text) > 2*MaxLabel || bytes.ContainsAny(text, "{\";\t") {
		return alone
	}
	for at := 0; at < len(text); at++ {
		if at > 0 && !scan.IsSpace(text[at-1]) && text[at-1] != '[' {
			continue
		} else if s, n := stamp.Scan(text[at:]); s.HasDate && s.HasTime && !slices.ContainsFunc(text[at+n:], scan.IsDigit) && !scan.HasPrefix(text[at+n:], ",") {
			return text[at : at+n]
		} else if scan.IsDigit(text[at]) {
			break
		}
	}
	return nil
}

// StampOf returns the stamp that a line gives those below it, or nil.
func (s *Syntax) StampOf(text []byte) []byte {
	if s.Prose || s.Format == PatternFormat || s.Format == TablesFormat {
		return LoneStamp(text)
	}
	return StampAbove(text)
}
