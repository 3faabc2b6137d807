// Package e2e tests whole instances of Shelflife, as their users meet them.
package e2e
