package sources

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"
)

var (
	errForbidden = errors.New("the broker does not let this user use this topic; check its access rules")
	errNoTLS     = errors.New("the broker does not speak TLS on this port")
)

// broker is an MQTT or NATS server and a topic on it.
type broker struct {
	kind     Kind
	secure   bool
	hostPort string
	topic    string
	// user and password are those of the address.
	user, password string
}

// parseBroker reads the parts of SCHEME://USERINFO@REST. net/url will not do:
// it takes MQTT's # for a fragment, and its errors quote the password.
func parseBroker(scheme, userinfo, rest string) (broker, error) {
	b := broker{kind: Kind(scheme[:4]), secure: len(scheme) > 4}
	if strings.Contains(userinfo, "/") {
		return b, errors.New("write a / in a password as %2F, and an @ in a topic as %40")
	}
	user, password, _ := strings.Cut(userinfo, ":")
	host, topic, _ := strings.Cut(rest, "/")
	b.user, b.password, b.topic = unescape(user), unescape(password), unescape(topic)

	port := "4222"
	if b.kind == MQTT && b.secure {
		port = "8883"
	} else if b.kind == MQTT {
		port = "1883"
	}
	if b.hostPort = host; !strings.Contains(host, ":") || strings.HasSuffix(host, "]") {
		b.hostPort += ":" + port
	}
	if !validHost(b.hostPort) || strings.HasPrefix(b.hostPort, ":") {
		return b, fmt.Errorf("want %s://HOST[:PORT]/TOPIC", scheme)
	}
	return b, b.checkTopic()
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// wildcards gives what separates a topic's levels, and what stands for one
// level and for all that follow.
func (b broker) wildcards() (separator, one, rest string) {
	if b.kind == MQTT {
		return "/", "+", "#"
	}
	return ".", "*", ">"
}

func (b broker) checkTopic() error {
	separator, one, rest := b.wildcards()
	if b.topic == "" {
		return fmt.Errorf("name a topic after the host, such as /rig%soven or /rig%[1]s%s", separator, rest)
	}
	levels := strings.Split(b.topic, separator)
	for i, level := range levels {
		switch {
		case level == rest && i < len(levels)-1, b.kind == MQTT && len(level) > 1 && strings.ContainsAny(level, one+rest):
			return fmt.Errorf("%s and %s stand for whole levels of a topic, and %[2]s only for the last", one, rest)
		case b.kind == NATS && (level == "" || strings.ContainsAny(level, " \t\r\n")):
			return errors.New("a subject is words joined by single dots, without spaces")
		case b.kind == NATS && (level == "#" || strings.HasSuffix(level, "/#")):
			return errors.New("NATS's wildcards are * and >, as in rig.>")
		}
	}
	return nil
}

func (b broker) hasWildcard() bool {
	separator, one, rest := b.wildcards()
	for level := range strings.SplitSeq(b.topic, separator) {
		if level == one || level == rest {
			return true
		}
	}
	return false
}

// connect dials the broker and lets a client shake hands, for as long as ctx
// allows. The clients' own dialling and reconnecting cannot be cancelled.
func (b broker) connect(ctx context.Context, handshake func(net.Conn, login) error) (net.Conn, error) {
	l, err := b.login()
	if err != nil {
		return nil, hopeless{err}
	}
	conn, err := dialSocket(ctx, "tcp", b.hostPort)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := handshake(conn, l); err != nil {
		conn.Close()
		return nil, b.explainTLS(err)
	}
	return conn, nil
}

func (b broker) explainTLS(err error) error {
	alert, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return hopeless{fmt.Errorf("%w; use %ss:// with the host name that is in the certificate, and name its authority's file in %s", err, b.kind, b.variable("CA"))}
	case errors.As(err, new(tls.RecordHeaderError)):
		return b.noTLS()
	case alert != nil && alert.Op == "remote error":
		return hopeless{fmt.Errorf("%w; if the broker wants a client certificate, set %s and %s", alert, b.variable("CERT"), b.variable("KEY"))}
	}
	return err
}

func (b broker) noTLS() error {
	return hopeless{fmt.Errorf("%w; check the port, or use %s://", errNoTLS, b.kind)}
}

func (b broker) refusedLogin() error {
	return hopeless{fmt.Errorf("the broker refused the login; check %s and %s", b.variable("USER"), b.variable("PASSWORD"))}
}

func lostBroker(err error) error {
	return fmt.Errorf("lost the broker (%w); reconnecting", cause(cmp.Or(err, net.ErrClosed)))
}

func openBroker(b broker, o Options, h *health) (transport, error) {
	if _, err := b.login(); err != nil {
		return nil, err
	}
	if b.kind == MQTT {
		return mqttSource{broker: b, health: h}, nil
	}
	if o.Resume.Continues() {
		h.reach(time.Unix(0, 0))
	}
	return &natsSource{broker: b, health: h, at: o.Resume}, nil
}

func brokerRoute(b broker, h *health) (route, error) {
	if b.hasWildcard() {
		return route{}, errors.New("cannot send to a wildcard; name one topic")
	}
	if b.kind == MQTT {
		return route{lossy: true, remote: true, connect: func(ctx context.Context) (wire, error) { return dialMQTT(ctx, b) }}, nil
	}
	kept := &unstored{health: h}
	return route{lossy: true, remote: true, kept: kept, connect: func(ctx context.Context) (wire, error) { return dialNATS(ctx, b, kept) }}, nil
}
