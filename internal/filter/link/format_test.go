package link

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"testing"
)

// The frozen stream uses every model, shape and record. It must decode to these
// bits on every processor and in every later version.
func TestBitIdenticalFrozenStream(t *testing.T) {
	data, err := os.ReadFile("../../../testdata/formats/link-v1.dkf")
	if err != nil {
		t.Fatal(err)
	}
	r, out := readFile(t, data, 1000)
	hash := sha256.New()
	for i, row := range out.Rows {
		fmt.Fprintf(hash, "%x %d %v", row.Time, row.Clock, row.Break)
		for at := out.Start(i); at < row.End; at++ {
			channel := r.Channels()[out.Channels[at]]
			fmt.Fprintln(hash, channel.Name, channel.Wraps, channel.Held, math.Float64bits(out.Values[at]))
		}
	}
	const want = "eeecf2c9fafb76054e1da6bc7cc27c4edc97d0f8b3f2512f0b6d2ca9794b21aa"
	if got := hex.EncodeToString(hash.Sum(nil)); got != want || r.Stats().Warnings != nil {
		t.Errorf("%d samples hash to %s; %+v", len(out.Values), got, r.Stats())
	}
}

func TestTheManualsExample(t *testing.T) {
	page, err := os.ReadFile("../../../docs/format-link.md")
	if err != nil {
		t.Fatal(err)
	}
	_, page, _ = bytes.Cut(page, []byte("This stream carries"))
	var data []byte
	for _, line := range regexp.MustCompile(`(?m)^((?:[0-9a-f]{2} )+) `).FindAllSubmatch(page, -1) {
		if data, err = hex.AppendDecode(data, bytes.ReplaceAll(line[1], []byte(" "), nil)); err != nil {
			t.Fatal(err)
		}
	}
	r, out := readFile(t, data, 1)
	if !slices.Equal(out.Values, []float64{21.5, 21.5, 21.5, 23, 23.25, 23.5}) || out.Rows[5].Time != 1.5 ||
		r.Channels()[0].Name != "oven" || r.Stats().Warnings != nil {
		t.Errorf("%+v, %+v", out, r.Stats())
	}
}

func TestARowMaySpanFrames(t *testing.T) {
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprint("noise", i, "x"))
	}
	s := newSensor(t, TransmitterConfig{}, startTime, names...)
	for row := range 20 {
		s.read(row)
	}
	s.End()
	if r, out := readFile(t, bytes.Join(s.Take(), nil), 999); judge(t, r, out) != s.taken || len(out.Rows) != 20 {
		t.Errorf("%d samples in %d rows", len(out.Values), len(out.Rows))
	}
}
