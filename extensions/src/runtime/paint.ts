// Marks are drawn as animations that never end. They follow their element, and they leave the DOM untouched.
import { Refusal } from "../shared/refusal";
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

/** Turns each secret field that shows its characters into a grey box. Returns the function that undoes it. */
export function maskSecrets(secrets: Secrets): () => void {
  secrets.scan();
  // Password fields too: the user may press "show password" while the picture is taken.
  const { fields } = secrets;
  const animations = fields.map((field) =>
    paint(field, { filter: "contrast(0)", color: "transparent", backgroundColor: "#888" }),
  );
  for (const animation of animations) animation.pause();
  const unmask = (): void => {
    for (const animation of animations) animation.cancel();
  };
  const shows = (field: Element): boolean => {
    const { filter, backgroundColor, webkitTextFillColor } = getComputedStyle(field);
    const flat =
      filter === "contrast(0)" && (backgroundColor.startsWith("rgb(") || webkitTextFillColor === "rgba(0, 0, 0, 0)");
    return !flat && field.checkVisibility() && (field as HTMLInputElement).type !== "password";
  };
  if (fields.some((field) => field.value !== "" && shows(field))) {
    unmask();
    throw new Refusal("secret_field", "The page's styles keep a secret field from being masked.", {
      hint: "Ask the user to hide or clear the field first.",
    });
  }
  return unmask;
}
