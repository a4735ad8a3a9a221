package sources

import (
	"testing"
	"time"
)

func TestASenderThatAnnouncedAPauseKeepsItsName(t *testing.T) {
	for announced, want := range map[time.Duration]string{0: "127.0.0.1", 10 * time.Second: "127.0.0.1#2"} {
		peers := map[string]string{}
		table := newSenders(newHealth(""), func(c Chunk) { peers[string(c.Data)] = c.Peer })
		start := time.Unix(1e9, 0)
		table.receive(loopback(1000), []byte("first"), start)
		(&Source{transport: &udpSource{senders: table}}).Expect("127.0.0.1", announced)
		table.receive(loopback(2000), []byte("second"), start.Add(time.Second))
		table.settle(start.Add(9*time.Second), false)
		table.receive(loopback(1000), []byte("first again"), start.Add(10*time.Second))
		table.settle(start.Add(11*time.Second), true)
		equal(t, "the second's name", peers["second"], want)
	}
}
