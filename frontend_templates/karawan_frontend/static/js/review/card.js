// Shows a take, and reads the verdict that the reviewer has put together for it.

const $ = (id) => document.getElementById(id);
const [desk, sentence, correction, comment] = ["desk", "sentence", "correction", "comment"].map($);
const boxes = [...desk.elements.reasons];
const names = JSON.parse(desk.dataset.names);
const TAGS = { kept: "span", added: "ins", removed: "del" };
let text;

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

export function show(take) {
  ({ text } = take);
  const pieces = take.edit.length ? take.edit : [["kept", text]];
  sentence.replaceChildren(...pieces.flatMap(([kind, words]) => [element(TAGS[kind], words), " "]));
  $("badges").replaceChildren(
    element("span", names[take.dialect] ?? take.dialect, "badge"),
    ...(take.variety === "dialect" ? [] : [element("span", names[take.variety], "badge")]),
    ...(take.edit.length ? [element("span", names.edited, "badge good")] : []),
    ...take.flags.map((flag) => element("span", names[flag] ?? flag, "badge warn")),
  );
  $("opinions").replaceChildren(...take.verdicts.map(opinion));
  $("report").hidden = !take.has_prompt;
  clear();
  if (desk.getBoundingClientRect().top < 0) desk.scrollIntoView();
}

function opinion({ decision, reasons, comment }) {
  const tone = { accept: "good", reject: "bad", unsure: "warn" }[decision];
  const item = element("li", "", `note ${tone}`);
  const why = reasons.map((reason) => ` · ${names[reason]}`).join("");
  item.append(element("strong", names[decision]), why, comment && " · ", element("bdi", comment));
  return item;
}

/** Returns the body of a verdict, or nothing if a field that it needs is empty. */
export function verdict(decision) {
  if (decision === "unsure") return { decision, comment: comment.value };
  // The browser scrolls to the reasons, which on a phone lie below the button.
  boxes[0].setCustomValidity(decision === "reject" && !ticked().length ? desk.dataset.needsReason : "");
  if (!desk.reportValidity()) return;
  const corrected = !correction.hidden && correction.value !== text;
  return { decision, reasons: ticked(), comment: comment.value, transcript: corrected ? correction.value : null };
}

function ticked() {
  return boxes.filter((box) => box.checked).map((box) => box.value);
}

function clear() {
  for (const box of boxes) box.checked = false;
  comment.value = "";
  correcting(false);
  desk.focus({ preventScroll: true });
}

function correcting(on) {
  correction.value = text;
  correction.hidden = !on;
  sentence.hidden = on;
  update();
}

function update() {
  const reasons = ticked();
  $("accept").disabled = reasons.length > 0;
  boxes[0].setCustomValidity("");
  comment.required = reasons.includes("other");
}

for (const box of boxes) {
  box.onchange = () => {
    const group = (each) => each.value.split(".")[0];
    for (const other of boxes) other.checked &&= other === box || group(other) !== group(box);
    correcting(false);
    (box.checked && box.value === "other" ? comment : desk).focus({ preventScroll: true });
  };
}
$("clear").onclick = clear;
$("remark").onclick = () => comment.focus();
$("correct").onclick = () => {
  const on = correction.hidden;
  clear();
  correcting(on);
  if (on) correction.focus();
};
