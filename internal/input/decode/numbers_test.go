package decode

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestRowsOfBareNumbersAreReadAsLineByLine(t *testing.T) {
	odd := []string{"1,2", "1,2,3,4", "1,,3", "1,2,3,", "1,2,x", "+1,2e3,.5", "1,2,3 ", " 1, 2, 3", "# note", "", "-,2,3", "1,2,3\r\r"}
	for seed, form := range [][2]string{{",", "\n"}, {",", "\r\n"}, {" ", "\n"}, {"\t", "\n"}} {
		rng, input := rand.New(rand.NewPCG(uint64(seed), 1)), new(strings.Builder)
		input.WriteString("a,b,c\n")
		for i := range 8000 {
			if i > 3000 && rng.IntN(100) == 0 {
				fmt.Fprintln(input, odd[rng.IntN(len(odd))])
			}
			fmt.Fprintf(input, "%.3f,%d,%.6f\n", rng.NormFloat64(), rng.IntN(999)-500, 100*rng.NormFloat64())
		}
		text := strings.NewReplacer(",", form[0], "\n", form[1]).Replace(input.String())
		want := decodeChunks(text, Options{}, 3)
		for _, size := range []int{500, len(text)} {
			if got := decodeChunks(text, Options{}, size); got.String() != want.String() || got.count("b") < 8000 {
				t.Errorf("%q in chunks of %d: got %s, want %s", form, size, got.summary(), want.summary())
			}
		}
	}
}

func TestTheBytesOfAFrameAreHexadecimal(t *testing.T) {
	table := func(header string) (input string) {
		for i := range 300 {
			input += fmt.Sprintf("%d.5,%02X,%02d,%02X,00\n", i, i*7%256, 10+i*3%80, i*11%256)
		}
		return header + "\n" + input
	}
	frames := table("time (s),d0,d1,d2,d3")
	r := decodeFile(t, frames, Options{})
	first, _ := r.series("d0")
	second, _ := r.series("d1")
	if len(first) != 300 || first[4] != 28 || len(second) != 300 || second[0] != 16 {
		t.Error(r.summary())
	}
	checkRoundTrip(t, frames, Options{})
	if r = decodeFile(t, table("time (s),status,a,crc,b"), Options{}); r.names() != "a|b" || !r.warns(`"status" (hexadecimal codes`) {
		t.Error(r.summary())
	}
}

func TestAHeadingMayListItsMissingValues(t *testing.T) {
	rows := "time,a\n" + render("«iso»,«a»", 100, time.Second) + "2025-03-14T11:00:00Z,-1.00e+05\n2025-03-14T11:00:01Z,-1.00e+05\n"
	if r := decodeFile(t, "# Missing data values: Speed = -9999.9, a = -1.00e+05\n"+rows, Options{}); r.count("a") != 100 {
		t.Error(r.summary())
	}
}

func TestASignInBracketsStands(t *testing.T) {
	values, _ := decodeFile(t, "t,a\n"+strings.Repeat("x,(+835)\nx,(-3)\nx,(2.5)\n", 9), Options{}).series("a")
	if !slices.Equal(values[:3], []float64{835, -3, -2.5}) {
		t.Error(values)
	}
}
