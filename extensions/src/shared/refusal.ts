import type { ErrorCode, Failure } from "../generated/protocol";

/** A failure that is meant for the agent. The Gateway adds the code's usual hint when there is none. */
export class Refusal extends Error {
  readonly failure: Failure;

  constructor(error: ErrorCode, message: string, details: Partial<Failure> = {}) {
    super(message);
    this.failure = { ...details, error, message };
  }
}

export function failureOf(cause: unknown): Failure {
  return cause instanceof Refusal ? cause.failure : { error: "internal_error", message: messageOf(cause) };
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

export function isRefusal(cause: unknown, code: ErrorCode): cause is Refusal {
  return cause instanceof Refusal && cause.failure.error === code;
}
