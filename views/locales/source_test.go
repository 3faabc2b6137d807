package locales_test

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const module = "github.com/shelflife/shelflife/"

// source maps each constant in the program to a package that has it.
type source struct {
	// texts are of type i18n.Text, and stored are those that may be stored.
	texts, stored map[string]string
	// codes are of type i18n.Code.
	codes map[string]string
}

func readSource(t *testing.T) source {
	t.Helper()
	found, err := loadSource()
	testserver.Must(t, err)
	return found
}

var loadSource = sync.OnceValues(func() (source, error) {
	found := source{texts: map[string]string{}, stored: map[string]string{}, codes: map[string]string{}}
	mode := packages.NeedName | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax
	loaded, err := packages.Load(&packages.Config{Mode: mode}, module+"cmd/...", module+"catalog/...",
		module+"internal/...", module+"monitor/...", module+"views/...", module+"web/...")
	if err == nil && packages.PrintErrors(loaded) > 0 {
		err = errors.New("the source does not compile")
	}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			found.add(strings.TrimPrefix(pkg.PkgPath, module), pkg.TypesInfo, file)
		}
	}
	return found, err
})

func (s source) add(pkg string, info *types.Info, file *ast.File) {
	stores := mayStore(pkg, info, file)
	for node := range ast.Preorder(file) {
		expr, _ := node.(ast.Expr)
		value := info.Types[expr]
		if value.Value == nil || value.Value.Kind() != constant.String {
			continue
		}
		switch text := constant.StringVal(value.Value); {
		case text == "" || text == "%s": // no words: no text at all, or users' text passed through
		case value.Type.String() == module+"internal/i18n.Code":
			s.codes[text] = pkg
		case value.Type.String() == module+"internal/i18n.Text":
			s.texts[text] = pkg
			if stores {
				s.stored[text] = pkg
			}
		}
	}
}

// mayStore reports whether a file makes audit entries, incidents' details or
// batches' problems. It errs towards yes.
func mayStore(pkg string, info *types.Info, file *ast.File) bool {
	under := func(folders ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
	}
	for node := range ast.Preorder(file) {
		name, _ := node.(*ast.Ident)
		function, ok := info.Uses[name].(*types.Func)
		if !ok {
			continue
		}
		switch strings.TrimPrefix(function.FullName(), module+"internal/") {
		case "audit.Record":
			return true
		case "i18n.Say":
			if under("catalog", "monitor", "internal") {
				return true
			}
		case "problem.Invalid", "problem.Conflict", "problem.Unavailable", "problem.TooLarge", "problem.NotFound":
			if under("catalog", "web/admin", "web/console/edit") {
				return true
			}
		}
	}
	return false
}
