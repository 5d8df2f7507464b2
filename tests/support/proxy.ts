// An HTTP proxy on loopback that records what it is asked for.
import { createServer, request as forward } from "node:http";

/** Use with `using`. It forwards every plain request to the origin `target`, and refuses every tunnel. */
export function loopbackProxy(target: string) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const { method, url, headers } = request;
    requests.push(`${method} ${url}`);
    const { pathname, search } = new URL(url);
    const forwarded = forward(target + pathname + search, { method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(forwarded.on("error", () => response.destroy()));
  });
  server.on("connect", ({ url }, socket) => {
    requests.push(`CONNECT ${url}`);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  return new Promise((resolve) =>
    server.listen(0, "127.0.0.1", () => {
      const host = `127.0.0.1:${server.address().port}`;
      const close = () => server.close().closeAllConnections();
      resolve({ host, url: `http://${host}`, requests, [Symbol.dispose]: close });
    })
  );
}
