import { expect, test } from "vitest";
import { Throttle } from "../../src/server/logins/throttle.ts";

const [right, wrong] = [async () => true, async () => false];

test("repeated failures are slowed more and more, but never a success or another address", async () => {
  const delays: number[] = [];
  const throttle = new Throttle(async (ms) => delays.push(ms));
  for (let guess = 0; guess < 8; guess += 1) await throttle.check("a", guess % 2 ? "sa" : "SA", wrong);
  expect(await throttle.check("a", "sa", right)).toBe(true);
  await throttle.check("b", "sa", wrong);
  expect(delays).toEqual([125, 250, 500, 1000, 1000]);
});

test("a flood is turned away, and another address waits for one hash of it", async () => {
  const throttle = new Throttle(async () => {});
  const hashed: string[] = [];
  const check = (address, name) => throttle.check(address, name, async () => hashed.push(address) < 0);
  const flood = Array.from({ length: 40 }, (_, index) => check("stranger", `name${index % 4}`));
  const outcomes = await Promise.allSettled([...flood, check("friend", "name0")]);
  expect(outcomes.filter(({ status }) => status === "rejected")).toHaveLength(8);
  expect(hashed.indexOf("friend")).toBe(1);
});
