// Shows that wide content scrolls sideways. Phones and macOS hide scroll bars, so without this a table that
// is cut off at a column's edge would look complete.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** Sets the attributes by which the style sheet draws an arrow at each edge that hides some content. */
function markHiddenEdges(frame: HTMLElement, scroller: Element): void {
  const hiddenWidth = scroller.scrollWidth - scroller.clientWidth;
  // Right-to-left content starts at its right edge, and `scrollLeft` counts down from zero.
  const isRightToLeft = getComputedStyle(scroller).direction === "rtl";
  const hiddenAtLeft = isRightToLeft ? hiddenWidth + scroller.scrollLeft : scroller.scrollLeft;
  frame.toggleAttribute("data-more-left", hiddenAtLeft > 1);
  frame.toggleAttribute("data-more-right", hiddenWidth - hiddenAtLeft > 1);
}

/** Wraps one element that scrolls sideways. */
export function ScrollFrame({ children }: { children: ComponentChildren }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = frame.current!;
    const scroller = element.firstElementChild!;
    const update = () => markHiddenEdges(element, scroller);
    // The observer also reports once when it starts, which covers new content.
    const observer = new ResizeObserver(update);
    observer.observe(scroller);
    scroller.addEventListener("scroll", update, { passive: true });
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", update);
    };
  }, [children]);
  return <div class="scroll-frame" ref={frame}>{children}</div>;
}
