package loop_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

type events []string

func (e *events) Started(name string)   { *e = append(*e, "started "+name) }
func (e *events) Succeeded(name string) { *e = append(*e, "succeeded "+name) }
func (e *events) Stopped(name string)   { *e = append(*e, "stopped "+name) }

// run gives l one round for each of rounds, and returns when each began.
func run(ctx context.Context, l loop.Loop, rounds ...func(context.Context) error) (began []time.Duration) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	start := time.Now()
	l.Run(ctx, func(ctx context.Context) error {
		if len(began) == len(rounds) {
			stop()
			return ctx.Err()
		}
		began = append(began, time.Since(start))
		return rounds[len(began)-1](ctx)
	})
	return began
}

func succeed(context.Context) error { return nil }
func fail(context.Context) error    { return errors.New("refused") }

func TestEachOutageIsLoggedOnceAndOnlySuccessIsObserved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		var seen events
		l := loop.Loop{Name: "sync", Every: time.Second, Timeout: time.Second, Log: slog.New(slog.NewTextHandler(&log, nil))}
		run(loop.WithObserver(t.Context(), &seen), l, fail, fail, fail, succeed, fail, fail)

		if strings.Count(log.String(), "level=WARN") != 2 || strings.Count(log.String(), "loop=sync after=3s") != 1 {
			t.Errorf("want two outages and one recovery, got:\n%s", log.String())
		}
		if want := (events{"started sync", "succeeded sync", "stopped sync"}); !slices.Equal(seen, want) {
			t.Errorf("observed %q, want %q", seen, want)
		}
	})
}

func TestAStalledRoundEndsAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stall := func(ctx context.Context) error { return loop.Sleep(ctx, time.Hour) }
		l := loop.Loop{Every: time.Second, Timeout: 5 * time.Second, Log: slog.New(slog.DiscardHandler)}
		if got, want := run(t.Context(), l, stall, succeed), []time.Duration{0, 5 * time.Second}; !slices.Equal(got, want) {
			t.Errorf("rounds began at %v, want %v", got, want)
		}
	})
}

func TestASignalWakesTheLoopUnlessItIsFailing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := loop.Loop{Every: time.Minute, Timeout: time.Second, Wake: loop.NewSignal(), Log: slog.New(slog.DiscardHandler)}
		waking := func(err error) func(context.Context) error {
			return func(context.Context) error { l.Wake.Send(); return err }
		}
		got := run(t.Context(), l, waking(nil), waking(errors.New("refused")), succeed)
		if want := []time.Duration{0, 0, time.Minute}; !slices.Equal(got, want) {
			t.Errorf("rounds began at %v, want %v", got, want)
		}
	})
}

func TestProgressCountsFromTheFirstRoundThatDidNotSucceed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, progress := loop.WithProgress(t.Context())
		began := time.Now()
		work := loop.Loop{Name: "work", Every: time.Minute, Timeout: time.Second, Log: slog.New(slog.DiscardHandler)}
		go work.Run(ctx, func(context.Context) error {
			if time.Since(began) < 2*time.Minute {
				return errors.New("no answer")
			}
			return nil
		})

		time.Sleep(90 * time.Second)
		if overdue, succeeded := progress.Check(); overdue != 89*time.Second || succeeded {
			t.Errorf("while rounds fail, Check = %v, %t", overdue, succeeded)
		}
		time.Sleep(80 * time.Second)
		if overdue, succeeded := progress.Check(); overdue != 0 || !succeeded {
			t.Errorf("between rounds that succeed, Check = %v, %t", overdue, succeeded)
		}
	})
}

func TestAnExternalFailureIsProgressButNoSuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen events
		ctx, progress := loop.WithProgress(loop.WithObserver(t.Context(), &seen))
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		work := loop.Loop{Name: "work", Every: time.Minute, Timeout: time.Second, Log: slog.New(slog.DiscardHandler)}
		go work.Run(ctx, func(ctx context.Context) error { return loop.External(fail(ctx)) })

		time.Sleep(90 * time.Second)
		synctest.Wait()
		if overdue, _ := progress.Check(); overdue != 0 || slices.Contains(seen, "succeeded work") {
			t.Errorf("overdue by %v, and observed %q", overdue, seen)
		}
	})
}
