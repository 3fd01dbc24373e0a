import type { RuntimeCalls } from "../shared/runtime-protocol";
import type { TimeLimit } from "./until";

type Result<Name extends keyof RuntimeCalls> =
  RuntimeCalls[Name]["result"] extends Record<string, never> ? unknown : RuntimeCalls[Name]["result"];

export type Calls = {
  [Name in keyof RuntimeCalls]: (
    args: RuntimeCalls[Name]["args"],
    limit: TimeLimit,
  ) => Result<Name> | Promise<Result<Name>>;
};
