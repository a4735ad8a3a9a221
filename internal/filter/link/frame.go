package link

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
)

const (
	// magic cannot occur in UTF-8.
	magic = "\xf7\x9d"
	// A stream is of the second version only if its receiver may set δ.
	version, tunableVersion = 1, 2
	// maxFrame fits a datagram that no IPv6 path splits.
	maxFrame = 1200
	// The prefix is magic, version, flags and length.
	prefixSize, stampSize, macSize, crcSize = 6, 4, 16, 4
	minFrame                                = prefixSize + 4 + 1 + crcSize
	maxBody                                 = maxFrame - (prefixSize + 4 + binary.MaxVarintLen64 + stampSize + macSize + crcSize)
	// maxSamples bounds the work that one frame can ask for.
	maxSamples = 4096
)

// A frame's flags.
const (
	flagKey     = 1 << iota // a receiver can start here
	flagEnd                 // the sender has finished
	flagRepairs             // a missing frame may yet come
	flagSigned
	flagReply // from receiver to sender
)

// frame's fields are exported for checkpoints.
type frame struct {
	Flags    byte
	Stream   uint32
	Sequence uint64
	// Stamp is the Unix time of a signed frame.
	Stamp uint32
	Body  []byte
	// Tunable marks a frame of tunableVersion.
	Tunable bool
}

// seal returns the frame's bytes, signed if there is a key.
func (f frame) seal(key []byte) []byte {
	out := append(make([]byte, 0, maxFrame-maxBody+len(f.Body)), magic...)
	if out = append(out, version, f.Flags, 0, 0); f.Tunable {
		out[2] = tunableVersion
	}
	out = binary.AppendUvarint(binary.LittleEndian.AppendUint32(out, f.Stream), f.Sequence)
	out = append(out, f.Body...)
	size := len(out) + crcSize
	if key != nil {
		out[3] |= flagSigned
		size += stampSize + macSize
	}
	binary.LittleEndian.PutUint16(out[4:], uint16(size))
	if key != nil {
		out = binary.LittleEndian.AppendUint32(out, f.Stamp)
		out = append(out, mac(key, out)...)
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
}

func mac(key, message []byte) []byte {
	h := hmac.New(sha256.New, key)
	h.Write(message)
	return h.Sum(nil)[:macSize]
}

// refusal is why a frame with a good checksum is not used. It is also the warning.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errVersion   refusal = "DKF frames of another format version were ignored: upgrade lagtop"
	errMalformed refusal = "malformed DKF frames were ignored: check the sender against docs/format-link.md"
	errUnsigned  refusal = "unsigned DKF frames were refused: give the sender the same --key-file"
	errForged    refusal = "DKF frames signed with another key were refused: give both ends the same --key-file"
	errStale     refusal = "signed DKF frames over 2 minutes from this clock were refused as replays: set both clocks"
	errEarly     refusal = "signed DKF frames stamped before this run began were refused, as an earlier run may have used them: start the receiver first, or keep --state, and set both clocks"
	errStreams   refusal = "frames of more than 32 DKF senders at once were ignored: spread them over several sources"
	errChannels  refusal = "channels beyond the 2048 that a DKF link can carry were ignored"
	errUnchecked refusal = "the DKF frames are signed, but nothing checks them: add --key-file"
	errJoined    refusal = "a DKF sender was already running when it was first heard, so its samples begin at the next key frame, and any frames before that are skipped"
)

// open reads a frame that find returned. Its body shares raw's storage.
func open(raw, key []byte) (frame, error) {
	if raw[2] != version && raw[2] != tunableVersion {
		return frame{}, errVersion
	}
	f, end := frame{Flags: raw[3], Tunable: raw[2] == tunableVersion}, len(raw)-crcSize
	if f.Flags&flagSigned != 0 {
		if len(raw) < minFrame+stampSize+macSize {
			return f, errMalformed
		}
		if end -= macSize; key != nil && !hmac.Equal(raw[end:end+macSize], mac(key, raw[:end])) {
			return f, errForged
		}
		end -= stampSize
		f.Stamp = binary.LittleEndian.Uint32(raw[end:])
	} else if key != nil {
		return f, errUnsigned
	}
	c := cursor{rest: raw[prefixSize:end]}
	f.Stream = binary.LittleEndian.Uint32(c.take(4))
	f.Sequence, f.Body = c.below(1<<62), c.rest
	if c.failed || f.Flags >= flagReply<<1 {
		return f, errMalformed
	}
	return f, nil
}

// find returns the first whole frame with a good checksum as data[start:end].
// If there is none, end is 0 and no frame can begin before start, whatever
// follows. It looks past an unfinished frame, whose length may be damaged.
func find(data []byte) (start, end int) {
	start = len(data)
	for at := 0; ; at++ {
		skip := bytes.IndexByte(data[at:], magic[0])
		if skip < 0 {
			return start, 0
		}
		at += skip
		rest := data[at:]
		if len(rest) > 1 && rest[1] != magic[1] {
			continue
		}
		size := maxFrame
		if len(rest) >= prefixSize {
			size = int(binary.LittleEndian.Uint16(rest[4:]))
		}
		switch {
		case size < minFrame || size > maxFrame:
		case size > len(rest):
			start = min(start, at)
		case crc32.ChecksumIEEE(rest[:size-crcSize]) == binary.LittleEndian.Uint32(rest[size-crcSize:]):
			return at, at + size
		}
	}
}

// Sniff reports whether data holds a whole frame anywhere.
func Sniff(data []byte) bool {
	_, end := find(data)
	return end > 0
}

// MayBegin reports, quickly, whether a frame could begin in data.
func MayBegin(data []byte) bool { return bytes.IndexByte(data, magic[0]) >= 0 }

// cursor gives zeros once it has failed, so that one check at the end serves.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) take(size int) []byte {
	if len(c.rest) < size {
		c.failed = true
		return make([]byte, size)
	}
	taken := c.rest[:size]
	c.rest = c.rest[size:]
	return taken
}

func (c *cursor) byte() byte { return c.take(1)[0] }

// below reads a uvarint that must be less than limit.
func (c *cursor) below(limit uint64) uint64 {
	v, size := binary.Uvarint(c.rest)
	if size <= 0 || v >= limit {
		c.failed = true
		return 0
	}
	c.rest = c.rest[size:]
	return v
}

func (c *cursor) varint() int64 {
	v, size := binary.Varint(c.rest)
	c.failed = c.failed || size <= 0
	c.rest = c.rest[max(size, 0):]
	return v
}
