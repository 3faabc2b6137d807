// Package cachesvc is a read-through Redis cache that nobody invalidates, and
// whose staleness has a bound that can be stated.
//
// The only write it sends to Redis is SETEX. Entries leave by expiry, so a
// batch of edits never sends every reader to the database at once. In return,
// a call that begins later than
//
//	commit + Limits.Lease + Lifetimes.Longest() + Lifetimes.LocalLag
//
// never gets a row older than that commit, on any instance. [Cache.Look] gives
// an earlier time for one key, and [Cache.Refresh] brings it forward.
//
// A read stops at the first tier that can answer:
//
//  1. a local copy, at most a local lag old, or one that the [Source]'s change
//     log showed to be unchanged at most a local lag ago;
//  2. a Bloom filter of the ids that exist, if the [Source] has an [Index];
//  3. Redis, through a pipeline that concurrent reads share;
//  4. the database: once per key across all instances, in groups, and within
//     a limit.
//
// Redis failing is never the caller's error while the database can answer. The
// database failing is, unless [Lifetimes.StaleIfError] lets an old copy answer.
package cachesvc
