package cachesvc

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"
)

// An entry is one line of header, then the encoded value:
//
//	checksum owner    state version TTL filled, Unix ms  creation counter origin
//	5d1c09aa 7be2f041 found 7       180 1798185600123    42               90c3a1f7
//
// The checksum covers the key as well, so an entry that was cut, patched or
// copied from another key is a miss. The origin may be absent, and a reader
// that does not know of a field at the end of the line ignores it.
type header struct {
	owner   uint32
	found   bool
	version int64
	ttl     time.Duration // as stored; more than this can never be left
	filled  time.Time     // for people to read: it decides nothing
	created int64         // the Index's counter before the row was read
	origin  uint32        // 0 if the writer had no Origins
}

const (
	checksumBytes = 8
	// openingBytes hold any header, and so tell one entry of a key from the next.
	openingBytes = 112
)

var (
	errDamaged     = errors.New("the entry is damaged")
	errBadTTL      = errors.New("the entry has no TTL, or a longer one than it was given")
	errForeign     = errors.New("the entry has another owner")
	errOtherOrigin = fmt.Errorf("%w: a copy of this database", errForeign)
)

func checksum(key string, rest []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, rest)
}

// encodeEntry builds the entry for a key.
func encodeEntry(key string, h header, data []byte) []byte {
	state := "missing"
	if h.found {
		state = "found"
	}
	entry := make([]byte, checksumBytes, openingBytes+len(data))
	entry = fmt.Appendf(entry, " %08x %s %d %d %d %d", h.owner, state, h.version, h.ttl/time.Second, h.filled.UnixMilli(), h.created)
	if h.origin != 0 {
		entry = fmt.Appendf(entry, " %08x", h.origin)
	}
	entry = append(append(entry, '\n'), data...)
	copy(entry, fmt.Sprintf("%08x", checksum(key, entry[checksumBytes:])))
	return entry
}

// decodeEntry checks a whole entry and decodes its value.
func (c *Cache[K, V]) decodeEntry(key string, found stored) (h header, value V, err error) {
	h, sum, data, err := found.header(c.owner)
	if err != nil {
		return h, value, err
	}
	if sum != checksum(key, found.raw[checksumBytes:]) {
		return h, value, errDamaged
	}
	if err = c.checkOrigin(h, found.left); err == nil && h.found {
		value, err = c.codec.Decode(data)
	}
	return h, value, err
}

func (c *Cache[K, V]) checkOrigin(h header, left time.Duration) error {
	if !c.origins.Accepts(h.origin, h.ttl-left) {
		return errOtherOrigin
	}
	return nil
}

// stored is what Redis holds under an entry's key.
type stored struct {
	exists bool
	raw    []byte        // empty if the key holds another type
	left   time.Duration // negative if the key never expires
	err    error         // Redis did not say
}

func (s stored) opening() []byte { return s.raw[:min(len(s.raw), openingBytes)] }

// header parses and checks the first line, which is all that raw need hold.
func (s stored) header(owner uint32) (h header, sum uint32, data []byte, err error) {
	end := bytes.IndexByte(s.opening(), '\n')
	if end < checksumBytes {
		return header{}, 0, nil, errDamaged
	}
	line := fields{rest: string(s.raw[:end])}
	sum = uint32(line.number(16))
	h = header{
		owner:   uint32(line.number(16)),
		found:   line.word() == "found",
		version: line.number(10),
		ttl:     time.Duration(line.number(10)) * time.Second,
		filled:  time.UnixMilli(line.number(10)),
		created: line.number(10),
	}
	if line.rest != "" {
		h.origin = uint32(line.number(16))
	}
	switch {
	case line.bad:
		err = errDamaged
	case h.owner != owner:
		err = errForeign
	case s.left < 0 || s.left > h.ttl:
		err = errBadTTL
	}
	return h, sum, s.raw[end+1:], err
}

// fields reads a header from left to right. fmt.Sscanf would take longer than
// the rest of a Redis hit.
type fields struct {
	rest string
	bad  bool
}

func (f *fields) word() (word string) {
	word, f.rest, _ = strings.Cut(f.rest, " ")
	return word
}

func (f *fields) number(base int) int64 {
	n, err := strconv.ParseInt(f.word(), base, 64)
	f.bad = f.bad || err != nil
	return n
}
