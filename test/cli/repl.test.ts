import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { Printer } from "../../src/cli/output/printer.ts";
import { systemViews } from "../../src/cli/repl/known-names.ts";
import { Repl } from "../../src/cli/repl/repl.ts";
import { Terminal } from "../../src/cli/repl/terminal.ts";
import { Shell } from "../../src/cli/shell.ts";
import { Client } from "../../src/client/client.ts";
import { createScratchFolder, eventually, SA_PASSWORD, startServer } from "../support/index.ts";

const [UP, CTRL_C, CTRL_D] = ["\x1b[A", "\x03", "\x04"];
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

vi.stubEnv("TERM", "xterm");
afterAll(() => void vi.unstubAllEnvs());
const server = await startServer();
afterAll(() => server.stop());
await server.run(`
  CREATE MESSAGE TYPE [//shop/Order] VALIDATION = WELL_FORMED_XML
  CREATE CONTRACT [//shop/Ordering] ([//shop/Order] SENT BY INITIATOR)
  CREATE QUEUE [Odd]]Queue] CREATE SERVICE [//shop/Orders] ON QUEUE [Odd]]Queue] ([//shop/Ordering])
  CREATE TABLE Sales (Id int IDENTITY, Note nvarchar(20), Total decimal(9, 2))
  DECLARE @h uniqueidentifier
  BEGIN DIALOG @h FROM SERVICE [//shop/Orders] TO SERVICE '//shop/Orders' ON CONTRACT [//shop/Ordering];
  SEND ON CONVERSATION @h MESSAGE TYPE [//shop/Order] ('<a/>')
  BEGIN DIALOG @h FROM SERVICE [//shop/Orders] TO SERVICE 'Nobody';
  SEND ON CONVERSATION @h
  GO
  CREATE PROCEDURE Greet AS PRINT 'hello'`);

/** A REPL on streams. `printed` has what it said, without the prompts and the echo that `screen` has. */
async function openRepl({ url = server.url, historyFile = join(createScratchFolder(), "history") } = {}) {
  const seen = { screen: "", printed: "" };
  const recorder = (name: keyof typeof seen) =>
    Object.assign(new PassThrough(), { isTTY: true, columns: 200 }).on("data", (bytes) => {
      seen[name] += stripVTControlCharacters(String(bytes));
    });
  const keys = new PassThrough();
  const output = recorder("printed");
  const printer = new Printer({ stdout: output, stderr: output, format: "table" });
  const shell = await Shell.open(new Client({ url, user: "sa", password: SA_PASSWORD }), printer, {});
  const ended = new Repl(shell, new Terminal(keys, recorder("screen")), historyFile).run().then(() => shell.close());
  onTestFinished(() => {
    shell.quit();
    return ended;
  });
  async function type(text: string, prompt = "master=> ") {
    seen.screen = seen.printed = "";
    keys.write(text);
    await eventually(() => expect(seen.screen.slice(-prompt.length)).toBe(prompt));
    return seen.printed;
  }
  return { keys, seen, ended, type };
}

test("a statement runs at its ; or GO, and the prompt shows where things stand", async () => {
  const { type } = await openRepl();
  expect(await type("PRINT\r", "master-> ")).toBe("");
  expect(await type("'a;\r", "master'> ")).toBe("");
  expect(await type("b';\r")).toBe("a;\nb\n");
  expect(await type("PRINT 1\rgo 2\r")).toBe("1\n1\n");
  expect(await type("GO 2\r")).toContain("nothing to repeat");
  await type("USE msdb; BEGIN TRAN;\r", "msdb=*> ");
  expect(await type("\\c master\r", "msdb=*> ")).toContain("COMMIT or ROLLBACK");
  await type("ROLLBACK; \\c master\r");
});

test("a paste keeps its tabs and its ELSE, bracketed or not", async () => {
  const { type } = await openRepl();
  const text = "IF 1 = 0\r\n\tPRINT 'no';\r\nELSE PRINT 'sel\t';\r\n";
  expect(await type(pasted(text))).toBe("sel\t\n");
  expect(await type(text)).toBe("sel\t\n");
});

test("lines typed while a statement runs are run after it", async () => {
  await server.run("CREATE QUEUE Gate CREATE SERVICE Gate ON QUEUE Gate ([DEFAULT])");
  const { type, seen } = await openRepl();
  await type("WAITFOR (RECEIVE message_body FROM Gate);\r", ";\r\n");
  await type("PRINT 'next';\r", "");
  await server.run("SEND TO SERVICE 'Gate' (N'öffne')");
  await eventually(() => expect(seen.printed).toMatch(/ öffne\n.*next\n$/s));
});

