import type { Expression, Statement, StatementOf } from "../../../grammar/index.ts";
import { StatementError } from "../../errors/statement-error.ts";
import { planTyped } from "../../expressions/index.ts";
import { isPure } from "../../planner/chains.ts";
import { type Action, type Awaitable, andThen } from "../../planner/plan.ts";
import type { Scope } from "../../planner/scope.ts";
import { MAX_SHARED_BYTES } from "../../postgres/group-commit.ts";
import { callOf, fixed, type Query } from "../../postgres/query.ts";
import { idToCheck } from "../../security/actor.ts";
import { checkedVerb } from "../../security/verb-checks.ts";
import type { Frame } from "../../session/frame.ts";
import { FLOAT, NVARCHAR_MAX } from "../../values/index.ts";
import type { Finding } from "../findings.ts";
import { type Body, bodyOf, NO_BODY } from "../message-body.ts";
import type { Outcome } from "../outcome.ts";
import type { Parcel } from "../parcels.ts";
import { runVerb, suggestName } from "../verb.ts";
import { evaluateAll, planHandle, planName, planOperand, planRequired } from "./operands.ts";

const SEND = `SELECT ${callOf("run_send", 8)}`;
const SEND_TO = `SELECT ${callOf("run_send_to", 9)}`;
const FIRST_SEND = `SELECT ${callOf("run_first_send", 9)}`;
const NO_VERDICTS = "{}";

/** One message, in both of the forms in which it can be sent. Each takes the verdicts on its body. */
interface Sending {
  readonly bytes: Buffer | null;
  verb(waits: boolean, verdicts: string): Query;
  parcel(verdicts: string): Parcel | undefined;
  learn?(outcome: Outcome, verdicts: string): void;
}

export function planSend(statement: StatementOf<"send">, scope: Scope): Action {
  const operands = [
    planName(statement.messageType, scope),
    ...statement.handles.map((handle) => planHandle(handle, scope)),
  ];
  const body = planBody(statement.body, scope);
  const sender = new ValidatingSender();

  const sendOn = async (
    frame: Frame,
    handle: string | null,
    messageType: string | null,
    content: Body,
  ): Promise<undefined> => {
    const { broker } = frame.session;
    const outcome = await sender.send(frame, onDialog(frame, handle, messageType, content));
    if (outcome.refused && handle !== null) broker.noteRefusal(handle);
    if (broker.newDialog?.handle === handle) broker.newDialog = undefined;
  };
  const withOperands =
    <T>(use: (frame: Frame, values: readonly (string | null)[], content: Body) => Awaitable<T>) =>
    (frame: Frame): Awaitable<T> =>
      andThen(evaluateAll(frame, operands), (values) => andThen(body(frame), (content) => use(frame, values, content)));

  if (statement.handles.length > 1) {
    return withOperands((frame, [messageType = null, ...handles], content) => {
      refuseRepeats(handles);
      return frame.session.transaction.atomically(async (): Promise<undefined> => {
        for (const handle of handles) await sendOn(frame, handle, messageType, content);
      });
    });
  }
  return withParcel(
    statement,
    withOperands((frame, [messageType = null, handle = null], content) => sendOn(frame, handle, messageType, content)),
    withOperands((frame, [messageType = null, handle = null], content) =>
      sender.wrap(frame, onDialog(frame, handle, messageType, content)),
    ),
  );
}

function onDialog(frame: Frame, handle: string | null, messageType: string | null, { bytes, encoding }: Body): Sending {
  const { actor, broker, database } = frame.session;
  const actorId = idToCheck(actor, database.id);
  const sending: Sending = {
    bytes,
    verb(waits, verdicts) {
      const wasJustRefused = handle !== null && broker.wasJustRefused(handle);
      const call = fixed(SEND, waits, database.id, handle, messageType, encoding, bytes, verdicts, wasJustRefused);
      return checkedVerb(frame, database.id, [["conversation", handle]], call);
    },
    parcel(verdicts) {
      const label = ["run_sends", actorId, frame.routine?.id, database.id, encoding, verdicts, messageType] as const;
      return { label, address: handle, body: bytes };
    },
  };
  const { newDialog } = broker;
  if (newDialog?.handle !== handle) return sending;

  // A first message is never merged with others, and has a shortcut of its own.
  const shared = (verdicts: string): (string | number | null | undefined)[] => [
    actorId,
    frame.routine?.id,
    database.id,
    encoding,
    verdicts,
    messageType,
  ];
  const findingFor = (verdicts: string): Finding =>
    frame.session.engine.findings.of(["first", Boolean(bytes?.length), ...newDialog.names, ...shared(verdicts)]);
  return {
    bytes,
    verb: (waits, verdicts) =>
      waits
        ? sending.verb(true, verdicts)
        : fixed(FIRST_SEND, handle, bytes, findingFor(verdicts).facts.known, ...shared(verdicts)),
    parcel: () => undefined,
    learn: (outcome, verdicts) => outcome.known && findingFor(verdicts).learn(outcome),
  };
}

