// Controlled fields. model() is the application's state.
import { useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

function Form() {
  const [state, setState] = useState({ name: "old", notes: "old", day: "", size: "s", agreed: false, pin: "1" });
  const field = (id, read = (target) => target.value) => ({
    id,
    onChange: ({ target }) => setState({ ...state, [id]: read(target) }),
  });
  window.model = () => state;
  const submit = (event) => {
    event.preventDefault();
    window.submitted = state.name;
  };
  return (
    <form onSubmit={submit}>
      <input {...field("name")} value={state.name} />
      <textarea {...field("notes")} value={state.notes} />
      <input {...field("day")} value={state.day} type="date" />
      <input {...field("pin", ({ value }) => (/^\d*$/.test(value) ? value : state.pin))} value={state.pin} />
      <select {...field("size")} value={state.size}>
        <option value="s">Small</option>
        <option value="m">Medium</option>
        <option value="l">Large</option>
      </select>
      <input {...field("agreed", (target) => target.checked)} checked={state.agreed} type="checkbox" />
      <input id="locked" checked={false} onChange={() => {}} type="checkbox" />
      <button type="submit">Send</button>
    </form>
  );
}

flushSync(() => createRoot(document.querySelector("main")).render(<Form />));
