package redisconn

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// IsReplica reports whether the client's commands go to a replica. It asks with
// HELLO, which needs no ACL rule. A proxy that refuses it passes for a primary.
func IsReplica(ctx context.Context, client redis.UniversalClient) (bool, error) {
	if _, isCluster := client.(*redis.ClusterClient); isCluster {
		return false, nil // a cluster's replicas redirect to their primaries
	}
	hello := redis.NewMapStringInterfaceCmd(ctx, "hello")
	err := client.Process(ctx, hello)
	if _, refused := errors.AsType[redis.Error](err); refused {
		return false, nil
	}
	return hello.Val()["role"] == "replica", err
}
