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
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

func (s Sender) sendEmail(ctx context.Context, target Target, message Message) error {
	letter, err := compose(target, message)
	if err != nil {
		return err
	}
	client, err := s.mailClient(ctx, target)
	if err != nil {
		return err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return err
	}
	// A server that took the letter and then hung up rudely must not get it again.
	defer func() { _ = session.Quit() }()

	refusals, err := addressLetter(session, letter)
	if err != nil {
		return err
	}
	// Those who do get the letter are the ones who can mend the list.
	paragraphs := append([]string{message.plainBody(), message.Link}, refusals...)
	letter.SetBodyString(mail.TypeTextPlain, strings.Join(paragraphs, "\n\n"))
	data, err := session.Data()
	if err != nil {
		return err
	}
	if _, err := letter.WriteTo(data); err != nil {
		return err
	}
	return data.Close()
}

// addressLetter names the sender and the recipients, and returns a line for each that
// is refused for good. go-mail's own Send would then write to nobody, and one
// closed mailbox would silence the channel.
func addressLetter(session *smtp.Client, letter *mail.Msg) (refusals []string, err error) {
	sender, senderErr := letter.GetSender(false)
	recipients, recipientsErr := letter.GetRecipients()
	if err := errors.Join(senderErr, recipientsErr); err != nil {
		return nil, err
	}
	if err := session.Mail(sender); err != nil {
		return nil, fmt.Errorf("not sent from %s: %w", sender, err)
	}
	for _, recipient := range recipients {
		err := session.Rcpt(recipient)
		if err == nil {
			continue
		}
		reply, answered := errors.AsType[*textproto.Error](err)
		if !answered || reply.Code < 500 || len(refusals) == len(recipients)-1 {
			return nil, fmt.Errorf("not sent to %s: %w", recipient, err)
		}
		refusals = append(refusals, fmt.Sprintf("Not sent to %s: SMTP %d", recipient, reply.Code))
	}
	return refusals, nil
}

func compose(target Target, message Message) (*mail.Msg, error) {
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := letter.From(target.From); err != nil {
		return nil, err
	}
	recipients, err := netmail.ParseAddressList(target.To)
	if err != nil {
		return nil, err
	}
	letter.ToMailAddress(recipients...)
	letter.Subject(message.Title)
	letter.SetMessageIDWithValue(message.ID + "@shelflife.invalid")
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office replies
	return letter, nil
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
