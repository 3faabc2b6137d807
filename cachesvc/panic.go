package cachesvc

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"golang.org/x/time/rate"
)

var errPanic = errors.New("panic")

// recoverAs turns a panic into an error. Defer it around every call of a Source,
// which runs on the cache's goroutines, where no caller could recover it.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v\n%s", errPanic, cause, debug.Stack())
	}
}

// safeCodec is a Codec that does not panic.
type safeCodec[V any] struct {
	codec    Codec[V]
	log      *slog.Logger
	errorLog rate.Sometimes
}

func newSafeCodec[V any](codec Codec[V], log *slog.Logger) *safeCodec[V] {
	return &safeCodec[V]{codec: codec, log: log, errorLog: rate.Sometimes{Interval: time.Minute}}
}

func (s *safeCodec[V]) Encode(value V) (data []byte, err error) {
	defer s.logPanic(&err)
	defer recoverAs(&err)
	return s.codec.Encode(value)
}

func (s *safeCodec[V]) Decode(data []byte) (value V, err error) {
	defer s.logPanic(&err)
	defer recoverAs(&err)
	return s.codec.Decode(data)
}

// logPanic is needed because a value that cannot be decoded is only a miss.
func (s *safeCodec[V]) logPanic(err *error) {
	if cause := *err; errors.Is(cause, errPanic) {
		s.errorLog.Do(func() { s.log.Error("the codec panicked", "error", cause) })
	}
}
