package unpack

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	wavPCM        = 1
	wavFloat      = 3
	wavExtensible = 0xfffe
	// A writer that cannot go back to its header leaves 0 there, or a size from here up.
	wavUnknownSize = 0x7fff0000
)

// wavFormat is a "fmt " chunk, up to the start of its extensible form's subformat.
type wavFormat struct {
	Encoding, Channels uint16
	Rate, _            uint32
	FrameSize, Bits    uint16
	_                  [8]byte
	Subformat          uint16
}

// wav gives a row for each frame: its time, and each channel as a share of full scale.
//
// It uses no library, since most stop at two channels and the one that comes nearest,
// github.com/tphakala/go-wav v1.1.1, would lose data in silence: it gives a plain end for
// a cut file, and after 2 GiB of a pipe whose header has a stand-in size. It also refuses
// samples of 12 or 20 bits, and misreads 24 bits in 32 unless the format is extensible.
type wav struct {
	wavFormat
	from   io.Reader
	left   int64 // bytes of samples, or -1 if they go on to the end
	frames int64
	block  []byte
}

func openWAV(_ *job, c content) (io.Reader, error) {
	w := &wav{from: c.stream}
	if err := w.readHeader(); err != nil {
		return nil, err
	}
	if w.Encoding == wavExtensible {
		w.Encoding = w.Subformat
	}
	if w.Channels == 0 || w.Rate == 0 {
		return nil, errors.New("it gives no channels or no rate")
	}
	width := w.FrameSize / w.Channels
	if readable := w.Encoding == wavPCM && width >= 1 && width <= 4 || w.Encoding == wavFloat && (width == 4 || width == 8); !readable {
		return nil, refuse("this WAV file has encoding %#x with %d bits, not PCM or floats; convert it with `sox FILE -e float out.wav`", w.Encoding, w.Bits)
	} else if w.FrameSize%w.Channels != 0 || w.Bits > 8*width {
		return nil, errors.New("its frames do not fit its samples")
	}
	w.block = make([]byte, max(1, 16<<10/int(w.FrameSize))*int(w.FrameSize))
	header := []byte("time (s)")
	for channel := range int(w.Channels) {
		header = fmt.Appendf(header, ",ch%d", channel+1)
	}
	return &table{text: append(header, '\n'), more: w.more}, nil
}

// readHeader stops at the first sample.
func (w *wav) readHeader() error {
	if _, err := io.CopyN(io.Discard, w.from, int64(len("RIFF....WAVE"))); err != nil {
		return err
	}
	var large struct{ _, Data int64 } // the sizes in an RF64 file
	for {
		var chunk struct {
			Name [4]byte
			Size uint32
		}
		if err := binary.Read(w.from, binary.LittleEndian, &chunk); err != nil {
			return err
		}
		if string(chunk.Name[:]) == "data" {
			if w.left = int64(chunk.Size); large.Data > 0 {
				w.left = large.Data
			} else if w.left == 0 || w.left >= wavUnknownSize {
				w.left = -1
			}
			return nil
		}
		var head [32]byte
		size := int64(chunk.Size) + int64(chunk.Size&1)
		n, err := io.ReadFull(w.from, head[:min(size, int64(len(head)))])
		if err == nil {
			_, err = io.CopyN(io.Discard, w.from, size-int64(n))
		}
		switch {
		case err != nil:
			return err
		case string(chunk.Name[:]) == "fmt ":
			_, _ = binary.Decode(head[:], binary.LittleEndian, &w.wavFormat) // head is long enough
		case string(chunk.Name[:]) == "ds64":
			_, _ = binary.Decode(head[:], binary.LittleEndian, &large)
		}
	}
}

func (w *wav) more(dst []byte) ([]byte, error) {
	frameSize, block := int(w.FrameSize), w.block
	if w.left >= 0 && w.left < int64(frameSize) {
		return dst, io.EOF
	} else if w.left >= 0 {
		block = block[:min(w.left, int64(len(block)))]
	}
	// A live recording's frames go on as they come.
	n, err := io.ReadAtLeast(w.from, block, frameSize)
	if part := n % frameSize; err == nil && part > 0 && n+frameSize-part <= len(block) {
		var rest int
		rest, err = io.ReadFull(w.from, block[n:n+frameSize-part])
		n += rest
	}
	if w.left >= 0 {
		if w.left -= int64(n); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	width := frameSize / int(w.Channels)
	for frame := block[:n]; len(frame) >= frameSize; frame = frame[frameSize:] {
		dst = append(appendFloat(dst, float64(w.frames)/float64(w.Rate), 64), ',')
		for at := 0; at < frameSize; at += width {
			dst = append(w.appendSample(dst, frame[at:at+width]), ',')
		}
		dst = endLine(dst)
		w.frames++
	}
	return dst, err
}

func (w *wav) appendSample(dst, sample []byte) []byte {
	switch {
	case w.Encoding == wavFloat && len(sample) == 4:
		return appendFloat(dst, float64(math.Float32frombits(binary.LittleEndian.Uint32(sample))), 32)
	case w.Encoding == wavFloat:
		return appendFloat(dst, math.Float64frombits(binary.LittleEndian.Uint64(sample)), 64)
	case len(sample) == 1: // Only bytes are unsigned.
		return appendFloat(dst, float64(sample[0])/128-1, 64)
	}
	var word [4]byte
	copy(word[4-len(sample):], sample)
	share := float64(int32(binary.LittleEndian.Uint32(word[:]))) / (1 << 31)
	if len(sample) < 4 {
		return appendFloat(dst, share, 32)
	}
	return appendFloat(dst, share, 64)
}
