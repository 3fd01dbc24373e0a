// Pointer-driven drag and drop. model() is the column that the card is in.
import { DndContext, useDraggable, useDroppable } from "@dnd-kit/core";
import { useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

function Card() {
  const { attributes, listeners, setNodeRef, transform } = useDraggable({ id: "card" });
  const style = { translate: transform ? `${transform.x}px ${transform.y}px` : undefined, padding: 20 };
  return (
    <div id="card" ref={setNodeRef} style={style} {...attributes} {...listeners}>
      Card
    </div>
  );
}

function Column({ id, children }) {
  return (
    <div id={id} ref={useDroppable({ id }).setNodeRef} style={{ float: "left", width: 200, height: 200 }}>
      {children}
    </div>
  );
}

function Board() {
  const [column, setColumn] = useState("todo");
  window.model = () => column;
  return (
    <DndContext onDragEnd={({ over }) => over && setColumn(over.id)}>
      {["todo", "doing", "done"].map((id) => (
        <Column key={id} id={id}>
          {id === column && <Card />}
        </Column>
      ))}
    </DndContext>
  );
}

flushSync(() => createRoot(document.querySelector("main")).render(<Board />));
