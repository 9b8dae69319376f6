import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance } from "fastify";

const GRACE_MS = 5000;
const POLL_MS = 10;

/** Returns the way to close `app`: each connection ends once its reply has left, and a stalled one regardless. */
export function gracefulCloser(app: FastifyInstance): () => Promise<void> {
  const sockets = new Set<Socket>();
  const watch = (socket: Socket): void => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
  };
  // Under HTTPS a reply waits in the secure socket, and a stalled handshake has only the plain one.
  app.server.on("connection", watch).on("secureConnection", watch);

  return async () => {
    // Node.js takes a connection for idle while a large reply is still leaving, and that may be a committed RECEIVE's.
    const deadline = performance.now() + GRACE_MS;
    do await sleep(POLL_MS);
    while (performance.now() < deadline && [...sockets].some((socket) => socket.writableLength > 0));
    const idle = setInterval(() => app.server.closeIdleConnections(), POLL_MS);
    const hangUp = (): void => {
      for (const socket of sockets) socket.destroy();
    };
    const stalled = setTimeout(hangUp, Math.max(0, deadline - performance.now()));
    await app.close();
    clearInterval(idle);
    clearTimeout(stalled);
  };
}
