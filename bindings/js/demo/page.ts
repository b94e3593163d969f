// The page's controls and figures.

import type { Conditions } from "./link.js";

export function find<T extends Element>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

/** Reads the sliders, and labels them. */
export function readConditions(): Conditions {
  function read(id: string, unit: string): number {
    const value = find(`#${id}`, HTMLInputElement).valueAsNumber;
    find(`#${id}-shown`, HTMLOutputElement).value = `${value} ${unit}`;
    return value;
  }
  return { delay: read("delay", "ms"), loss: read("loss", "%") / 100 };
}

export function showFigures(seat: number, figures: Record<string, string | number>): void {
  const element = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });
  const entries = Object.entries(figures).flatMap(([term, value]) => [element("dt", term), element("dd", `${value}`)]);
  find(`#peer-${seat} dl`, HTMLDListElement).replaceChildren(...entries);
}

export function showVerdict(text: string, hasFailed: boolean): void {
  const verdict = find("#verdict", HTMLParagraphElement);
  if (verdict.textContent !== text) verdict.textContent = text;
  verdict.classList.toggle("failed", hasFailed);
}

/** An empty text hides it. */
export function showCause(text: string): void {
  Object.assign(find("#cause", HTMLPreElement), { textContent: text, hidden: text === "" });
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
