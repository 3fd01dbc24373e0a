// Whether text stands out from what is behind it.
import { type Appearance, faintest, isInvisible } from "./appearance";
import { type Colour, colourOf, indistinct, over } from "./colour";

export function inkOf(look: Appearance): Appearance["ink"] {
  const { style } = look;
  if (isInvisible(look)) return "none";
  const ink = colourOf(style.webkitTextFillColor);
  const background = backgroundOf(look);
  if (!indistinct(over(ink, background, look.opacity), background)) return "legible";
  if (look.element.namespaceURI === "http://www.w3.org/2000/svg") return "legible"; // It is drawn with `fill`.
  const onPicture = hasPictureBehind(look);
  if (onPicture && ink[3] >= faintest) return "legible";
  if (style.textShadow !== "none" || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return "legible";
  for (let above: Appearance | undefined = look; above && onPicture; above = above.parent) {
    if (above.style.backgroundClip.includes("text")) return "legible";
  }
  return ink[3] < faintest ? "none" : "camouflaged";
}

function backgroundOf(look: Appearance): Colour {
  if (look.parent?.background) look.background ??= over(colourOf(look.style.backgroundColor), look.parent.background);
  if (look.background) return look.background;
  const unknown: Appearance[] = [];
  let known: Appearance | undefined = look;
  for (; known && !known.background; known = known.parent) unknown.push(known);
  let background = known?.background ?? canvasColour(unknown.at(-1));
  for (const next of unknown.reverse()) {
    background = over(colourOf(next.style.backgroundColor), background);
    next.background = background;
  }
  return background;
}

/** Against a picture, any colour may show. */
function hasPictureBehind(look: Appearance): boolean {
  const unknown: Appearance[] = [];
  let known: Appearance | undefined = look;
  for (; known && known.onPicture === undefined; known = known.parent) unknown.push(known);
  let onPicture = known?.onPicture ?? false;
  for (const next of unknown.reverse()) {
    onPicture = next.style.backgroundImage !== "none" || (onPicture && colourOf(next.style.backgroundColor)[3] < 1);
    next.onPicture = onPicture;
  }
  return onPicture;
}

function canvasColour(root: Appearance | undefined): Colour {
  const declared = document.querySelector('meta[name="color-scheme"]')?.getAttribute("content");
  const scheme = root && root.style.colorScheme !== "normal" ? root.style.colorScheme : (declared ?? "");
  const dark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}
