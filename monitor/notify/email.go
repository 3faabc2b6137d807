package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"

	"github.com/wneessen/go-mail"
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
	if err := client.DialAndSendWithContext(ctx, letter); !letter.IsDelivered() {
		return err
	}
	return nil // a server that took the letter and then hung up rudely must not get it again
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
	letter.SetBodyString(mail.TypeTextPlain, message.plainBody()+"\n\n"+message.Link)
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
		mail.WithPort(port), mail.WithTLSPolicy(policy), mail.WithTLSConfig(trust), mail.WithoutRset(),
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
