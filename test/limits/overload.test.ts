import { once } from "node:events";
import { request } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually, type Reply, SA_PASSWORD, startServer, type TestServer } from "../support/index.ts";

const MEGABYTE = 2 ** 20;

let server: TestServer;
beforeAll(async () => {
  server = await startServer({
    maxSessions: 3,
    maxWaiters: 2,
    maxTransactions: 1,
    poolWaitSeconds: 0.3,
    maxMemoryMegabytes: 8,
  });
  await server.rows("CREATE QUEUE q; CREATE SERVICE s ON QUEUE q ([DEFAULT]); CREATE TABLE t (n int)");
});
afterAll(() => server.stop());

function expectOverload({ status, headers, errors }: Reply, expected: number, setting: string) {
  expect([status, headers.get("retry-after")]).toEqual([expected, "1"]);
  expect(errors[0]?.hint).toContain(setting);
}

test("one session too many is refused until another ends, and requests without one still run", async () => {
  const sessions = await Promise.all([1, 2, 3].map(() => server.openSession()));
  expectOverload(await server.post("/v1/sessions", {}), 429, "PARLEY_MAX_SESSIONS");
  expect(await server.rows("SELECT 1")).toEqual([[1]]);
  await Promise.all(sessions.map((session) => session.close()));
  await (await server.openSession()).close();
});

test("one waiter too many is refused, but not a reader that need not wait", async () => {
  const sessions = await Promise.all([1, 2, 3].map(() => server.openSession()));
  const replies = sessions.map((session) => session.run("WAITFOR (RECEIVE * FROM q)"));
  expectOverload(await Promise.race(replies), 429, "PARLEY_MAX_WAITERS");
  expectOverload(await server.run("WAITFOR DELAY '00:00:01'"), 429, "PARLEY_MAX_WAITERS");
  expect(await server.rows("WAITFOR (RECEIVE * FROM q), TIMEOUT 0")).toEqual([]);
  await Promise.all([...sessions.map((session) => session.close()), ...replies]);
  expect(await server.rows("WAITFOR (RECEIVE * FROM q), TIMEOUT 50")).toEqual([]);
});

test("one transaction too many is refused while the others stay open", async () => {
  const holder = await server.openSession();
  const work = "BEGIN TRAN; INSERT t VALUES (1); COMMIT";
  await holder.rows("BEGIN TRAN; INSERT t VALUES (1)");
  expectOverload(await server.run(work), 429, "PARLEY_MAX_TRANSACTIONS");
  expect(await server.rows("SELECT COUNT(*) FROM t")).toEqual([[0]]);
  await holder.close();
  expect(await server.rows(`${work}; SELECT COUNT(*) FROM t`)).toEqual([[1]]);
});

test("a transaction is not refused while brief work ahead of it keeps the line moving", async () => {
  const { pool } = server.engine;
  const ahead = Array.from({ length: 150 }, () => pool.query({ text: "SELECT pg_sleep(0.05)" }));
  await expect(pool.borrow("transaction", undefined, async () => "admitted")).resolves.toBe("admitted");
  await Promise.all(ahead);
});

test("large requests are refused while others fill the memory, and small ones run", async () => {
  const stalled = request(`${server.url}/v1/statements`, {
    method: "POST",
    auth: `sa:${SA_PASSWORD}`,
    headers: { "content-length": 3.75 * MEGABYTE },
  });
  stalled.write("PRINT 1");
  await eventually(() => expect(server.engine.limiter.memory.usedBytes).toBeGreaterThan(7 * MEGABYTE));

  const large = [
    `PRINT LEN('${"x".repeat(MEGABYTE)}')`,
    `DECLARE @s varchar(max) = 'x'; SET @s = REPLICATE(@s, ${MEGABYTE})`,
    `SELECT REPLICATE(CAST('x' AS varchar(max)), ${MEGABYTE})`,
  ];
  for (const sql of large) expectOverload(await server.run(sql), 503, "PARLEY_MAX_MEMORY_MB");
  expect(await server.rows("SELECT 1")).toEqual([[1]]);

  await once(stalled.destroy(), "error");
  await eventually(() => expect(server.engine.limiter.memory.usedBytes).toBe(0));
  for (const sql of large) expect((await server.run(sql)).errors).toEqual([]);
  await eventually(() => expect(server.engine.limiter.memory.usedBytes).toBe(0));
});
