// Marks are drawn as animations that never end. They follow their element, and they leave the DOM untouched.
import { Refusal } from "../shared/refusal";
import type { TextControl } from "./dom/fields";
import type { Secrets } from "./secrets";

function paint(element: Element, look: Keyframe): Animation {
  return element.animate([look, look], { duration: 1000, iterations: Number.POSITIVE_INFINITY });
}

/** Shows the user which element an approval is about. Returns the function that takes the outline away. */
export function outline(element: Element): () => void {
  const animation = paint(element, {
    outline: "3px solid #f59e0b",
    outlineOffset: "-1px",
    boxShadow: "0 0 0 4px #fff, 0 0 0 7px #f59e0b, 0 0 18px 8px #f59e0b80",
  });
  animation.pause();
  return () => animation.cancel();
}

export function mask(field: Element): Animation {
  const animation = paint(field, { filter: "contrast(0)", color: "transparent", backgroundColor: "#888" });
  animation.pause();
  return animation;
}

/**
 * Turns each secret field into a grey box. The function that it returns undoes that, and says whether no other secret
 * field has appeared meanwhile.
 */
export function maskSecrets(secrets: Secrets, printing: boolean): () => boolean {
  secrets.scan();
  if (printing) refuseIfSecretIsText(secrets);
  const { known } = secrets;
  // Password fields too: the user may press "show password" while the picture is taken.
  const { fields } = secrets;
  const animations = fields.map(mask);
  const unmask = (): boolean => {
    for (const animation of animations) animation.cancel();
    if (known > 0) secrets.scan();
    return secrets.known === known;
  };
  if (fields.some(showsThroughMask)) {
    unmask();
    throw unmaskable();
  }
  return unmask;
}

export function showsThroughMask(field: TextControl): boolean {
  if (field.value === "" || field.type === "password") return false;
  const { filter, backgroundColor, webkitTextFillColor } = getComputedStyle(field);
  const flat =
    filter === "contrast(0)" && (backgroundColor.startsWith("rgb(") || webkitTextFillColor === "rgba(0, 0, 0, 0)");
  return !flat && field.checkVisibility();
}

export function unmaskable(): Refusal {
  return new Refusal("secret_field", "The page's styles keep a secret field from being masked.", {
    hint: "Ask the user to hide or clear the field first.",
  });
}

/** The text of a PDF can be extracted, whatever colour it has. */
function refuseIfSecretIsText(secrets: Secrets): void {
  const revealed = secrets.fields.some((field) => field.value !== "" && field.type !== "password");
  const texts = secrets
    .scan()
    .map((scope) => ("body" in scope ? scope.documentElement.textContent + scope.URL : scope.textContent) ?? "");
  if (revealed || texts.some((text) => secrets.scrubber.text(text) !== text)) {
    throw new Refusal("secret_field", "A secret is on the page as text, and a PDF would carry it.", {
      hint: "Use `abg screenshot --full-page`, or ask the user to hide or clear the field.",
    });
  }
}
