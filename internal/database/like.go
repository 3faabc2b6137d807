package database

import (
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Contains matches rows whose column holds text, with % and _ taken literally.
func Contains(column, text string) clause.Expr {
	return like(column, "%"+escapeLike(text)+"%")
}

// HasPrefix matches rows whose column starts with text, taken literally.
func HasPrefix(column, text string) clause.Expr {
	return like(column, escapeLike(text)+"%")
}

// The escape is not a backslash, which the two databases quote differently.
func like(column, pattern string) clause.Expr {
	return gorm.Expr(column+" LIKE ? ESCAPE '!'", pattern)
}

func escapeLike(text string) string {
	return strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(text)
}
