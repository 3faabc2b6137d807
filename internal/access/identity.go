package access

import (
	"cmp"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/i18n"
)

const (
	// companyPrefix starts the name of everyone from company sign-on. No release
	// accepts a colon in a local name, or in a sign-in by password.
	companyPrefix = "sso:"
	// maxLabelLength leaves room in a name for the prefix and a number.
	maxLabelLength = maxNameLength - 10
)

// Identity is a person as the company's provider describes them.
type Identity struct {
	// Issuer and Subject say who it is. Nothing else does.
	Issuer, Subject string
	// Label is what the provider calls them. It may change, and may not be unique.
	Label string
	// Role is empty for someone who has none.
	Role Role
}

// identity binds a name to a person for good. It outlasts their user, so that
// a name in history never comes to mean someone else.
type identity struct {
	// Digest stands for Issuer and Subject, which are too long for an index.
	Digest          string `gorm:"primaryKey"`
	Issuer, Subject string
	Name            string
}

// IsCompanyName reports whether a user or actor came by company sign-on.
func IsCompanyName(name string) bool { return strings.HasPrefix(name, companyPrefix) }

func (i Identity) digest() string { return hashSecret(i.Issuer + "\x00" + i.Subject) }

// preferredName makes a name of the label, whatever that holds.
func (i Identity) preferredName() string {
	label := []rune(userName(cmp.Or(strings.TrimSpace(i.Label), i.Subject)))
	label = label[:min(len(label), maxLabelLength)]
	for at, r := range label {
		if forbiddenInName(r) {
			label[at] = '-'
		}
	}
	return companyPrefix + strings.TrimSpace(string(label))
}

// assignName gives a newcomer their preferred name, with a number if it is taken.
func assignName(tx *gorm.DB, who Identity) (string, error) {
	name := who.preferredName()
	for number := 2; ; number++ {
		var holders int64
		if err := tx.Model(&identity{}).Where("name = ?", name).Count(&holders).Error; err != nil {
			return "", err
		}
		if holders == 0 {
			break
		}
		name = who.preferredName() + "#" + strconv.Itoa(number)
	}
	if err := tx.Create(&identity{Digest: who.digest(), Issuer: who.Issuer, Subject: who.Subject, Name: name}).Error; err != nil {
		return "", err
	}
	return name, recordUser(tx, signOnActor, name, i18n.Say("Gave the name %s to the subject %s of %s", name, who.Subject, who.Issuer))
}
