package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

// read returns a page's words and the number of its figures, and fails on anything that could run or be fetched.
func read(t *testing.T, snap *view.Snapshot) (words string, figures int) {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, viewtest.New(snap), snap, Origin{Command: "lagtop report <x>.csv"}); err != nil {
		t.Fatal(err)
	} else if out.Len() >= 2_000_000 {
		t.Errorf("%d bytes", out.Len())
	}
	var all strings.Builder
	for tokens := html.NewTokenizer(&out); tokens.Next() != html.ErrorToken || !errors.Is(tokens.Err(), io.EOF); {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			all.WriteString(token.Data)
		case token.Type == html.EndTagToken && token.Data == "svg":
			figures++
		case slices.Contains([]string{"script", "img", "image", "link", "iframe"}, token.Data) || slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
			return a.Key == "src" || strings.HasPrefix(a.Key, "on") || strings.HasSuffix(a.Key, "href") && a.Val[0] != '#' || strings.Contains(a.Val, "NaN") || strings.Contains(a.Val, "Inf")
		}):
			t.Errorf("the page has %.200s", token)
		}
	}
	return all.String(), figures
}

func TestThePageSaysItAll(t *testing.T) {
	dated := viewtest.Rig()
	dated.Timebase = sample.Timebase{Clock: sample.Calendar, Origin: 1_741_989_600, Step: 10, Seconds: 10}
	dated.Past.Shift = -dated.Timebase.Origin
	dated.Events = []view.Event{{Kind: view.ChannelStuck, Channel: "room", Value: 21, Clock: sample.Calendar, At: dated.Timebase.TimeOf(900)}}
	for snap, wants := range map[*view.Snapshot][]string{
		dated:               {"heater leads outlet by 7 min", "2025-03-14 22:00:00 to 2025-03-15 14:39:50 UTC", "2025-03-15 00:30:00room stuck at 21, and stayed so", "lagtop report <x>.csv", "skipped line 6000"},
		viewtest.Plant():    {"dead time", "fitted response", "unconfirmed"},
		viewtest.Named("a"): {"A lag needs two channels."},
		viewtest.Named():    {"0 channels"},
	} {
		words, _ := read(t, snap)
		for _, want := range wants {
			if !strings.Contains(words, want) {
				t.Errorf("%q is not in %q", want, strings.Fields(words[strings.LastIndex(words, "}"):]))
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "</text></svg><script>\x1b\u202e\"'&<img src=x onerror=y>"
	s := viewtest.Plant()
	for i := range s.Channels {
		s.Channels[i].Name = fmt.Sprint(i, hostile)
	}
	s.Sources[0] = view.Source{Name: hostile, Address: hostile, Format: hostile, Problem: hostile, Layouts: []string{hostile}, Skips: []view.Skip{{Text: hostile}}}
	s.Warnings, s.Settings.Values, s.Events = []string{hostile}, []string{hostile}, []view.Event{{Kind: hostile, Text: hostile}}
	if words, _ := read(t, s); !strings.Contains(words, `0</text></svg><script>\x1b\u202e"'&<img`) || strings.ContainsAny(words, "\x1b\u202e") {
		t.Errorf("got %s", words)
	}
}

func TestAPageStaysSmall(t *testing.T) {
	for _, channels := range []int{64, 3000} {
		s := viewtest.Named(slices.Repeat([]string{""}, channels)...)
		for i := range s.Channels {
			s.Channels[i].Name = fmt.Sprint(i, strings.Repeat("&", 40))
			for j := max(0, i-64); j < i; j++ {
				f := viewtest.Lag(j, i, int64(i-j), 0.9)
				f.Link = finding.Direct
				s.Pairs = append(s.Pairs, f)
			}
			for k := 0; k < 15 && i < 64; k++ {
				s.Events = append(s.Events, view.Event{Kind: view.Marked, At: math.Mod(float64(37*len(s.Events)), 600), Text: strings.Repeat("<", 1000)})
			}
		}
		if _, figures := read(t, s); figures < 64+1+8 {
			t.Errorf("%d channels have %d figures", channels, figures)
		}
	}
}
