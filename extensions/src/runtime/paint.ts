// Marks are drawn as animations that never end. They follow their element, and they leave the DOM untouched.

export const grey = "#888";

export function paint(element: Element, look: Keyframe): Animation {
  const animation = element.animate([look, look], { duration: 1000, iterations: Number.POSITIVE_INFINITY });
  animation.pause();
  return animation;
}

/** Shows the user which element an approval is about. Returns the function that takes the outline away. */
export function outline(element: Element): () => void {
  const animation = paint(element, {
    outline: "3px solid #f59e0b",
    outlineOffset: "-1px",
    boxShadow: "0 0 0 4px #fff, 0 0 0 7px #f59e0b, 0 0 18px 8px #f59e0b80",
  });
  return () => animation.cancel();
}
