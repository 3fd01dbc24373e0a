// Controls act on the user's own input only. They listen for "click" because the browser marks "change" and "submit"
// as trusted even when a script's click() caused them.

type ClickHandler = (event: MouseEvent) => void;

export function pressed(act: () => unknown): ClickHandler {
  // The second half of a double click was aimed at whatever was in this place before.
  return (event) => void (event.isTrusted && event.detail <= 1 && act());
}

export function switched(act: (on: boolean, input: HTMLInputElement) => unknown): ClickHandler {
  return (event) => {
    const input = event.currentTarget as HTMLInputElement;
    if (event.isTrusted) act(input.checked, input);
    else event.preventDefault();
  };
}

export function onPress(button: HTMLElement, act: () => void): void {
  button.addEventListener("click", pressed(act));
}

/** For a form: Enter in a field clicks its button too, and that does the work. */
export function ignoreSubmit(event: Event): void {
  event.preventDefault();
}
