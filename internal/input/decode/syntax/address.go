package syntax

import (
	"bytes"
	"net"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

const addressSize = len("24:6F:28:AA:10:3C")

// AddressLength returns that of the MAC address that begins text, or 0.
func AddressLength(text []byte) int {
	if addressAt(text, 0) {
		return addressSize
	}
	return 0
}

// addressAt reports whether a MAC address begins at a place in text.
func addressAt(text []byte, from int) bool {
	if from < 0 || from+addressSize > len(text) || text[from+2] != ':' || text[from+addressSize-3] != ':' {
		return false
	}
	_, err := net.ParseMAC(string(text[from : from+addressSize]))
	return err == nil
}

// inAddress reports whether the colon at i is one of an address's.
func inAddress(text []byte, i int) bool {
	if (i < 3 || text[i-3] != ':') && (i+3 >= len(text) || text[i+3] != ':') { // as for nearly every label
		return false
	}
	for from := i - 2; from > i-addressSize+2; from -= 3 {
		if addressAt(text, from) {
			return true
		}
	}
	return false
}

// takeAddress makes an address before a line's first label the sender's tag, and returns the label.
func (p *Parser) takeAddress(label []byte) []byte {
	from := bytes.IndexByte(label, ':') - 2
	if !addressAt(label, from) || !scan.HasPrefix(label[from+addressSize:], " ") {
		return label
	}
	p.Lead.Tag = label[from : from+addressSize]
	return scan.TrimLeft(label[from+addressSize:])
}
