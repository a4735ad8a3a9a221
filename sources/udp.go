package sources

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	datagramBytes = 64 << 10
	socketBuffer  = 16 << 20

	kernelDropped = "the kernel dropped datagrams, each counted as one line though it may have held more; raise net.core.rmem_max"
)

// datagram is valid until the next read. lost counts the datagrams that the
// kernel dropped just before it.
type datagram struct {
	from netip.AddrPort
	data []byte
	lost uint32
}

type udpSocket struct {
	*net.UDPConn
	reader *datagramReader
}

type udpSource struct {
	sockets []udpSocket
	health  *health
	queue   *queue
	holding chan struct{} // some datagrams wait for the clock

	mu      sync.Mutex
	senders *senders
}

func openUDP(hostPort string, o Options, h *health) (*udpSource, error) {
	sockets, bound, err := bindAll(hostPort, bindUDP)
	if err != nil {
		return nil, err
	}
	h.update(func(s *Status) { s.Address = "udp://" + bound })
	q := newQueue(h)
	u := &udpSource{sockets: sockets, health: h, queue: q, holding: make(chan struct{}, 1), senders: newSenders(h, q.push)}
	u.senders.resume(o.Resume.senders, time.Now())
	return u, nil
}

func bindUDP(hostPort string) (s udpSocket, bound net.Addr, err error) {
	local, err := net.ResolveUDPAddr("udp", hostPort)
	if err != nil {
		return s, nil, err
	}
	if bound = local; local.IP.IsMulticast() {
		s.UDPConn, err = net.ListenMulticastUDP("udp", nil, local)
	} else if s.UDPConn, err = net.ListenUDP("udp", local); err == nil {
		bound = s.LocalAddr()
	}
	if err != nil {
		return s, nil, err
	}
	// Linux caps a request that is too large; the others refuse it.
	for size := socketBuffer; size > datagramBytes && s.SetReadBuffer(size) != nil; {
		size /= 2
	}
	if s.reader, err = newDatagramReader(s.UDPConn); err != nil {
		s.Close()
	}
	return s, bound, err
}

func (u *udpSource) close() error { return closeAll(u.sockets) }

func (u *udpSource) run(ctx context.Context, emit emitFunc) error {
	return u.queue.pump(ctx, emit, func(ctx context.Context) error {
		var readers sync.WaitGroup
		for _, socket := range u.sockets {
			readers.Go(func() { _ = keepTrying(ctx, u.health, func() error { return u.read(ctx, socket) }) })
		}
		for ctx.Err() == nil {
			select {
			case <-u.holding:
				for sleep(ctx, pollInterval) && u.settle(false) {
				}
			case <-ctx.Done():
			}
		}
		readers.Wait()
		u.settle(true)
		return nil
	})
}

func (u *udpSource) read(ctx context.Context, socket udpSocket) error {
	u.health.enter(Reading)
	err := exhaust(ctx, socket, socket.SetReadDeadline, func() (int, error) {
		batch, err := socket.reader.read()
		return u.take(batch), err
	})
	u.take([]datagram{{lost: socket.reader.lostLast()}})
	return cause(err)
}

func (u *udpSource) take(batch []datagram) (size int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	for i, d := range batch {
		if d.lost > 0 {
			u.health.dropUnseen(int64(d.lost), kernelDropped)
			u.senders.losses++
		}
		if size += len(d.data); len(d.data) > 0 {
			// Distinct times keep the order of turns within a batch.
			from := netip.AddrPortFrom(d.from.Addr().Unmap(), d.from.Port())
			u.senders.receive(from, d.data, now.Add(time.Duration(i)))
		}
	}
	if u.senders.holds() {
		signal(u.holding)
	}
	return size
}

// settle reports whether datagrams are still held.
func (u *udpSource) settle(force bool) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.senders.settle(time.Now(), force)
}

// Expect says that a peer may pause for so long and still be there, so that a new
// port on its host is not taken for it meanwhile. Only UDP needs to be told.
//
// Not stable: it serves lagtop itself, and may change.
func (s *Source) Expect(peer string, pause time.Duration) {
	if u, ok := s.transport.(*udpSource); ok {
		u.mu.Lock()
		defer u.mu.Unlock()
		if sender := u.senders.byName[peer]; sender != nil {
			sender.announced = max(0, pause)
		}
	}
}

func (u *udpSource) reply(peer string, data []byte) error {
	var to netip.AddrPort
	u.mu.Lock()
	if s := u.senders.byName[peer]; s != nil {
		to = s.from
	}
	u.mu.Unlock()
	if !to.IsValid() {
		return fmt.Errorf("no sender is called %q", peer)
	}
	socket := u.sockets[0]
	if to.Addr().Is6() {
		socket = u.sockets[len(u.sockets)-1]
	}
	if err := socket.SetWriteDeadline(time.Now().Add(pollInterval)); err != nil {
		return cause(err)
	}
	_, err := socket.WriteToUDPAddrPort(data, to)
	return cause(err)
}