export function planSendToService(statement: StatementOf<"sendToService">, scope: Scope): Action {
  const operands = [
    planName(statement.service, scope),
    planName(statement.contract, scope),
    planName(statement.messageType, scope),
    planOperand(statement.key, scope, NVARCHAR_MAX),
    planRequired(statement.delaySeconds, scope, FLOAT, ["out_of_range", "The message's DELAY is NULL."]),
  ];
  const body = planBody(statement.body, scope);
  const sender = new ValidatingSender();

  const evaluate = (frame: Frame): Awaitable<Sending> =>
    andThen(evaluateAll(frame, operands), (values) =>
      andThen(body(frame), (content) => oneWay(frame, values, content)),
    );
  return withParcel(
    statement,
    async (frame) => void (await sender.send(frame, await evaluate(frame))),
    (frame) => andThen(evaluate(frame), (sending) => sender.wrap(frame, sending)),
  );
}

function oneWay(frame: Frame, operands: readonly (string | null)[], { bytes, encoding }: Body): Sending {
  const { actor, database } = frame.session;
  const [service, contract, messageType, key = null, delay] = operands;
  return {
    bytes,
    verb(_waits, verdicts) {
      const call = fixed(SEND_TO, database.id, service, contract, messageType, encoding, bytes, key, delay, verdicts);
      return checkedVerb(frame, database.id, [["target", service]], call);
    },
    parcel(verdicts) {
      if (delay !== null || (key?.length ?? 0) > MAX_SHARED_BYTES) return undefined;
      const from = [idToCheck(actor), frame.routine?.id, database.id];
      const label = ["run_sends_to", ...from, encoding, verdicts, messageType, service, contract] as const;
      return { label, address: key, body: bytes };
    },
  };
}

function withParcel(statement: Statement, action: Action, parcel: NonNullable<Action["parcel"]>): Action {
  return isPure(statement) ? Object.assign(action, { parcel }) : action;
}

/** Delivery trouble never fails a statement, but Parley says what it is. */
export async function warnOfObstacle(frame: Frame, outcome: Outcome): Promise<void> {
  const { held, refused } = outcome;
  const warning = refused
    ? `Warning: the message was refused, and is kept in sys.dropped_messages. ${refused}`
    : held && `Warning: the message waits in sys.transmission_queue. ${held}`;
  if (!warning || !frame.session.broker.isNewWarning(warning)) return;
  const suggestion = await suggestName(frame, outcome);
  frame.output.message(suggestion ? `${warning} ${suggestion}` : warning);
}

function planBody(expression: Expression | undefined, scope: Scope): (frame: Frame) => Awaitable<Body> {
  if (!expression) return () => NO_BODY;
  const typed = planTyped(expression, scope);
  return (frame) =>
    andThen(typed(frame), (body) => {
      if (body.value !== null) {
        const made = bodyOf(body);
        frame.session.engine.limiter.requireMessageSize(made.bytes?.length ?? 0);
        return made;
      }
      throw new StatementError("body_is_null", {
        message: "The message body is NULL.",
        hint: "Leave the body and its brackets out to send a message without one.",
        span: expression.span,
      });
    });
}

/**
 * Only the verb knows how the receiver validates, and it asks when it has not been told. A statement remembers what it
 * was last asked and checks that beforehand, so that validation rarely costs a second round trip.
 */
class ValidatingSender {
  #expectedCheck: number | undefined;

  async send(frame: Frame, sending: Sending): Promise<Outcome> {
    const verdicts: Record<number, string> = {};
    for (let check = this.#expectedCheck; ; ) {
      const judging = this.#judge(frame, sending, check, verdicts);
      const judged = judging instanceof Promise ? await judging : judging;
      const { outcome } = await runVerb(frame, (waits) => sending.verb(waits, judged), smallParcel(sending, judged));
      sending.learn?.(outcome, judged);
      if (outcome.check === undefined) {
        if (outcome.held || outcome.refused) await warnOfObstacle(frame, outcome);
        return outcome;
      }
      check = outcome.check;
      this.#expectedCheck = check;
    }
  }

  wrap(frame: Frame, sending: Sending): Awaitable<Parcel | undefined> {
    return andThen(this.#judge(frame, sending, this.#expectedCheck, {}), (judged) => smallParcel(sending, judged));
  }

  /** Adds to `verdicts`, and gives them as JSON. */
  #judge(
    frame: Frame,
    { bytes }: Sending,
    check: number | undefined,
    verdicts: Record<number, string>,
  ): Awaitable<string> {
    if (check === undefined || !bytes) return NO_VERDICTS;
    return frame.session.engine.validator
      .judge(bytes, check, (query) => frame.read(query))
      .then((verdict) => JSON.stringify(Object.assign(verdicts, { [check]: verdict })));
  }
}

function smallParcel(sending: Sending, verdicts: string): Parcel | undefined {
  return (sending.bytes?.length ?? 0) > MAX_SHARED_BYTES ? undefined : sending.parcel(verdicts);
}

function refuseRepeats(handles: readonly (string | null)[]): void {
  const repeated = handles.find((handle, index) => handle !== null && handles.indexOf(handle) < index);
  if (!repeated) return;
  throw new StatementError("handle_repeated", {
    message: `The conversation handle "${repeated}" is listed more than once.`,
    hint: "Nothing was sent. List each conversation once.",
  });
}
