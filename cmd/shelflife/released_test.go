package main

import (
	"flag"
	"go/ast"
	"go/constant"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const (
	module        = "github.com/shelflife/shelflife"
	releasedNames = "../../.ci/released/names.txt"
)

var addNames = flag.Bool("released.add", false, "add today's names to "+releasedNames+", before a release")

func TestEveryReleasedNameStillExists(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile(releasedNames)
	testserver.Must(t, err)
	released := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })

	// The demo has every route that any instance has.
	instance := apptest.Embedded(t).Start("--demo")
	today := slices.Concat(flagNames(kong.Must(&cli{}).Model.Node), routeNames(instance), errorCodes(t), metricNames(instance))
	for _, name := range released {
		if !slices.Contains(today, name) {
			t.Errorf("released, and now gone: %s", name)
		}
	}
	if *addNames {
		all := slices.Compact(slices.Sorted(slices.Values(append(released, today...))))
		testserver.Must(t, os.WriteFile(releasedNames, []byte(strings.Join(all, "\n")+"\n"), 0o600))
	}
}

func flagNames(command *kong.Node) []string {
	path := strings.TrimSpace("shelflife " + command.Path())
	names := []string{"command " + path}
	for _, flag := range command.Flags {
		names = append(names, "flag "+path+" --"+flag.Name)
		if flag.Short != 0 {
			names = append(names, "flag "+path+" -"+string(flag.Short))
		}
		if flag.Tag.Negatable != "" {
			names = append(names, "flag "+path+" --no-"+flag.Name)
		}
	}
	for _, child := range command.Children {
		names = append(names, flagNames(child)...)
	}
	return names
}

func routeNames(instance *apptest.Instance) (names []string) {
	for listener, mux := range instance.Muxes() {
		for _, route := range mux.Routes() {
			names = append(names, "route "+listener+" "+route.Method+" "+route.Path)
		}
	}
	return names
}

// metricNames lists each metric, and each of its labels. It goes by their
// descriptions, since a scrape leaves out a metric that has no series yet.
func metricNames(instance *apptest.Instance) (names []string) {
	descriptions := make(chan *prometheus.Desc)
	go func() {
		defer close(descriptions)
		instance.Registry().Describe(descriptions)
	}()
	ours := regexp.MustCompile(`fqName: "(shelflife_\w+)".*(constLabels: .*)`)
	labels := regexp.MustCompile(`[{,](\w+)`)
	for description := range descriptions {
		if match := ours.FindStringSubmatch(description.String()); match != nil {
			names = append(names, "metric "+match[1])
			for _, label := range labels.FindAllStringSubmatch(match[2], -1) {
				names = append(names, "metric "+match[1]+"{"+label[1]+"}")
			}
		}
	}
	return names
}

// errorCodes lists the code in each call of a constructor of package problem,
// and each use of a constant named code..., which may reach one in a variable.
func errorCodes(t *testing.T) (names []string) {
	t.Helper()
	mode := packages.NeedName | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: "../.."}, "./...")
	testserver.Must(t, err)
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				if code := problemCode(pkg.TypesInfo, node); code != nil {
					names = append(names, "error "+constant.StringVal(code))
				}
			}
		}
	}
	return names
}

func problemCode(info *types.Info, node ast.Node) constant.Value {
	if name, ok := node.(*ast.Ident); ok && strings.HasPrefix(name.Name, "code") {
		if named, ok := info.Uses[name].(*types.Const); ok && named.Val().Kind() == constant.String {
			return named.Val()
		}
	}
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	callee := typeutil.StaticCallee(info, call)
	if callee == nil || callee.Pkg().Path() != module+"/internal/problem" || len(call.Args) == 0 || callee.Signature().Params().At(0).Name() != "code" {
		return nil
	}
	return info.Types[call.Args[0]].Value
}
