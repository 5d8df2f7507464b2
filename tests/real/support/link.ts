// A network between two programs on loopback, whose connections a test can cut.

/** Use with `using`. It leads to `targetPort`, and takes new connections after a cut as before. */
export function cuttableLink(targetPort: number) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const connections = new Set<Deno.Conn>();
  const close = (connection: Deno.Conn) => {
    try {
      if (connections.delete(connection)) connection.close();
    } catch { /* Its stream has closed it. */ }
  };
  const cut = () => [...connections].forEach(close);

  async function carry(near: Deno.Conn) {
    connections.add(near);
    const far = await Deno.connect({ hostname: "127.0.0.1", port: targetPort }).catch(() => undefined);
    if (far === undefined) return close(near);
    connections.add(far);
    const directions = [near.readable.pipeTo(far.writable), far.readable.pipeTo(near.writable)];
    await Promise.race(directions.map((direction) => direction.catch(() => {})));
    close(near);
    close(far);
  }
  (async () => {
    for await (const near of listener) carry(near);
  })();
  return {
    port: listener.addr.port,
    cut,
    [Symbol.dispose]() {
      listener.close();
      cut();
    },
  };
}
