package scan

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/transform"
)

// HeadBytes is how much of a stream is awaited before its beginning is judged.
const HeadBytes = 6

type encodingKind uint8

const (
	Undecided   encodingKind = iota
	OldEightBit              // these three are only in checkpoints of release 1.0
	OldLittleEndian
	OldBigEndian
	Narrow // ASCII stands for itself, so lines are cut first
	Wide   // the stream is decoded before it is cut
)

// EncodingNamed returns nil for a name that it does not know.
func EncodingNamed(name string) encoding.Encoding {
	e, err := htmlindex.Get(name)
	if err != nil || e == encoding.Replacement {
		e, _ = ianaindex.IANA.Encoding(name)
	}
	return e
}

// Transcoder turns a stream's bytes into UTF-8.
type Transcoder struct {
	Kind    encodingKind
	Charset string // empty until the bytes have proved it
	Pending []byte
	// Unrecorded says that an old checkpoint left out which code page was in use.
	Unrecorded bool

	guess   string            // for the last line beyond ASCII, which may have been noise
	decoder *encoding.Decoder // for Charset
	out     []byte
}

// Begin takes the encoding from the user, or else from a byte-order mark. The
// name "utf-16" leaves the order to the mark.
func (t *Transcoder) Begin(head []byte, given string) {
	t.Kind, t.Charset = Narrow, given
	if _, name, marked := charset.DetermineEncoding(head, ""); marked && (given == "" || strings.EqualFold(given, "utf-16")) {
		t.Charset = name
	}
	if t.Charset != "" && string(t.Decode([]byte("0\n"))) != "0\n" {
		t.Kind = Wide
	}
}

// Convert returns the bytes that data completes, in a form that can be cut into lines.
func (t *Transcoder) Convert(data []byte) []byte {
	if t.Kind != Wide {
		return data
	}
	t.out = slices.Grow(t.out[:0], 3*len(data))
	// A character that is cut short is the only error, and waits for its end.
	size, used, _ := t.known().Transform(t.out[:cap(t.out)], data, false)
	t.Pending = bytes.Clone(data[used:])
	return t.out[:size]
}

// Release drops the room that a long line took.
func (t *Transcoder) Release() { t.out = nil }

func (t *Transcoder) known() *encoding.Decoder {
	if t.decoder == nil {
		t.decoder = EncodingNamed(t.Charset).NewDecoder()
	}
	return t.decoder
}

// Decode returns a line as UTF-8, which is valid until the next call.
func (t *Transcoder) Decode(text []byte) []byte {
	if t.Charset == "utf-8" && utf8.Valid(text) { // only to save the copy
		return text
	} else if t.Charset != "" {
		t.out, _, _ = transform.Append(t.known(), t.out[:0], text) // bad bytes become U+FFFD
		return t.out
	}
	// The library sees only 1,024 bytes, and ignores their last character. ASCII
	// tells it nothing, so it is shown what follows. Windows-1252 is its last
	// resort, as for noise on a wire, and binds no later line until Confirm.
	telling := bytes.TrimLeftFunc(text, func(r rune) bool { return r < 0x80 })
	e, name, _ := charset.DetermineEncoding(slices.Concat([]byte{' '}, telling[:min(len(telling), 1024)], []byte{' '}), "")
	if t.guess = name; name == "utf-8" {
		t.Charset = name
		return t.Decode(text)
	}
	t.out, _, _ = transform.Append(e.NewDecoder(), t.out[:0], text)
	return t.out
}

// Confirm is told after each line whether it gave a row, which noise does not.
func (t *Transcoder) Confirm(row bool) {
	if row && t.Charset == "" {
		t.Charset = t.guess
	}
	t.guess = ""
}

// DoubtEncoding warns of a name that was read as Windows-1252, unless its letters beyond ASCII are few
// and of those that the Latin code pages share. Signs such as ° and ³ are no letters, unless one follows.
func DoubtEncoding(names []string) []string {
	for _, name := range names {
		if unshared.MatchString(name) {
			return []string{fmt.Sprintf("the text is not UTF-8, and was read as Windows-1252; if the name %q is wrong, give --encoding, such as windows-1250, windows-1251 or shift_jis", name)}
		}
	}
	return nil
}

var unshared = regexp.MustCompile(`[àãåæèêìïðñòõøùûýþÿÀÃÅÆÈÊÌÏÐÑÒÕØÙÛÝÞœŒŸ]|[³¹£¥¿¯¾¼]\pL|\pL[¹£¥¿¯¾]|[^\x00-\x7f]{3}`)
