package syntax

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// classify returns the list that a container belongs in, or nil if its values
// are all of one time.
func (p *Parser) classify(value []byte, found *branches, top bool) *[]branch {
	if value[0] == '{' {
		// pandas keys values by row number or by time, and a database its rows by anything.
		opening := scan.TrimLeft(value[1:])
		numbered := len(opening) > 1 && scan.IsDigit(opening[1])
		if !numbered && !p.Known.Document {
			return nil
		}
		key, first, long := scan.FirstOf(value, seriesLength)
		switch {
		case first == nil || !long && !isTime(key), !numbered && (first[0] != '{' || !isTimedRow(first)):
			return nil
		case first[0] == '{':
			return &found.batches
		}
		return &found.series
	}
	_, first, long := scan.FirstOf(value, seriesLength)
	switch {
	case first == nil:
		return nil
	case first[0] == '{':
		if top || long || describesRow(first) || typesValues(value) {
			return &found.batches
		}
	case first[0] == '[':
		if _, cell, _ := scan.FirstOf(first, 1); long || found.names != nil || cell != nil && isTime(scan.Unquote(cell)) {
			return &found.batches
		}
	case long && p.Known.Document, found.timed, isTime(scan.Unquote(first)) && !top && !isRow(value):
		found.timed = found.timed || isTime(scan.Unquote(first))
		return &found.series
	}
	return nil
}

// isRow reports whether the time that begins a list is followed by readings, and not by more times.
func isRow(list []byte) bool {
	m := scan.MembersOf(list)
	m.Next()
	return m.Next() && IsNumber(m.Value) && !isTime(m.Value)
}

// holdsObject reports whether a string is itself JSON, as a broker's payload is.
func holdsObject(value []byte) bool {
	if !scan.HasPrefix(value, `"{\"`) {
		return false
	}
	return json.Valid(scan.Unquote(value))
}

// beginsWithTime reports whether a list is of names, the first of them a clock's.
func beginsWithTime(list []byte) bool {
	_, first, _ := scan.FirstOf(list, 1)
	return scan.HasPrefix(first, `"`) && vocab.TitleOf(string(first)).NamesClock()
}

func isTime(text []byte) bool {
	value, err := strconv.ParseFloat(string(text[:min(len(text), 24)]), 64)
	return err == nil && stamp.EpochUnit(value) > 0 || err != nil && IsStamp(text)
}

// describesRow reports whether an object has a time, a first offset of 0 or a name of its own.
func describesRow(object []byte) bool {
	for m := scan.MembersOf(object); m.Next(); {
		var buffer [16]byte
		key := append(buffer[:0], m.Key[:min(len(m.Key), len(buffer))]...)
		word := string(bytes.ToLower(key))
		stem, unit, _ := strings.Cut(word, "_")
		if vocab.Among(word, vocab.TimeWords) || vocab.Among(stem, " offset dt t time ") && vocab.SecondsIn(unit) > 0 && len(bytes.Trim(m.Value, "0.")) == 0 ||
			vocab.Among(word, " id name key path metric tag sensor device channel n bn ") || isTime(scan.Unquote(m.Value)) {
			return true
		}
	}
	return false
}

// typesValues reports whether each object of a list is little more than a value and a type that is its alone.
func typesValues(list []byte) bool {
	var types [][]byte
	for item := scan.MembersOf(list); item.Next(); {
		var kind []byte
		members, valued := 0, false
		if item.Value[0] != '{' {
			return false
		}
		for m := scan.MembersOf(item.Value); m.Next(); members++ {
			if valued = valued || string(m.Key) == "value"; string(m.Key) == "type" && m.Value[0] == '"' {
				kind = m.Value
			}
		}
		if !valued || kind == nil || members > 3 || slices.ContainsFunc(types, func(seen []byte) bool { return bytes.Equal(seen, kind) }) {
			return false
		}
		types = append(types, kind)
	}
	return true
}

// isTimedRow reports whether an object has a time, and no list.
func isTimedRow(object []byte) (timed bool) {
	for m := scan.MembersOf(object); m.Next(); {
		if m.Value[0] == '[' {
			return false
		}
		timed = timed || isTime(scan.Unquote(m.Value))
	}
	return timed
}
