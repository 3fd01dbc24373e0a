export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

const parsed = new Map<string, Colour>();
let painter: OffscreenCanvasRenderingContext2D | null | undefined;

/** Reads any CSS colour by painting it, which covers every colour space. */
export function colourOf(css: string): Colour {
  let colour = parsed.get(css);
  if (colour) return colour;
  painter ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!painter) return [0, 0, 0, 1];
  painter.clearRect(0, 0, 1, 1);
  painter.fillStyle = css;
  painter.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = painter.getImageData(0, 0, 1, 1).data;
  colour = [red, green, blue, alpha / 255];
  if (parsed.size > 1000) parsed.clear();
  parsed.set(css, colour);
  return colour;
}

export function over(top: Colour, bottom: Colour, opacity = 1): Colour {
  const alpha = top[3] * opacity;
  if (alpha === 0 || alpha === 1) return alpha === 0 ? bottom : top;
  const mix = (i: 0 | 1 | 2): number => top[i] * alpha + bottom[i] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

/** Whether two opaque colours are too close to read one on the other. */
export function indistinct(a: Colour, b: Colour): boolean {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2])) <= 20;
}
