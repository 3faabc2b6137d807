package notifytest

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Encryption is how a mail server protects its connections.
type Encryption string

// The encryptions.
const (
	Plain       Encryption = "plain"
	StartTLS    Encryption = "STARTTLS"
	ImplicitTLS Encryption = "implicit TLS"
)

// The recipients that the mail server refuses.
const (
	ClosedMailbox = "left@shop.example" // 550
	BusyMailbox   = "busy@shop.example" // 450
	FullMailbox   = "full@shop.example" // 452
)

// MaxRecipients is how many the mail server takes for one mail. Others get 452.
const MaxRecipients = 2

// StartSMTP starts a mail server that demands a sign-in, and returns it with
// the TLS configuration that trusts it.
func StartSMTP(t testing.TB, encryption Encryption) (*Receiver, *tls.Config) {
	t.Helper()
	certified := httptest.NewTLSServer(nil) // for its certificate, which is good for loopback
	certified.Close()
	trust := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	trust.RootCAs.AddCert(certified.Certificate())

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testserver.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	scheme := "smtp"
	if encryption == ImplicitTLS {
		scheme, listener = "smtps", tls.NewListener(listener, certified.TLS)
	}
	receiver := &Receiver{Target: Target{
		Kind: "email", URL: scheme + "://alerts@" + listener.Addr().String(), Secret: Secret,
		From: "Shelflife <alerts@shop.example>", To: "oncall@shop.example, 值班 <duty@shop.example>",
	}}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			session := smtpSession{receiver: receiver, conn: conn, text: textproto.NewConn(conn)}
			if encryption == StartTLS {
				session.upgrade = certified.TLS
			}
			go session.serve()
		}
	}()
	return receiver, trust
}

type smtpSession struct {
	receiver *Receiver
	conn     net.Conn
	text     *textproto.Conn
	// upgrade is set while STARTTLS has yet to be used.
	upgrade    *tls.Config
	signedIn   bool
	recipients []string
}

func (s *smtpSession) serve() {
	defer s.conn.Close()
	s.reply("220 ready")
	for line, err := s.text.ReadLine(); err == nil; line, err = s.text.ReadLine() {
		verb, argument, _ := strings.Cut(line, " ")
		switch {
		case verb == "EHLO" && s.upgrade != nil:
			s.reply("250-hello\r\n250 STARTTLS")
		case verb == "EHLO":
			s.reply("250-hello\r\n250 AUTH PLAIN")
		case verb == "STARTTLS":
			s.reply("220 go ahead")
			s.text, s.upgrade = textproto.NewConn(tls.Server(s.conn, s.upgrade)), nil
		case verb == "AUTH" && argument == "PLAIN "+base64.StdEncoding.EncodeToString([]byte("\x00alerts\x00"+Secret)):
			s.signedIn = true
			s.reply("235 welcome")
		case verb == "QUIT":
			s.reply("221 bye")
		case !s.signedIn:
			s.reply("535 \xc3\xdc\xc2\xeb\xb4\xed\xce\xf3") // "wrong password" in GBK
		case verb == "RCPT":
			s.reply(s.addRecipient(strings.Trim(strings.TrimPrefix(argument, "TO:"), "<>")))
		case verb == "DATA":
			s.reply("354 go ahead")
			s.reply(s.readData())
		default:
			s.reply("250 ok")
		}
	}
}

func (s *smtpSession) reply(line string) { _ = s.text.PrintfLine("%s", line) }

func (s *smtpSession) addRecipient(address string) (reply string) {
	switch {
	case address == ClosedMailbox:
		return "550 no such user"
	case address == BusyMailbox:
		return "450 try again later"
	case address == FullMailbox:
		return "452 over quota"
	case len(s.recipients) == MaxRecipients:
		return "452 too many recipients"
	}
	s.recipients = append(s.recipients, address)
	return "250 ok"
}

func (s *smtpSession) readData() (reply string) {
	raw, _ := s.text.ReadDotBytes() // a mail cut short fails below
	email, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return "554 not a mail"
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(email.Header.Get("Subject"))
	body, bodyErr := io.ReadAll(quotedprintable.NewReader(email.Body))
	if subjectErr != nil || bodyErr != nil {
		return "554 badly encoded"
	}
	message := Message{Text: subject + "\n" + string(body), ID: email.Header.Get("Message-Id"), Raw: string(raw), Recipients: s.recipients}
	s.recipients = nil
	if s.receiver.offer(message) != Accepting {
		return "451 try again later"
	}
	return "250 queued"
}
