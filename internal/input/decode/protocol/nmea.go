package protocol

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
)

const unknownDoubt = "sentences that lagtop does not know give a channel for each field that is a number, named by its place; times and codes may be among those, and letters for a side or a unit are not applied; leave them out with --ignore"

// NMEA reads a sentence of NMEA 0183. One that is not in the table gives a
// channel for each field that is a number.
func (p *Parser) NMEA(line []byte) bool {
	tags, text, sound := cutTagBlocks(line)
	if len(text) < 6 || text[0] != '$' && text[0] != '!' || text[1]-'A' >= 26 {
		return false
	}
	body, sum, summed := cut(text[1:], '*')
	c := make(cells, 0, 32)
	for cell := range bytes.SplitSeq(body, []byte(",")) {
		c = append(c, bytes.TrimSpace(cell))
	}
	if len(c) < 2 || len(c[0]) < 4 || len(c[0]) > 8 {
		return false
	}
	if !sound || summed && !checksumHolds(body, sum) {
		p.Problem = "wrong NMEA checksum"
		return false
	}
	address, kind := c[0], string(c[0][2:])
	s, known := sentences[kind]
	if address[0] == 'P' {
		if len(c[1]) == 2 && c[1][0]-'0' <= 9 && (string(address) == "PSXN" || string(address) == "PUBX") {
			address = body[:len(address)+3]
		}
		s, known = sentences[string(address)]
	}
	if !summed && (p.Guessing && !known || p.State.Summed) {
		p.Problem = "no NMEA checksum"
		return false
	}
	p.State.Summed = p.State.Summed || summed
	if text[0] == '$' { // and not AIS, which is not measurements
		p.noteTime(tags.time, kind, c.at(s.time), c)
		p.addFields(p.ofSource(tags.source, address), kind, &s, known, c)
	}
	// A logger's stamps also cover the sentences that have no time.
	if f := &p.State.Fix; !p.Stamped && f.Known {
		p.Stamp, p.Title = p.format(float64(f.Day)+f.Seconds), "time (s)"
	}
	p.Emit()
	return true
}

// tagBlock is what a network adds before a sentence.
type tagBlock struct{ source, time []byte }

// cutTagBlocks removes the header of IEC 61162-450, and each "\s:mast,c:1741947330*5A\".
func cutTagBlocks(line []byte) (tags tagBlock, rest []byte, sound bool) {
	rest, sound = bytes.TrimPrefix(line, []byte("UdPbC")), true
	for len(rest) > 0 && rest[0] == '\\' {
		var block []byte
		block, rest, _ = cut(rest[1:], '\\')
		block, sum, summed := cut(block, '*')
		sound = sound && (!summed || checksumHolds(block, sum))
		for tag := range bytes.SplitSeq(block, []byte(",")) {
			switch key, value, _ := cut(tag, ':'); string(key) {
			case "s":
				tags.source = value
			case "c":
				tags.time = value
			}
		}
	}
	return tags, rest, sound
}

func checksumHolds(body, sum []byte) bool {
	var x byte
	for _, c := range body {
		x ^= c
	}
	want, err := strconv.ParseUint(string(sum[:min(2, len(sum))]), 16, 8)
	return err == nil && byte(want) == x
}

// ofSource keeps apart the devices of a network that share a talker. All but the
// first have their source before their names.
func (p *Parser) ofSource(source, address []byte) []byte {
	if len(source) == 0 || len(source) > longestSender || p.firstSpelling(hash(address), source) == string(source) {
		return address
	}
	return p.join(source, []byte("/"), address)
}

func (p *Parser) addFields(address []byte, kind string, s *sentence, known bool, c cells) {
	switch {
	case kind == "XDR":
		for i := 1; i+3 < len(c); i += 4 {
			p.add(p.join(address, []byte("."), c[i+3], []byte("_"), c[i]), c[i+1])
		}
	case !known:
		var digits [8]byte
		p.Doubt = unknownDoubt
		for i := 1 + bytes.Count(address, []byte(",")); i < len(c); i++ {
			p.add(p.join(address, strconv.AppendInt(append(digits[:0], '.'), int64(i), 10)), c[i])
		}
	case !p.isVoid(kind, s, c):
		if kind == "MWV" { // relative and true wind share the sentence
			address = p.join(address, []byte("."), c.at(2))
		}
		for _, r := range s.readings {
			p.addReading(address, r, c)
		}
	}
}

// isVoid follows the fix, as an old VTG has no status of its own and gives zeros without one.
func (p *Parser) isVoid(kind string, s *sentence, c cells) bool {
	void := s.void(c)
	if kind == "GGA" || kind == "RMC" {
		p.State.Fix.Void = void
	}
	return void || kind == "VTG" && len(c.at(s.mode)) == 0 && p.State.Fix.Void
}

func (p *Parser) addReading(address []byte, r reading, c cells) {
	text, factor := c.at(r.field), 1.0
	if len(text) == 0 {
		text, factor = r.standIn(c)
	}
	value, ok := number.Parse(text)
	if !ok || value == 0 && strings.HasSuffix(r.name, "dop") { // which means none
		return
	}
	if r.kind == position {
		value = math.Floor(value/100) + math.Mod(value, 100)/60
	}
	if (r.kind == position || r.kind == sided) && bytes.ContainsAny(c.at(r.field+1), "SWL") {
		factor = -1
	}
	if r.kind == position || factor != 1 {
		text = p.format(value * factor)
	}
	f := Field{Name: p.join(address, []byte("."), []byte(r.name)), Text: text}
	if r.kind == bearing || r.name == "longitude" || r.name == "wind_angle" {
		f.Wraps = 360
	}
	p.Fields = append(p.Fields, f)
}
