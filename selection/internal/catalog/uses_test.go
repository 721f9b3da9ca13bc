package catalog_test

import (
	"go/ast"
	"go/constant"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"text/template/parse"

	"golang.org/x/tools/go/packages"
)

const moduleRoot = "../../.."

// A use is one place where the source names a message.
type use struct {
	key, at string
	args    int
}

// unknownArgs is for a message that is kept in a table, and formatted elsewhere.
const unknownArgs = -1

func findUses(t *testing.T) []use {
	t.Helper()
	return append(usesInCode(t), usesInTemplates(t)...)
}

// usesInCode finds every constant of the type selection.Phrase.
func usesInCode(t *testing.T) (uses []use) {
	t.Helper()
	const mode = packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Dir: moduleRoot, Mode: mode}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the source does not load: %v", err)
	}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			args := map[ast.Expr]int{}
			ast.Inspect(file, func(node ast.Node) bool {
				if call, ok := node.(*ast.CallExpr); ok {
					countArgs(pkg.TypesInfo, call, args)
				}
				expr, _ := node.(ast.Expr)
				typed := pkg.TypesInfo.Types[expr]
				if typed.Value == nil || !isPhrase(typed.Type) || constant.StringVal(typed.Value) == "" {
					return true
				}
				n, counted := args[expr]
				if !counted {
					n = unknownArgs
				}
				uses = append(uses, use{constant.StringVal(typed.Value), pkg.Fset.Position(node.Pos()).String(), n})
				return false
			})
		}
	}
	return uses
}

func isPhrase(t types.Type) bool { return strings.HasSuffix(t.String(), "/selection.Phrase") }

// countArgs notes how many arguments follow the phrase in a call that is shaped like Printf.
func countArgs(info *types.Info, call *ast.CallExpr, args map[ast.Expr]int) {
	signature, ok := info.TypeOf(call.Fun).(*types.Signature)
	if !ok || !signature.Variadic() || call.Ellipsis.IsValid() {
		return
	}
	if format := signature.Params().Len() - 2; format >= 0 && isPhrase(signature.Params().At(format).Type()) {
		args[call.Args[format]] = len(call.Args) - format - 1
	}
}

// usesInTemplates finds every call of t or Say.
func usesInTemplates(t *testing.T) (uses []use) {
	t.Helper()
	module := os.DirFS(moduleRoot)
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "bin", "dist", "testdata"}, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case path.Ext(name) != ".html":
			return nil
		}
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		root, trees := parse.New(name), map[string]*parse.Tree{}
		root.Mode = parse.SkipFuncCheck
		if _, err := root.Parse(string(source), "", "", trees); err != nil {
			return err
		}
		for _, tree := range trees {
			eachCommand(tree.Root, func(command *parse.CommandNode) {
				called := command.Args[0].String()
				if (called == "t" || strings.HasSuffix(called, ".Say")) && len(command.Args) > 1 {
					at, _ := tree.ErrorContext(command)
					key, ok := command.Args[1].(*parse.StringNode)
					if !ok {
						t.Errorf("%s: the message must be a literal", at)
						return
					}
					uses = append(uses, use{key.Text, at, len(command.Args) - 2})
				}
			})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

func eachCommand(node parse.Node, visit func(*parse.CommandNode)) {
	var children []parse.Node
	branch := func(b parse.BranchNode) []parse.Node { return []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch node := node.(type) {
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.PipeNode:
		for i := 0; node != nil && i < len(node.Cmds); i++ {
			visit(node.Cmds[i])
			children = append(children, node.Cmds[i].Args...)
		}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.IfNode:
		children = branch(node.BranchNode)
	case *parse.RangeNode:
		children = branch(node.BranchNode)
	case *parse.WithNode:
		children = branch(node.BranchNode)
	}
	for _, child := range children {
		eachCommand(child, visit)
	}
}
