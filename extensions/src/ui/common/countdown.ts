/** The time left until `deadline`, as m:ss. */
export function timeLeft(deadline: number): string {
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Calls `tick` now, and then often enough that a countdown skips no second. It returns the function that stops. */
export function keepTicking(tick: () => void): () => void {
  tick();
  const timer = setInterval(tick, 250);
  return () => clearInterval(timer);
}
