// Building and updating elements. Strings only ever become text nodes, never markup.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "onchange", "onkeydown"];
const HEIRS = ["[data-heir]", ".primary", ".prompt", "button, a"]; // of the focus, when its element goes

/** `h("p.note", {id: "x"}, "text", [children])`. Attributes are optional; `class` takes flags. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS(SVG, tag));

function builder(create) {
  return (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag);
    if (classes.length) element.classList.add(...classes);
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    for (const [name, value] of Object.entries(attributes)) assign(element, name, value);
    element.append(...present(children));
    return element;
  };
}

function assign(element, name, value) {
  if (value == null) return;
  if (name.startsWith("on")) element[name] = value;
  else if (name === "class") element.classList.add(...Object.keys(value).filter((on) => value[on]));
  else if (name.startsWith("aria-")) element.setAttribute(name, value);
  else if (value !== false) element.setAttribute(name, value === true ? "" : value);
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/**
 * Give a parent these children, changing only what differs. Elements that stay keep their focus
 * and do not animate again; a different `data-key` makes an element a new one.
 */
export function update(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  patchChildren(parent, h("div", children));
  if (hadFocus && !parent.contains(document.activeElement)) {
    const heir = HEIRS.map((selector) => parent.querySelector(selector)).find(Boolean);
    (heir ?? document.querySelector("h1")).focus({ preventScroll: true });
  }
}

function patchChildren(parent, model) {
  const [olds, news] = [[...parent.childNodes], [...model.childNodes]];
  news.forEach((node, index) => (olds[index] ? patch(olds[index], node) : parent.append(node)));
  for (const node of olds.slice(news.length)) node.remove();
}

function patch(node, model) {
  if (node.nodeName !== model.nodeName || node.dataset?.key !== model.dataset?.key) {
    node.replaceWith(model);
  } else if (node instanceof Text) {
    if (node.data !== model.data) node.data = model.data;
  } else {
    patchAttributes(node, model);
    patchChildren(node, model);
  }
}

function patchAttributes(element, model) {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  for (const handler of HANDLERS) element[handler] = model[handler];
}
