// A small tree with props, among them a token and a password.
import { memo, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const named = (displayName, component) => Object.assign(component, { displayName });

const Item = memo(named("Item", ({ title }) => <li>{title}</li>));
const Field = named("Field", ({ text, onText }) => (
  <input type="password" value={text} onChange={({ target }) => onText(target.value)} />
));
const Shop = named("Shop", () => {
  const [text, setText] = useState("");
  return (
    <ul>
      {["tea", "cake"].map((title) => (
        <Item key={title} title={title} price={title.length} onPick={() => {}} />
      ))}
      <Field text={text} onText={setText} />
    </ul>
  );
});

flushSync(() => createRoot(document.querySelector("main")).render(<Shop apiToken="private-token" />));
