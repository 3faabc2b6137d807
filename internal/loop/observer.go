package loop

import "context"

// Observer hears how loops are doing. Its methods are called concurrently.
type Observer interface {
	Started(name string)
	Succeeded(name string)
	Stopped(name string)
}

type observerKey struct{}

// WithObserver makes every Loop that runs under ctx report to observer. It
// travels in the context, so that the packages in between need not know of it.
func WithObserver(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

func observerOf(ctx context.Context) Observer {
	if observer, ok := ctx.Value(observerKey{}).(Observer); ok {
		return observer
	}
	return unobserved{}
}

type unobserved struct{}

func (unobserved) Started(string)   {}
func (unobserved) Succeeded(string) {}
func (unobserved) Stopped(string)   {}
