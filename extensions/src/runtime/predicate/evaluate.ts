import type { Predicate } from "../../generated/protocol";
import { type Conditions, isVariable, pathsOf } from "../../shared/predicate-paths";
import { Refusal } from "../../shared/refusal";
import type { Page } from "../page";
import { missing, PathReader } from "./read";

/** Whether a predicate is true. Nothing else of what it has read leaves the page. */
export function holds(page: Page, predicate: Predicate, { frame, probed = [] }: Conditions): boolean {
  const reader = new PathReader(page, frame);
  const answers = probed.values();
  // Every path is read, so that a refusal does not depend on how a comparison before it came out.
  const values = new Map(
    pathsOf(predicate).map((path) => [
      path,
      isVariable(path) ? reader.variable(path, answers.next().value) : reader.builtIn(path),
    ]),
  );
  const evaluate = ({ operator, operands = [], path, literal }: Predicate): unknown => {
    if (!operator) return path ? values.get(path) : literal;
    const [left, right] = operands.map(evaluate);
    if (left === missing) return missing;
    if (operator === "!") return !left;
    if (operator === "typeof") return typeof left;
    if (operator === "&&") return left && right;
    if (operator === "||") return left || right;
    return right === missing ? missing : compare(operator, left, right);
  };
  const result = evaluate(predicate);
  return result !== missing && Boolean(result);
}

function compare(operator: string, left: unknown, right: unknown): boolean {
  // An object is never turned into a primitive, which would read it: a link would become its address.
  const primitives = Object(left) !== left && Object(right) !== right;
  if (operator === "===" || operator === "!==") return (left === right) === (operator === "===");
  if (operator === "==" || operator === "!=") {
    // biome-ignore lint/suspicious/noDoubleEquals: this is the caller's own `==`.
    return (primitives ? left == right : left === right) === (operator === "==");
  }
  if (typeof left === "string" || typeof right === "string") {
    throw new Refusal("invalid_argument", "--fn orders a string. Strings can only be tested for equality.");
  }
  if (typeof left !== "number" || typeof right !== "number") return false;
  return (operator.startsWith("<") ? left < right : left > right) || (operator.endsWith("=") && left === right);
}
