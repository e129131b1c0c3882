// Making elements. Text only ever enters the page as text.

import style from "./style.css";

/** Returns a new element. Its class, if it has one, gets our prefix. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  name = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag);
  if (name) {
    node.className = `metrolab-${name}`;
  }
  node.append(...children);
  return node;
}

export function button(name: string, label: string, press: () => void): HTMLButtonElement {
  const node = element("button", name, label);
  node.type = "button";
  node.addEventListener("click", press);
  return node;
}

/** Makes these the children of parent. One that stays is not taken out, so it keeps the focus and the pointer. */
export function arrange(parent: Element, children: Element[]): void {
  for (const child of [...parent.children].filter((old) => !children.includes(old))) {
    child.remove();
  }
  children.forEach((child, i) => {
    if (parent.children[i] !== child) {
      parent.insertBefore(child, parent.children[i] ?? null);
    }
  });
}

export function addStyle(): void {
  document.head.append(element("style", "", style));
}
