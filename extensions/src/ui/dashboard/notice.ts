import { failureOf } from "../../shared/refusal";
import { type Content, create, setContent } from "../common/dom";
import { foreignLine } from "../common/foreign-text";

export function showNotice(place: HTMLElement, kind: "working" | "done", content: Content): void {
  place.replaceChildren(create("p", `notice ${kind}`, content));
}

/** The message may quote a plugin or git, so it is foreign text. */
export function showFailure(place: HTMLElement, cause: unknown): void {
  const { error, message, hint = "" } = failureOf(cause);
  const advice = hint.split("`").map((part, index) => create(index % 2 ? "code" : "span", "", foreignLine(part)));
  setContent(
    place,
    create(
      "div",
      "notice failed",
      create("p", "", create("strong", "", foreignLine(message)), " ", create("span", "quiet", foreignLine(error))),
      create("p", "", ...advice),
    ),
  );
}
