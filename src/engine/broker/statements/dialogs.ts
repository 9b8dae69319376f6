import type { StatementOf } from "../../../grammar/index.ts";
import type { Action } from "../../planner/plan.ts";
import type { Scope } from "../../planner/scope.ts";
import { callOf, fixed } from "../../postgres/query.ts";
import { type Check, checkedVerb } from "../../security/verb-checks.ts";
import type { Frame } from "../../session/frame.ts";
import { INT, NVARCHAR_MAX, nvarchar, UNIQUEIDENTIFIER } from "../../values/index.ts";
import type { Outcome } from "../outcome.ts";
import { runVerb } from "../verb.ts";
import {
  evaluateAll,
  NULL_GROUP,
  NULL_HANDLE,
  type Operand,
  planGuidTarget,
  planHandle,
  planName,
  planOperand,
  planRequired,
} from "./operands.ts";
import { warnOfObstacle } from "./send.ts";

type Checks = (values: readonly (string | null)[]) => Check[];

const onHandle: Checks = ([handle]) => [["conversation", handle]];
const onCleanup: Checks = ([handle]) => [
  ["conversation", handle],
  ["cleanup", handle],
];
const onTimer: Checks = ([handle]) => [["timer", handle]];
const onMove: Checks = ([handle, group]) => [
  ["conversation", handle],
  ["group", group],
];
const onBegin: Checks = ([service, , , contract, handle, group]) => {
  const related: Check[] = handle ? [["conversation", handle]] : group ? [["group", group]] : [];
  return [["service", service], ["contract", contract], ...related];
};

/** Each of these verbs takes whether to wait, the database, and then the statement's operands. */
function planCall(
  verb: string,
  operands: readonly Operand[],
  checksOf: Checks = onHandle,
): (frame: Frame) => Promise<Outcome> {
  const text = `SELECT ${callOf(verb, operands.length + 2)}`;
  return async (frame) => {
    const values = await evaluateAll(frame, operands);
    const { id } = frame.session.database;
    const checks = checksOf(values);
    return (await runVerb(frame, (waits) => checkedVerb(frame, id, checks, fixed(text, waits, id, ...values)))).outcome;
  };
}

function withoutResult(call: (frame: Frame) => Promise<Outcome>): Action {
  return async (frame) => warnOfObstacle(frame, await call(frame));
}

export function planBeginDialog(statement: StatementOf<"beginDialog">, scope: Scope): Action {
  const assign = planGuidTarget(statement.handle, scope);
  const call = planCall(
    "run_begin_dialog",
    [
      planName(statement.fromService, scope),
      planName(statement.toService, scope),
      planOperand(statement.brokerInstance, scope, NVARCHAR_MAX),
      planName(statement.contract, scope),
      planRequired(statement.relatedConversation, scope, UNIQUEIDENTIFIER, NULL_HANDLE),
      planRequired(statement.relatedGroup, scope, UNIQUEIDENTIFIER, NULL_GROUP),
      planRequired(statement.lifetimeSeconds, scope, INT, ["lifetime_is_null", "The dialog's LIFETIME is NULL."]),
      () => String(statement.encryption ?? true),
    ],
    onBegin,
  );
  return async (frame) => {
    const { handle } = await call(frame);
    frame.session.broker.newDialog = handle?.toUpperCase();
    assign(frame, handle);
  };
}

export function planEndConversation(
  { handle, error, withCleanup }: StatementOf<"endConversation">,
  scope: Scope,
): Action {
  const isNull = ["error_is_null", "WITH ERROR needs a code and a description that are not NULL."] as const;
  return withoutResult(
    planCall(
      "run_end_conversation",
      [
        planHandle(handle, scope),
        planRequired(error?.code, scope, INT, isNull),
        planRequired(error?.description, scope, nvarchar(3000), isNull),
        () => String(withCleanup),
      ],
      withCleanup ? onCleanup : onHandle,
    ),
  );
}

export function planBeginTimer(
  { handle, timeoutSeconds }: StatementOf<"beginConversationTimer">,
  scope: Scope,
): Action {
  return withoutResult(
    planCall("run_begin_timer", [planHandle(handle, scope), planOperand(timeoutSeconds, scope, INT)], onTimer),
  );
}

export function planMoveConversation({ handle, group }: StatementOf<"moveConversation">, scope: Scope): Action {
  return withoutResult(
    planCall("run_move_conversation", [planHandle(handle, scope), planHandle(group, scope)], onMove),
  );
}

export function planResumeConversation({ handle, withSkip }: StatementOf<"resumeConversation">, scope: Scope): Action {
  return withoutResult(planCall("run_resume_conversation", [planHandle(handle, scope), () => String(withSkip)]));
}
