package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"strconv"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

// A Refusal names a recipient who did not get an e-mail that others did.
type Refusal struct {
	Recipient string
	// Code is that of the mail server's reply.
	Code int
}

func (r Refusal) String() string { return fmt.Sprintf("%s: SMTP %d", r.Recipient, r.Code) }

// Temporary reports whether the server may take the mail later.
func (r Refusal) Temporary() bool { return isTemporary(&textproto.Error{Code: r.Code}) }

// sendEmail serves each recipient that it can. go-mail's own Send writes to
// nobody if one is refused, so one closed mailbox would silence the channel.
func (s Sender) sendEmail(ctx context.Context, target Target, message Message) (refused []Refusal, err error) {
	email, err := compose(target, message)
	if err != nil {
		return nil, err
	}
	sender, senderErr := email.GetSender(false)
	recipients, recipientsErr := email.GetRecipients()
	client, clientErr := s.mailClient(ctx, target)
	if err := errors.Join(senderErr, recipientsErr, clientErr); err != nil {
		return nil, err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return nil, err
	}
	// A server that took the mail and then hung up must not get it again.
	defer func() { _ = session.Quit() }()

	m := mailing{session: session, email: email, sender: sender, body: message.plainBody() + "\n\n" + message.Link, refusals: map[string]int{}}
	deferred, err := m.send(recipients)
	if err != nil {
		return nil, err
	}
	// 452 may only mean too many recipients for one mail (RFC 5321, 4.5.3.1.10).
	// If a further mail fails, its recipients stay among the refused.
	for len(deferred) > 0 && err == nil {
		deferred, err = m.send(deferred)
	}
	for _, recipient := range recipients {
		if code, ok := m.refusals[recipient]; ok {
			refused = append(refused, Refusal{recipient, code})
		}
	}
	return refused, nil
}

// A mailing is one e-mail on its way to its recipients.
type mailing struct {
	session      *smtp.Client
	email        *mail.Msg
	sender, body string
	// refusals has the reply's code for each recipient who was refused and not served since.
	refusals map[string]int
}

// send runs one SMTP transaction, which fails unless it serves someone. It
// returns the recipients that the server put off.
func (m *mailing) send(recipients []string) (deferred []string, err error) {
	if err := m.session.Mail(m.sender); err != nil {
		return nil, fmt.Errorf("not sent from %s: %w", m.sender, err)
	}
	var accepted []string
	var failures []error
	for _, recipient := range recipients {
		err := m.session.Rcpt(recipient)
		if err == nil {
			accepted = append(accepted, recipient)
			continue
		}
		failures = append(failures, fmt.Errorf("not sent to %s: %w", recipient, err))
		reply, replied := errors.AsType[*textproto.Error](err)
		if !replied {
			return nil, errors.Join(failures...)
		}
		m.refusals[recipient] = reply.Code
		if isTemporary(reply) {
			deferred = append(deferred, recipient)
		} else { // those who do get the mail can mend the list
			m.body += fmt.Sprintf("\n\nNot sent to %s: SMTP %d", recipient, reply.Code)
		}
	}
	if len(accepted) == 0 {
		return nil, errors.Join(failures...)
	}
	if err := m.writeData(); err != nil {
		return nil, err
	}
	for _, recipient := range accepted {
		delete(m.refusals, recipient)
	}
	return deferred, nil
}

func (m *mailing) writeData() error {
	m.email.SetBodyString(mail.TypeTextPlain, m.body)
	data, err := m.session.Data()
	if err != nil {
		return err
	}
	if _, err := m.email.WriteTo(data); err != nil {
		return err
	}
	return data.Close()
}

func isTemporary(reply *textproto.Error) bool { return reply.Code < 500 }

func compose(target Target, message Message) (*mail.Msg, error) {
	email := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := email.From(target.From); err != nil {
		return nil, err
	}
	recipients, err := netmail.ParseAddressList(target.To)
	if err != nil {
		return nil, err
	}
	email.ToMailAddress(recipients...)
	email.Subject(message.Title)
	email.SetMessageIDWithValue(message.ID + "@shelflife.invalid")
	email.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office replies
	return email, nil
}

// mailClient speaks TLS from the start for smtps://, and after STARTTLS for
// smtp:// if the server offers it. go-mail's PLAIN and LOGIN refuse to send a
// password without TLS, except to this host.
func (s Sender) mailClient(ctx context.Context, target Target) (*mail.Client, error) {
	server, err := url.Parse(target.URL)
	if err != nil {
		return nil, withoutURL(err)
	}
	trust := cmp.Or(s.TLS, &tls.Config{MinVersion: tls.VersionTLS12}).Clone()
	trust.ServerName = server.Hostname()

	dial, policy, defaultPort := (&net.Dialer{}).DialContext, mail.TLSOpportunistic, "587"
	if server.Scheme == "smtps" {
		dial, policy, defaultPort = (&tls.Dialer{Config: trust}).DialContext, mail.NoTLS, "465"
	}
	port, err := strconv.Atoi(cmp.Or(server.Port(), defaultPort))
	if err != nil {
		return nil, err
	}
	options := []mail.Option{
		mail.WithPort(port), mail.WithTLSPolicy(policy), mail.WithTLSConfig(trust),
		// go-mail heeds a context only while dialling, and leaves the connection
		// open after a failed greeting or sign-in.
		mail.WithDialContextFunc(func(dialCtx context.Context, network, addr string) (net.Conn, error) {
			conn, err := dial(dialCtx, network, addr)
			if err == nil {
				context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		}),
	}
	if user := server.User.Username(); user != "" {
		password, _ := server.User.Password()
		options = append(options, mail.WithUsername(user), mail.WithPassword(cmp.Or(target.Secret, password)),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	}
	return mail.NewClient(server.Hostname(), options...)
}
