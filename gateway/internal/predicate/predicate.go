// Package predicate parses the expression of `wait --fn`. Nothing ever runs it as code.
package predicate

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"abg/adapters"
	"abg/adapters/fault"
)

// Grammar is what a predicate may hold.
const Grammar = "property paths from window, querySelector and querySelectorAll, literals, typeof, comparisons " +
	"(of strings, only equality), !, && and ||"

// Parse refuses whatever is outside the grammar.
func Parse(source string) (*adapters.Predicate, error) {
	program, err := js.Parse(parse.NewInputString(source), js.Options{})
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		return nil, refusal("a syntax error at line " + strconv.Itoa(syntax.Line) + ", column " + strconv.Itoa(syntax.Column))
	}
	if err != nil || len(program.List) != 1 {
		return nil, refusal("no expression, or more than one")
	}
	statement, ok := program.List[0].(*js.ExprStmt)
	if !ok {
		return nil, refusal("a statement, where it needs an expression")
	}
	predicate, err := convert(statement.Value)
	return &predicate, err
}

func refusal(what string) error {
	return fault.New(fault.InvalidArgument, "--fn has %s.", what).WithHint("It is a predicate, not a script: " + Grammar + ".")
}

func convert(expression js.IExpr) (adapters.Predicate, error) {
	switch node := expression.(type) {
	case *js.GroupExpr:
		return convert(node.X)
	case *js.LiteralExpr:
		value, err := literal(node)
		text, _ := json.Marshal(value)
		return adapters.Predicate{Literal: text}, err
	case *js.UnaryExpr:
		return operation(node.Op, node.X)
	case *js.BinaryExpr:
		return operation(node.Op, node.X, node.Y)
	case *js.Var:
		if string(node.Data) == "undefined" {
			return adapters.Predicate{}, nil
		}
	}
	path, err := pathOf(expression)
	if err == nil && len(path) == 0 {
		err = refusal("`window` without a property")
	}
	return adapters.Predicate{Path: path}, err
}

func operation(token js.TokenType, operands ...js.IExpr) (adapters.Predicate, error) {
	result := adapters.Predicate{Operator: token.String()}
	for _, expression := range operands {
		operand, err := convert(expression)
		if err != nil {
			return result, err
		}
		result.Operands = append(result.Operands, operand)
	}
	switch token {
	case js.NotToken, js.TypeofToken, js.AndToken, js.OrToken, js.EqEqToken, js.NotEqToken, js.EqEqEqToken, js.NotEqEqToken:
		return result, nil
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken:
		isText := func(operand adapters.Predicate) bool { return strings.HasPrefix(string(operand.Literal), `"`) }
		if slices.ContainsFunc(result.Operands, isText) {
			return result, refusal("an ordering of strings")
		}
		return result, nil
	case js.NegToken:
		var number *float64
		if json.Unmarshal(result.Operands[0].Literal, &number) == nil && number != nil {
			negated, err := json.Marshal(-*number)
			return adapters.Predicate{Literal: negated}, err
		}
	}
	return result, refusal("the operator " + result.Operator)
}

func pathOf(expression js.IExpr) ([]adapters.PathStep, error) {
	switch node := expression.(type) {
	case *js.GroupExpr:
		return pathOf(node.X)
	case *js.Var:
		return extend(nil, adapters.PathStep{Key: string(node.Data)})
	case *js.DotExpr:
		return property(node.X, node.Y.String(), node.Optional)
	case *js.IndexExpr:
		switch key, _ := literal(node.Y); key := key.(type) {
		case string:
			return property(node.X, key, node.Optional)
		case float64:
			return property(node.X, strconv.FormatFloat(key, 'f', -1, 64), node.Optional)
		}
		return nil, refusal("an index that is not a string or a number")
	case *js.CallExpr:
		return query(node)
	}
	return nil, refusal("something that is not a path, a literal or a comparison")
}

func property(owner js.IExpr, key string, optional bool) ([]adapters.PathStep, error) {
	path, err := pathOf(owner)
	if err != nil {
		return nil, err
	}
	return extend(path, adapters.PathStep{Key: key, Optional: optional})
}

// extend refuses the usual ways to stored values, to say so early. It is the extension that closes all of them.
func extend(path []adapters.PathStep, step adapters.PathStep) ([]adapters.PathStep, error) {
	if len(path) == 0 && slices.Contains([]string{"window", "self", "globalThis"}, step.Key) {
		return nil, nil
	}
	stored := len(path) == 0 && slices.Contains([]string{"localStorage", "sessionStorage", "cookieStore", "indexedDB"}, step.Key)
	if stored || len(path) == 1 && path[0].Key == "document" && step.Key == "cookie" {
		return nil, refusal("a path to cookies or storage, which it cannot read")
	}
	return append(path, step), nil
}

func query(call *js.CallExpr) ([]adapters.PathStep, error) {
	path, err := pathOf(call.X)
	if err != nil {
		return nil, err
	}
	if len(path) == 0 || !slices.Contains([]string{"querySelector", "querySelectorAll"}, path[len(path)-1].Key) {
		return nil, refusal("a call other than querySelector and querySelectorAll")
	}
	if len(path) == 1 {
		path = slices.Insert(path, 0, adapters.PathStep{Key: "document"})
	}
	if arguments := call.Args.List; len(arguments) == 1 && !arguments[0].Rest && path[len(path)-1].Selector == "" {
		value, _ := literal(arguments[0].Value)
		if selector, _ := value.(string); selector != "" {
			path[len(path)-1].Selector = selector
			return path, nil
		}
	}
	return nil, refusal("a query whose argument is not one selector in quotes")
}
