package unpack

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"testing"
	"testing/iotest"
)

func little(values ...any) (data []byte) {
	for _, v := range values {
		if text, ok := v.(string); ok {
			v = []byte(text)
		}
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

// wave is at 8 kHz, and extensible if it has over two channels. A size of -1 is the true one.
func wave(encoding, channels, width uint16, size int64, samples []byte) []byte {
	if size < 0 {
		size = int64(len(samples))
	}
	format := little(encoding, channels, uint32(8000), uint32(0), channels*width, 8*width)
	if channels > 2 {
		format = little(uint16(wavExtensible), format[2:], uint16(22), 8*width, uint32(0), encoding, [14]byte{})
	}
	return little("RIFF\x00\x00\x00\x00WAVE", "JUNK", uint32(3), "odd\x00", "fmt ", uint32(len(format)), format, "data", uint32(size), samples)
}

func TestWAVEncodings(t *testing.T) {
	const want = "time (s),ch1,ch2,ch3\n0,-1,0,0.5\n"
	for _, data := range [][]byte{
		wave(wavPCM, 3, 1, -1, []byte{0, 128, 192}),
		wave(wavPCM, 3, 2, -1, little([]int16{-1 << 15, 0, 1 << 14})),
		wave(wavPCM, 3, 3, -1, []byte{0, 0, 0x80, 0, 0, 0, 0, 0, 0x40}),
		wave(wavPCM, 3, 4, -1, little([]int32{-1 << 31, 0, 1 << 30})),
		wave(wavFloat, 3, 4, -1, little([]float32{-1, 0, 0.5})),
		wave(wavFloat, 3, 8, -1, little([]float64{-1, 0, 0.5})),
	} {
		read(t, append(data, "LIST\x04\x00\x00\x00INFO"...), Options{}).gives(t, want)
	}
	// A converter's bits may fill only the top of a sample.
	for _, c := range []struct{ width, bits uint16 }{{2, 12}, {3, 20}, {4, 24}} {
		data := little("RIFF\x00\x00\x00\x00WAVEfmt ", uint32(16), uint16(wavPCM), uint16(1), uint32(8000), uint32(0), c.width, c.bits, "data", uint32(c.width))
		read(t, append(data, []byte{0, 0, 0, 0x40}[4-c.width:]...), Options{}).gives(t, "time (s),ch1\n0,0.5\n")
	}
	read(t, wave(7, 2, 1, -1, nil), Options{}).fails(t, "sox")
	read(t, wave(wavPCM, 0, 2, -1, nil), Options{}).fails(t, "damaged")
}

func TestWAVLengths(t *testing.T) {
	const want = "time (s),ch1,ch2\n0,0.5,-0.5\n0.000125,0.25,0\n"
	samples := little([]int16{1 << 14, -1 << 14, 1 << 13, 0})
	for _, size := range []int64{-1, 0, 0x7fffffff, 0xffffffff} {
		data := wave(wavPCM, 2, 2, size, samples)
		read(t, data, Options{}).gives(t, want)
		text, err := io.ReadAll(Options{}.Unpack(bufio.NewReader(iotest.OneByteReader(bytes.NewReader(data))), nil, nil))
		result{text: string(text), err: err}.gives(t, want)
	}
	large := little("RF64\xff\xff\xff\xffWAVE", "ds64", uint32(28), int64(0), int64(len(samples)), [12]byte{}, wave(wavPCM, 2, 2, 0xffffffff, samples)[12:], "LIST")
	read(t, large, Options{}).gives(t, want)
	for _, more := range []string{"", "\x01\x02\x03"} {
		if r := read(t, append(wave(wavPCM, 2, 2, 400, samples), more...), Options{}); r.text != want || !errors.Is(r.err, io.ErrUnexpectedEOF) {
			t.Errorf("a cut file gives %q, %v", r.text, r.err)
		}
	}
}
