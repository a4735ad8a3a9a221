package sources

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func TestFramesForAStreamOutlastAnOutage(t *testing.T) {
	t.Parallel()
	const outages, each = 3, 3 * unansweredFrames
	b := serve(t, nil)
	b.keep(jetstream.StreamConfig{})
	address := b.address("nats", "rig/oven")
	at := subscribed(t, address, Options{}).stop()

	b.down()
	d, sent := dial(t, address, Options{Follow: true}), 0
	burst := func() {
		for range each {
			send(t, d, fmt.Sprint(sent))
			sent++
		}
	}
	for i := range outages {
		burst()
		b.up()
		reaches(t, d, Reading)
		if burst(); i < outages-1 {
			b.down() // with frames on their way
			reaches(t, d, Retrying)
		}
	}
	check(t, d.Close())
	equal(t, "dropped", d.Status().Dropped, 0)

	w := subscribed(t, address, Options{Resume: at})
	w.Drain()
	check(t, w.result())
	next := 0
	for _, c := range w.all() {
		var n int
		if _, err := fmt.Sscan(string(c.Data), &n); err != nil || n > next {
			t.Fatalf("%q came where %d or a repeat was due", c.Data, next)
		}
		next = max(next, n+1)
	}
	equal(t, "frames stored", next, sent)
}

func TestFramesThatNoStreamGetsAreCounted(t *testing.T) {
	t.Parallel()
	b := serve(t, nil)
	b.keep(jetstream.StreamConfig{MaxMsgSize: 10})
	kept, plain := dial(t, b.address("nats", "rig/oven"), Options{}), dial(t, b.address("nats", "other"), Options{})
	send(t, kept, strings.Repeat("x", 11))
	warns(t, kept, "refused frames")

	b.down()
	reaches(t, kept, Retrying)
	reaches(t, plain, Retrying)
	send(t, plain, "1", "2")
	equal(t, "dropped with no stream", plain.Status().Dropped, 2)
	const room = 16
	send(t, kept, slices.Repeat([]string{strings.Repeat("x", unstoredBytes/room-frameOverhead)}, room+3)...)
	equal(t, "dropped for want of room", kept.Status().Dropped, 3)
	check(t, kept.Close())
	equal(t, "dropped in all", kept.Status().Dropped, room+3)
}

func TestTheWatermarkNeverPassesAMessage(t *testing.T) {
	t.Parallel()
	b := serve(t, nil)
	b.keep(jetstream.StreamConfig{})
	address := b.address("nats", "rig/oven")
	at := subscribed(t, address, Options{}).stop()
	want := b.store(0, 5)

	w := open(t, address, Options{Resume: at})
	w.gate.Lock()
	reaches(t, w.start(), Reading)
	equal(t, "watermark with a backlog", w.Status().Watermark.Unix(), 0)
	w.gate.Unlock()
	w.shows("rig.oven", want)
	quietFrom := time.Now()
	await(t, "a watermark in the silence", func() bool { return w.Status().Watermark.After(quietFrom) }, true)

	b.manage(func(js jetstream.JetStream) error { return js.DeleteStream(t.Context(), "RIG") })
	await(t, "no watermark without a stream", func() bool { return w.Status().Watermark.IsZero() }, true)
}
