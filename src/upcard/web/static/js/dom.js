// Building the page. Text only ever goes in as text.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name === "style") Object.assign(element.style, value);
    else if (name in element && name !== "list") element[name] = value;
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

const present = (child) => child !== null && child !== undefined && child !== false;

// Replaces an element's contents, and gives the focus back to the part with the same data-focus.
export function fill(element, ...children) {
  const focus = element.contains(document.activeElement) && document.activeElement.dataset.focus;
  element.replaceChildren(...children.flat(Infinity).filter(present));
  if (focus) element.querySelector(`[data-focus="${CSS.escape(focus)}"]`)?.focus({ preventScroll: true });
  return element;
}

// The second click of a double click would land on whatever the first one brought up, so it is ignored.
export function button(label, action, properties = {}) {
  const onclick = (event) => event.detail < 2 && action(event);
  return h(
    "button",
    { type: "button", onclick, "data-focus": typeof label === "string" ? label : null, ...properties },
    label,
  );
}

export const money = (amount) =>
  amount.toLocaleString("en-US", { minimumFractionDigits: amount % 1 ? 2 : 0, maximumFractionDigits: 2 });
export const signed = (number, text = money(Math.abs(number))) =>
  (number > 0 ? "+" : number < 0 ? "−" : "") + text;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("_", " ");

export function dialog(title, content, { small = false } = {}) {
  const box = h("dialog", {
    className: small ? "small" : "",
    "aria-label": title,
    onclose: () => box.remove(),
  });
  fill(
    box,
    h(
      "header",
      {},
      h("h2", {}, title),
      button("Close", () => box.close()),
    ),
    h(
      "div",
      {},
      content(() => box.close()),
    ),
  );
  document.body.append(box);
  box.showModal();
  return box;
}

export function confirmed(question, yes) {
  return new Promise((resolve) => {
    const answer = (close) => [
      h("p", {}, question),
      h(
        "div",
        { className: "row" },
        button(yes, () => (resolve(true), close()), { className: "primary" }),
        button("Cancel", close),
      ),
    ];
    dialog("Are you sure?", answer, { small: true }).addEventListener("close", () => resolve(false));
  });
}
