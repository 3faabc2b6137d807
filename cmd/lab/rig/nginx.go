package rig

import (
	"context"
	"errors"
	"os"

	"github.com/shelflife/shelflife/internal/nginx"
)

// StartNginx puts an nginx, set up as in Compose, in front of an instance.
func (r *Rig) StartNginx(ctx context.Context, in *Instance) (addr string, stop func(), err error) {
	program, findErr := find("nginx")
	addr, _, addrErr := r.freeAddr()
	dir, dirErr := os.MkdirTemp(r.temp, "nginx-")
	if err := errors.Join(findErr, addrErr, dirErr); err != nil {
		return "", nil, err
	}
	args, err := nginx.Args(dir, addr, in.Addr)
	if err != nil {
		return "", nil, err
	}
	server, err := r.start(ctx, func() error { return listening(addr) }, program, args...)
	if err != nil {
		return "", nil, err
	}
	return addr, server.Kill, nil
}
