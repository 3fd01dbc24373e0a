// A canvas at the page's corner, with a square that can be clicked and dragged.
import Konva from "konva";

const container = document.querySelector("main");
container.style = "position: absolute; left: 0; top: 0";
const square = new Konva.Rect({ x: 50, y: 50, width: 40, height: 40, fill: "teal", draggable: true });
const layer = new Konva.Layer().add(square);
new Konva.Stage({ container, width: 500, height: 300 }).add(layer);
const counts = { click: 0, wheel: 0 };
square.on("click wheel", ({ type }) => counts[type]++);

window.model = () => ({ ...square.position(), ...counts });
