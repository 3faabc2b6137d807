package watch

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

const slotCount = 16384

// slots are the hash slots that a primary serves: outside a cluster, all.
type slots []slotRange

type slotRange struct{ first, last int }

func allSlots() slots { return slots{{0, slotCount - 1}} }

func (s slots) contain(slot int) bool {
	return slices.ContainsFunc(s, func(r slotRange) bool { return r.first <= slot && slot <= r.last })
}

// randomTag returns a hash tag that puts a key in one of the slots.
func (s slots) randomTag() string {
	for {
		if tag := strconv.Itoa(rand.IntN(1e6)); s.contain(slotOf(tag)) {
			return tag
		}
	}
}

// slotOf hashes a key as Redis Cluster does: CRC-16/XMODEM of its hash tag, or
// of all of it. go-redis keeps its own function internal.
func slotOf(key string) int {
	if _, rest, ok := strings.Cut(key, "{"); ok {
		if tag, _, ok := strings.Cut(rest, "}"); ok && tag != "" {
			key = tag
		}
	}
	var crc uint16
	for i := range len(key) {
		crc ^= uint16(key[i]) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return int(crc % slotCount)
}
