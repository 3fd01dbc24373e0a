// Controls act on the user's own input only. They listen for "click" because the browser marks "change" and "submit"
// as trusted even when a script's click() caused them.

export function onPress(button: HTMLElement, act: () => void): void {
  button.addEventListener("click", (event) => {
    // The second half of a double click was aimed at whatever was in this place before.
    if (event.isTrusted && event.detail <= 1) act();
  });
}

export function onSwitch(input: HTMLInputElement, act: (on: boolean) => void): void {
  input.addEventListener("click", (event) => {
    if (event.isTrusted) act(input.checked);
    else event.preventDefault();
  });
}
