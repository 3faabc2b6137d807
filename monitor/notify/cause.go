package notify

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/textproto"

	"github.com/wneessen/go-mail/smtp"
)

// Cause is why a message was not delivered. Its values are stable, and fit to store.
type Cause string

// The causes.
const (
	CauseRedirect      Cause = "redirect"       // redirects are not followed
	CauseThrottled     Cause = "throttled"      // the receiver wants fewer messages
	CauseReceiverFault Cause = "receiver_fault" // HTTP 5xx, or SMTP 4xx
	CauseRefused       Cause = "refused"        // a wrong address, secret or recipient
	CauseWrongService  Cause = "wrong_service"  // the answer is not one that this Kind gives
	CauseTLS           Cause = "tls"
	CauseTimeout       Cause = "timeout"
	CauseUnreachable   Cause = "unreachable"
	CauseOther         Cause = "other"
)

func causeOfStatus(status int) Cause {
	switch {
	case status == http.StatusTooManyRequests:
		return CauseThrottled
	case status >= http.StatusInternalServerError:
		return CauseReceiverFault
	case status >= http.StatusBadRequest:
		return CauseRefused
	}
	return CauseRedirect
}

// causeOf classifies an error from the network or a mail server.
func causeOf(ctx context.Context, err error) Cause {
	reply, replied := errors.AsType[*textproto.Error](err)
	network, onNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errStrangeAnswer), has[textproto.ProtocolError](err):
		return CauseWrongService
	case replied && isTemporary(reply):
		return CauseReceiverFault
	case replied:
		return CauseRefused
	case isTLS(err):
		return CauseTLS
	// A mail connection is closed at the deadline, and reports only that.
	case onNetwork && network.Timeout(), errors.Is(ctx.Err(), context.DeadlineExceeded):
		return CauseTimeout
	case onNetwork, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return CauseUnreachable
	}
	return CauseOther
}

func isTLS(err error) bool {
	// crypto/tls reports the peer's alert as this operation, with an unexported error.
	operation, ok := errors.AsType[*net.OpError](err)
	return ok && operation.Op == "remote error" ||
		has[*tls.CertificateVerificationError](err) || has[tls.RecordHeaderError](err) ||
		errors.Is(err, http.ErrSchemeMismatch) || errors.Is(err, smtp.ErrUnencrypted)
}

func has[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}
