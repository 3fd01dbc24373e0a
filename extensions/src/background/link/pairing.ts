import type { Applicant, DeviceScope, LinkRequest, Opening, PairingMethods } from "../../generated/protocol";
import { abortable } from "../../shared/emitter";
import { Expiry } from "../../shared/expiry";
import { checkDigits, digestOf, type PairingAction, type PairingView } from "../../shared/pairing-protocol";
import { failureOf, Refusal } from "../../shared/refusal";
import type { Screen } from "../consent/approvals";
import type { Forwarding } from "./forwarding";
import type { Link } from "./link";

const answerTimeMs = 120_000;
/** Each greeting is a new draw of the check digits. A Gateway that could draw freely would match a phone's with its own key. */
const greetings = { most: 10, perMs: 60_000 };

type Methods = {
  [Name in keyof PairingMethods]: (
    args: PairingMethods[Name]["args"],
    signal: AbortSignal,
  ) => Promise<PairingMethods[Name]["result"]>;
};

/** Has the user confirm a device. The check digits are worked out here, so a Gateway cannot choose them. */
export class Pairing {
  readonly #greeted = new Map<string, { applicant: Applicant; nonce: string }>();
  readonly #windows = new Map<string, { view: PairingView; answer(scopes: DeviceScope[]): void }>();
  readonly #running = new Map<number, AbortController>();
  #greetedAt: number[] = [];
  readonly #methods: Methods = {
    greet: async (applicant) => this.#greet(applicant),
    confirm: (opening, signal) => this.#confirm(opening, signal),
    decide: (verdict) => this.forwarding.decide(verdict).then(() => ({})),
  };

  constructor(
    private readonly link: Link,
    private readonly screen: Screen,
    private readonly forwarding: Forwarding,
  ) {
    link.heard.on(({ pairing, cancel, pairedDevices }) => {
      if (pairing) void this.#run(pairing);
      if (cancel) this.#running.get(cancel)?.abort();
      for (const id of pairedDevices ? this.#greeted.keys() : [])
        if (!pairedDevices?.includes(id)) this.#greeted.delete(id);
    });
    link.changed.on(() => {
      for (const request of this.#running.values()) request.abort();
      this.#greeted.clear();
    });
  }

  /** Serves a pairing window. The caller has checked that it is ours. */
  serve(port: chrome.runtime.Port, id: string): void {
    const window = this.#windows.get(id);
    if (!window) {
      port.disconnect();
      return;
    }
    port.onMessage.addListener(({ scopes }: PairingAction) => window.answer(scopes));
    port.onDisconnect.addListener(() => window.answer([]));
    port.postMessage(window.view);
  }

  async #run({ id, method, params }: LinkRequest): Promise<void> {
    const request = new AbortController();
    this.#running.set(id, request);
    let outcome: Parameters<Link["send"]>[0];
    try {
      outcome = { result: await this.#methods[method as keyof Methods](params as never, request.signal) };
    } catch (cause) {
      outcome = { error: failureOf(cause) };
    }
    if (this.#running.get(id) === request) this.#running.delete(id);
    // After a broken link, the id would be taken for another request's.
    if (!request.signal.aborted) this.link.send({ id, ...outcome });
  }

  #greet(applicant: Applicant): string {
    this.#greetedAt = this.#greetedAt.filter((time) => Date.now() - time < greetings.perMs);
    if (this.#greetedAt.length >= greetings.most)
      throw refusal("rate_limited", `${greetings.most} devices have just begun to pair. Try again in a minute.`);
    this.#greetedAt.push(Date.now());
    const nonce = crypto.randomUUID();
    this.#greeted.set(applicant.id, { applicant, nonce });
    return nonce;
  }

  async #confirm({ id, nonce }: Opening, signal: AbortSignal): Promise<DeviceScope[]> {
    const greeted = this.#greeted.get(id);
    this.#greeted.delete(id);
    if (!greeted || (await digestOf(nonce)) !== greeted.applicant.commitment)
      throw refusal("not_pairing", "The device is not the one that began to pair.");
    const { name, from, scopes: offered, signingKey } = greeted.applicant;
    const digits = await checkDigits(greeted.applicant, nonce, greeted.nonce);
    const ticked = await this.#ask(
      { name, from, digits, scopes: offered, expiresAt: Date.now() + answerTimeMs },
      signal,
    );
    const scopes = offered.filter((scope) => ticked.includes(scope));
    if (scopes.length === 0 || (scopes.includes("approval") && scopes.includes("agent")))
      throw refusal("declined", "The user did not confirm this device.");
    if (scopes.includes("approval")) await this.forwarding.pin(id, signingKey);
    return scopes;
  }

  #ask(view: PairingView, signal: AbortSignal): Promise<DeviceScope[]> {
    const [id, earlier] = [crypto.randomUUID(), this.#windows.size];
    const { promise, resolve, reject } = Promise.withResolvers<DeviceScope[]>();
    const deadline = new Expiry(answerTimeMs);
    const giveUp = (): void => reject(refusal("unanswered", "The user did not answer in 2 minutes."));
    this.#windows.set(id, { view, answer: (scopes) => (deadline.passed ? giveUp() : resolve(scopes)) });
    const late = setTimeout(giveUp, answerTimeMs);
    const shown = this.screen({ url: `pairing.html#${id}`, tabId: -1, earlier, closedByUser: () => resolve([]) });
    shown.catch(reject);
    return abortable(signal, promise).finally(() => {
      clearTimeout(late);
      this.#windows.delete(id);
      void shown.then((close) => close()).catch(() => {}); // It may be closed already.
    });
  }
}

function refusal(reason: string, message: string): Refusal {
  return new Refusal("pairing_failed", message, { reason });
}
