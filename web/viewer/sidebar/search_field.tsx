// The search field. It puts its words into the page's address, from which the list is loaded.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isTextField } from "../../typing.ts";
import { navigate } from "../client/route.ts";
import { KeyHint } from "../components/button.tsx";
import { Icon } from "../components/icon.tsx";
import { KEYS, useKeys } from "../keys.ts";

const DEBOUNCE_MS = 120;

/** The input keeps its own text and is not controlled by `search`, so that typing never waits for the list. */
export function SearchField({ search = "" }: { search?: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const searched = useRef("");
  const applySearch = () => {
    clearTimeout(timer.current);
    const words = field.current!.value.trim();
    if (words === searched.current) return;
    // Refining a search adds no entry to the history, so Back leaves the search in one step.
    const replace = searched.current !== "";
    searched.current = words;
    navigate({ search: words, id: undefined }, { replace });
  };
  useLayoutEffect(() => {
    if (search === searched.current) return;
    searched.current = search;
    field.current!.value = search;
  }, [search]);
  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(applySearch, DEBOUNCE_MS);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing) return;
    applySearch();
    field.current!.blur();
  };
  const focus = () => {
    field.current!.focus();
    field.current!.select();
  };
  const clear = () => {
    field.current!.value = "";
    field.current!.blur();
    applySearch();
  };
  useKeys((shortcut, target) => {
    if (shortcut === "search") return focus;
    if (shortcut !== "escape") return undefined;
    if (!isTextField(target) || target === field.current) return clear;
    // In any other text field, Escape only leaves that field.
    return () => {
      target.blur();
      target.closest("article")?.focus({ preventScroll: true });
    };
  });
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label="Search"
        placeholder="Search"
        maxLength={500}
        onInput={onInput}
        onKeyDown={onKeyDown}
      />
      <KeyHint>{KEYS.search}</KeyHint>
    </label>
  );
}
