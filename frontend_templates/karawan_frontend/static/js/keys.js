// Presses the control whose `data-key` is a key's place on the keyboard, so that any layout works.

const TYPING = "textarea, input[type=text], select";
const OWNS_ENTER_AND_SPACE = "a, button, summary";

function controlFor(event) {
  const key = event.code.replace(/^Numpad(?=\d)/, "Digit").replace("NumpadEnter", "Enter");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  if (event.target.matches(TYPING) && key !== "Enter" && key !== "Escape") return;
  if (event.target.matches(OWNS_ENTER_AND_SPACE) && (key === "Enter" || key === "Space")) return;
  if (event.target.matches("[type=checkbox]") && key === "Space") return;
  return [...document.querySelectorAll(`[data-key="${key}"]`)].find(
    (control) => !control.disabled && !control.closest("[hidden]"),
  );
}

/** Keys are left alone while the focus is inside `outside`, a selector. */
export function pressByKeys(outside = "header") {
  addEventListener("keydown", (event) => {
    const control = !event.target.closest(outside) && controlFor(event);
    if (!control) return;
    event.preventDefault();
    // A key that is held down must not accept the whole queue.
    if (!event.repeat) control.click();
  });
}
