package decode

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// inTwoSpells writes rows a second apart, whose word changes once, 600 s after the first.
func inTwoSpells(header string, first time.Time) string {
	text := header
	for i := range 1500 {
		text += fmt.Sprintf("%s,%s,%v,%v\n", first.Add(time.Duration(i)*time.Second).Format(time.TimeOnly), []string{"up", "down"}[min(1, i/600)], valueA(i), valueB(i))
	}
	return text
}

func TestAStateThatChangesAtMidnightIsNoKey(t *testing.T) {
	r := decodeFile(t, inTwoSpells("time,leg,a,b\n", time.Date(2025, 3, 14, 23, 50, 0, 0, time.UTC)), Options{})
	if r.names() != "a|b" || len(r.Warnings) > 0 {
		t.Error(r.summary())
	}
}

func TestAKeyInLongRunsIsToldUnlessTheyShareTimes(t *testing.T) {
	if r := decodeFile(t, inTwoSpells("time,device,a,b\n", start), Options{}); !r.warns("long runs") {
		t.Error(r.summary())
	}
	blocks := "time,device,a\n" + render("«iso»,p,«a»", 300, time.Second) + render("«iso»,q,«b»", 300, time.Second)
	if r := decodeFile(t, blocks, Options{}); len(r.Warnings) > 0 {
		t.Error(r.summary())
	}
}

func TestStampsBetweenTablesAreTold(t *testing.T) {
	input := render("«unix»\n      space   work\npool  a  b\n----  -  -\ntank  «a»  «b»", 300, 5*time.Second)
	if r := decodeFile(t, input, Options{}); !r.warns("lags are in rows") {
		t.Error(r.summary())
	}
	if r := decodeFile(t, input, Options{Rated: true}); r.warns("lags are in rows") {
		t.Error(r.summary())
	}
}

func TestSubtotalsAreTold(t *testing.T) {
	input := "part,a,b\n" + strings.Repeat(render("ok,«a»,«b»", 40, 0)+"Subtotal,900,4000\n", 5)
	if r := decodeFile(t, input, Options{}); !r.warns("sum up") {
		t.Error(r.summary())
	}
}

func TestTurkishReadAsWesternIsTold(t *testing.T) {
	if r := decodeFile(t, encoded(t, "windows-1254", "Sıcaklık,Basınç\n"+render("«a»,«b»", 40, 0)), Options{}); !r.warns("--encoding") {
		t.Error(r.summary())
	}
}
