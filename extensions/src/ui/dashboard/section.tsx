import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Topic } from "../../generated/protocol";
import type { Content } from "../common/dom";
import type { Gateway } from "./gateway";
import { failureNotice } from "./parts";

export interface SectionProps {
  gateway: Gateway;
  /** Only a section that the user can see asks the Gateway. */
  visible: boolean;
}

/** Neither is there before the first answer. */
interface Loaded<Answer> {
  answer?: Answer;
  failure?: Content;
}

/** A section rests this many times as long as it took to load, so that a long log cannot keep the Gateway busy. */
const restFactor = 3;
const longestRestMs = 5000;

/** Asks now, whenever the topic has changed, and when `choice` does. */
export function useAnswer<Answer>(
  { gateway, visible }: SectionProps,
  topic: Topic,
  ask: () => Promise<Answer>,
  choice?: unknown,
): Loaded<Answer> {
  const [loaded, setLoaded] = useState<Loaded<Answer>>({});
  useLayoutEffect(() => {
    if (!visible) return;
    let [busy, stale, over] = [false, true, false];
    const load = async (): Promise<void> => {
      if (busy || over || !stale) return;
      [busy, stale] = [true, false];
      const began = performance.now();
      await ask().then(
        (answer) => over || setLoaded({ answer }),
        // The header tells of a link that broke.
        (cause) => over || !gateway.connected || setLoaded(({ answer }) => ({ answer, failure: failureNotice(cause) })),
      );
      await new Promise((resume) =>
        setTimeout(resume, Math.min(longestRestMs, restFactor * (performance.now() - began))),
      );
      busy = false;
      void load();
    };
    const stop = gateway.changed.on((changed) => {
      stale ||= changed === topic;
      void load();
    });
    void load();
    return () => {
      over = true;
      stop();
    };
  }, [visible, gateway.state, choice]);
  return loaded;
}

interface Props {
  id: string;
  loaded: Loaded<unknown>;
  title: Content;
  /** These stand beside the title. */
  count?: VNode;
  control?: VNode;
  children: Content;
}

export function Section({ id, loaded: { answer, failure }, title, count, control, children }: Props): VNode {
  return (
    <section
      id={id}
      aria-labelledby={`${id}-heading`}
      tabIndex={-1}
      data-focus-home
      aria-busy={answer || failure ? undefined : true}
    >
      <div class="section-head">
        <h2>
          <span id={`${id}-heading`}>{title}</span> {count}
        </h2>
        {control}
      </div>
      <div class="load-failure" role="alert">
        {failure}
      </div>
      {children}
    </section>
  );
}
