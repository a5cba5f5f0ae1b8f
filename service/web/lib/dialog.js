import { h } from "./dom.js";

/** Ask in a modal dialog. Resolves to whether the answer was the button labelled `yes`. */
export function ask(title, content, yes) {
  const buttons = h(
    "div.row",
    h("button.primary", { value: "yes" }, yes),
    h("button", { formnovalidate: true }, "Cancel"),
  );
  const form = h("form.stack", { method: "dialog" }, h("h2", title), content, buttons);
  const dialog = h("dialog.panel", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
