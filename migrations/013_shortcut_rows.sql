-- What a RECEIVE shortcut gives for each message. As OUT parameters, PostgreSQL would build this anew for every call.
CREATE TYPE parley.received AS (
  is_drained boolean,
  group_id uuid,
  handle uuid,
  sequence bigint,
  message_type_id integer,
  body bytea,
  encoding parley.encoding,
  id bigint,
  priority smallint,
  service_id integer,
  contract_id integer,
  enqueued_at timestamptz
);

DROP FUNCTION IF EXISTS parley.run_usual_receive, parley.run_keyed_receive, parley.run_sends_to;
