// A network between two programs on loopback: a proxy that holds every packet back.
import { delay } from "../lib/host/signals.ts";

/** Use with `using`. Connecting costs a round trip too, as TCP's handshake does. `target` gives the port behind it. */
export function slowLink(roundTripMs: number, target: () => number): { port: number } & Disposable {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const carry = async (from: Deno.Conn, to: Deno.Conn, firstPauseMs: number) => {
    const writer = to.writable.getWriter();
    const opensAt = Date.now() + firstPauseMs;
    let sent: Promise<unknown> = Promise.resolve();
    const later = (act: () => Promise<void>) => {
      const dueAt = Math.max(Date.now(), opensAt) + roundTripMs / 2;
      sent = sent.then(() => delay(Math.max(dueAt - Date.now(), 0))).then(act).catch(() => {});
    };
    try {
      for await (const piece of from.readable.values({ preventCancel: true })) {
        later(() => writer.write(piece));
      }
    } catch { /* The other end has gone. */ }
    later(() => writer.close());
  };
  (async () => {
    for await (const near of listener) {
      const far = await Deno.connect({ hostname: "127.0.0.1", port: target() }).catch(() => near.close());
      if (far === undefined) continue;
      for (const end of [near, far]) end.setNoDelay(true);
      carry(near, far, roundTripMs);
      carry(far, near, 0);
    }
  })();
  return { port: listener.addr.port, [Symbol.dispose]: () => listener.close() };
}
