package sales

import (
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sale"
)

func TestTheTimelineHasRoundTicksOnTheShopsClocks(t *testing.T) {
	shanghai := time.FixedZone("", 8*3600)
	now := time.Date(2027, 3, 1, 22, 10, 0, 0, shanghai)
	for ahead, want := range map[time.Duration]string{
		4 * time.Hour: "23:00 03-02 01:00 02:00",
		4 * day:       "03-02 03-03 03-04 03-05", // the 6th is too near the edge
		300 * day:     "2027-04 2027-06 2027-08 2027-10 2027-12",
	} {
		line := timelineOf([]sale.Sale{{Period: catalog.Period{StartsAt: now.Add(ahead)}}}, now)
		var labels []string
		for _, tick := range line.ticks(shanghai) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%s ahead: %s, want %s", ahead, got, want)
		}
	}
}

func TestALongRunningSaleEntersFromTheLeft(t *testing.T) {
	now := time.Now()
	old := sale.Sale{Period: catalog.Period{StartsAt: now.AddDate(-2, 0, 0)}}
	line := timelineOf([]sale.Sale{old}, now)
	if x, width, present := line.x(old.StartsAt), line.width(old), line.x(now); x != "0.00%" || width != "100.00%" || present != "50.00%" {
		t.Errorf("the bar is at %s and %s wide, and now is at %s", x, width, present)
	}
}
