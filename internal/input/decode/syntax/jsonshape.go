package syntax

import (
	"bytes"
	"encoding/json"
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
		if top || long || describesRow(first) {
			return &found.batches
		}
	case first[0] == '[':
		if _, cell, _ := scan.FirstOf(first, 1); long || found.names != nil || cell != nil && isTime(scan.Unquote(cell)) {
			return &found.batches
		}
	case long && p.Known.Document, found.timed, isTime(scan.Unquote(first)) && !top:
		found.timed = found.timed || isTime(scan.Unquote(first))
		return &found.series
	}
	return nil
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

// describesRow reports whether an object has a time or a name of its own.
func describesRow(object []byte) bool {
	members, typed, valued := 0, false, false
	for m := scan.MembersOf(object); m.Next(); {
		var buffer [16]byte
		key := append(buffer[:0], m.Key[:min(len(m.Key), len(buffer))]...)
		word := string(bytes.ToLower(key))
		stem, unit, _ := strings.Cut(word, "_")
		if vocab.Among(word, vocab.TimeWords) || vocab.Among(stem, " offset dt t time ") && vocab.SecondsIn(unit) > 0 ||
			vocab.Among(word, " id name key path metric tag sensor device channel n bn ") || isTime(scan.Unquote(m.Value)) {
			return true
		}
		members, typed, valued = members+1, typed || word == "type" && m.Value[0] == '"', valued || word == "value"
	}
	return typed && valued && members <= 3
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