test("Ctrl-C cancels a wait or drops the input, and the session goes on", async () => {
  const { type } = await openRepl();
  await type("DECLARE @n int = 7; BEGIN TRAN;\r", "master=*> ");
  await type("WAITFOR DELAY '01:00';\r", ";\r\n");
  expect(await type(CTRL_C, "master=*> ")).toContain("48002");
  await type("SELECT (\r", "master-*> ");
  await type(CTRL_C, "master=*> ");
  expect(await type("PRINT @n;\r", "master=*> ")).toBe("7\n");
});

test("a statement recalled in a later run is whole, comments and all", async () => {
  const historyFile = join(createScratchFolder(), "history");
  const first = await openRepl({ historyFile });
  await first.type("PRINT 1 -- one\r+ 2;\r");
  first.keys.write(CTRL_D);
  await first.ended;
  expect(await (await openRepl({ historyFile })).type(`${UP}\r`)).toBe("3\n");
});

test("Tab completes the names that the server has", async () => {
  const { type } = await openRepl();
  await type("\\d [//s\t\t", "master=> \\d [//shop/Order");
  await type(CTRL_C);
  await type("SELECT COUNT(*) AS n FROM od\t", "[Odd]]Queue] ");
  expect(await type(";\r")).toContain(" 1\n");
});

test("every sys view that Tab offers exists", async () => {
  const reply = await server.run(systemViews.map(({ name }) => `SELECT TOP (0) * FROM sys.${name}`).join("\n"));
  expect(reply.errors).toEqual([]);
});

test("a lost session is reported, and only \\c replaces it", async () => {
  const before = await startServer({ database: server.database });
  const { type } = await openRepl({ url: before.url });
  await type("BEGIN TRAN;\r", "master=*> ");
  await before.stop();
  const after = await startServer({ database: server.database, port: Number(new URL(before.url).port) });
  onTestFinished(() => after.stop());
  for (const _attempt of [1, 2])
    expect(await type("PRINT 'ran';\r", "(no session)=> ")).toMatch(/^The session is lost/);
  await type("\\c\r");
  expect(await type("PRINT 'ran';\r")).toBe("ran\n");
});

test.each([
  ["\\dq odd", /dbo +\| Odd\]Queue +\| +1 \| ON/],
  ["\\ds", /\/\/shop\/Orders +\| Odd\]Queue +\| \/\/shop\/Ordering/],
  ["\\ds ' OR 1=1 --", /\(0 rows\)/],
  ["\\dk SHOP*ing", /\/\/shop\/Order +\| INITIATOR\n\(1 row\)/],
  ["\\dm", /WELL_FORMED_XML\n\(1 row\)/],
  ["\\dc nobody", /initiator \| CONVERSING\n\(1 row\)/],
  ["\\dh", /Nobody.*DEFAULT.*could not be found/s],
  ["\\dt", /Sales/],
  ["\\dp", /Greet/],
  ["\\l", /msdb/],
  ["\\d", /Ordering +\| contract.*Sales +\| table/s],
  ["\\d sales", /Note +\| nvarchar\(20\).*decimal\(9,2\)/s],
  ["\\d dbo.Greet", /PRINT 'hello'/],
  ["\\d [Odd]]Queue]", /\| +1 \| ON.*\/\/shop\/Orders/s],
  ["\\d //shop/Ordering", /INITIATOR/],
  ["\\d sys.services", /service_queue_id +\| int/],
  ["\\d absent", /^Nothing/],
  ["\\?", /\\watch/],
  ["\\nope", /no command/],
])("%s answers", async (command, answer) => {
  expect(await (await openRepl()).type(`${command}\r`)).toMatch(answer);
});

test("listings see the session's uncommitted work, and leave its variables alone", async () => {
  const { type } = await openRepl();
  await type("DECLARE @name int = 1, @pattern int = 2; BEGIN TRAN; CREATE QUEUE Draft;\r", "=*> ");
  expect(await type("\\dq draft\r", "=*> ")).toContain("Draft");
  expect(await type("PRINT @name + @pattern;\r", "=*> ")).toBe("3\n");
});

test("\\x, \\timing, \\watch, \\i and \\e do as in psql", async () => {
  const { type, seen } = await openRepl();
  const file = join(createScratchFolder(), "a script.sql");
  writeFileSync(file, "\\x on\n\\timing\nSELECT 1 AS n\n\\timing off\n\nPRINT 1 / 0");
  expect(await type(`\\i '${file}'\r`)).toMatch(/RECORD 1.*Time: [\d.]+ ms.*script\.sql, line 6/s);
  await type("DECLARE @n int = 0;\r");
  expect(await type("SET @n += 1; PRINT @n \\watch 0.01 3\r")).toMatch(/\n1\n.*\n2\n.*\n3\n$/);
  vi.stubEnv("VISUAL", "echo 'PRINT 99;' >");
  await type("\\e\r");
  expect(seen.printed).toBe("99\n");
  vi.stubEnv("VISUAL", "true");
  expect(await type("\\e\r")).toBe("");
});
