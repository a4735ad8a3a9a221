package sources

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
)

var errNoGreeting = errors.New("the server sent no greeting; check the port, and whether it wants TLS first (natss://)")

// natsSession is one connection.
type natsSession struct {
	client  *nats.Conn
	conn    net.Conn
	subject string
	lost    context.Context
	// denied says that a use of JetStream's API was refused, and forbidden one of the subject.
	denied, forbidden chan struct{}
}

// dialled hands nats.go a connection that is already made.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(string, string) (net.Conn, error) { return d.conn, nil }

// connectNATS finds out whether the server greets before TLS or wants TLS first.
// The wrong guess fails at once against the former, and slowly against the latter.
func connectNATS(ctx context.Context, b broker) (*natsSession, error) {
	s, err := greetNATS(ctx, b, b.secure)
	switch {
	case b.secure && (errors.Is(err, errNoTLS) || errors.Is(err, errNoGreeting)):
		return greetNATS(ctx, b, false)
	case errors.Is(err, errNoGreeting):
		if s, second := greetNATS(ctx, b, true); second == nil || isHopeless(second) && !errors.Is(second, errNoTLS) {
			return s, second
		}
	}
	return s, err
}

func greetNATS(ctx context.Context, b broker, tlsFirst bool) (*natsSession, error) {
	lost, lose := context.WithCancelCause(context.Background())
	s := &natsSession{subject: b.topic, lost: lost, denied: make(chan struct{}, 1), forbidden: make(chan struct{}, 1)}
	var err error
	s.conn, err = b.connect(ctx, func(conn net.Conn, l login) (err error) {
		options := []nats.Option{
			nats.Name("lagtop"), nats.SetCustomDialer(dialled{conn}), nats.SkipHostLookup(), nats.NoReconnect(),
			nats.Timeout(dialTimeout), nats.PingInterval(brokerPing), nats.FlusherTimeout(writeTimeout),
			nats.UserInfo(l.user, l.password), nats.Token(l.token), nats.PermissionErrOnSubscribe(true),
			nats.ClosedHandler(func(c *nats.Conn) { lose(lostBroker(c.LastError())) }),
			// Without a handler, errors are printed over the screen.
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
				if s.forbidsSubject(err) {
					signal(s.forbidden)
				} else if errors.Is(err, nats.ErrPermissionViolation) {
					signal(s.denied)
				}
			}),
		}
		if tlsFirst {
			options = append(options, nats.Secure(l.tls), nats.TLSHandshakeFirst())
		} else if b.secure {
			options = append(options, nats.Secure(l.tls))
		}
		if l.creds != "" {
			options = append(options, nats.UserCredentials(l.creds))
		}
		s.client, err = nats.Connect("nats://"+b.hostPort, options...)
		switch {
		case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
			return fmt.Errorf("%w, or %s or %s", b.refusedLogin(), b.variable("TOKEN"), b.variable("CREDS"))
		case errors.Is(err, nats.ErrSecureConnWanted):
			return b.noTLS()
		case errors.Is(err, io.EOF), errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, errReset):
			return errNoGreeting
		}
		return err
	})
	return s, err
}

// forbidsSubject reports whether an error refuses us our own subject, and not just JetStream's API.
func (s *natsSession) forbidsSubject(err error) bool {
	return errors.Is(err, nats.ErrPermissionViolation) && strings.Contains(err.Error(), strconv.Quote(s.subject))
}

func (s *natsSession) abandon() {
	s.conn.Close()
	s.client.Close()
}
