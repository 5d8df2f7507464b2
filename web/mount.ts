// Connects a page's script to its HTML, which has the elements #data and #root.
import { type ComponentChild, render } from "preact";

/** Returns the JSON that the server, or `idd build`, embedded in the page. */
export function pageData<Data>(): Data {
  return JSON.parse(document.getElementById("data")!.textContent!);
}

export function mount(content: ComponentChild): void {
  render(content, document.getElementById("root")!);
}
