package rules

import (
	"fmt"
	"testing"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
)

func TestThePartsOfATimeAddUpInAnyOrder(t *testing.T) {
	want := "1741947330.25" // 2025-03-14T10:15:30.25Z
	for row, columns := range map[string][]layout.Column{
		"250,10:15:30,14.03.2025": {{Unit: "ms"}, {Holds: "time of day"}, {Holds: "stamp"}},
		"250314,101530.25":        {{Format: "%y%m%d"}, {Holds: "time of day"}},
		"30.25,1015,14,3,2025":    {{Unit: "s"}, {Holds: "hhmm"}, {Holds: "day"}, {Holds: "month"}, {Holds: "year"}},
	} {
		for i := range columns {
			columns[i].Role = layout.Time
		}
		r := Compile(&layout.Layout{Syntax: layout.Table, Separator: ",", Columns: columns, Clock: layout.Clock{Kind: layout.Calendar}})
		cells, _ := r.Table.Split(nil, []byte(row))
		if at, ok := r.Plan.Clock.Read(cells, nil); !ok || fmt.Sprintf("%.2f", at) != want {
			t.Errorf("%q is %.2f, %v", row, at, ok)
		}
	}
}

func TestASavedClockCountsOn(t *testing.T) {
	r := Compile(&layout.Layout{Syntax: layout.Table, Separator: ",", Columns: []layout.Column{{Name: "a", Role: layout.Channel}}, Clock: layout.Clock{Step: 0.5, Offset: 10}})
	r.Plan.Clock.Count()
	r.Plan.Clock.SetStep(2)
	r.Plan.Clock.Count()
	if at := Restore(r.Save()).Plan.Clock.Count(); at != 12.5 {
		t.Errorf("the third row is at %v", at)
	}
}
