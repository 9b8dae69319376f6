-- As parley.run_sends, for one-way messages to one service. It sends all of them or none.
-- p_handles has each one's parley.one_way_handle for the service of p_known or, if that has none, its parley.key_handle.
CREATE OR REPLACE FUNCTION parley.run_sends_to(
  p_handles uuid[], p_bodies bytea[], p_known parley.known_target, p_has_body boolean, p_actor integer, p_module integer,
  p_database integer, p_encoding parley.encoding, p_verdicts jsonb, p_message_type text, p_service text, p_contract text
) RETURNS json
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  -- The sweeper waits only for transactions that had an id when they saw a service alive.
  v_transaction constant xid8 := pg_current_xact_id();
  v_hashed_for constant integer := p_known.service_id;
  v_is_remote boolean;
  v_learnt text;
  v_left integer[];
BEGIN
  IF p_known.changes IS DISTINCT FROM ARRAY(SELECT id FROM parley.catalog_changes) THEN
    SELECT (judged.known).*, is_remote
    INTO p_known.changes, p_known.service_id, p_known.queue_id, p_known.database_id, p_known.contract_id,
         p_known.message_type_id, p_known.priority, v_is_remote
    FROM parley.judge_target(p_actor, p_module, p_database, p_service, p_contract, p_message_type, p_has_body, p_verdicts) judged;
    v_learnt := p_known;
    IF v_hashed_for IS NULL AND v_is_remote THEN
      WITH held AS (
        INSERT INTO parley.held_messages
          (database_id, handle, to_service, contract, message_type, encoding, body, reason, is_new, is_remote, key_handle)
        SELECT p_database, parley.lane(p_database, p_service, key_handle), p_service, p_contract, p_message_type, p_encoding,
               nullif(body, ''), '', false, true, key_handle
        FROM unnest(p_handles, p_bodies) AS message (key_handle, body)
        RETURNING handle
      )
      INSERT INTO parley.link_notices (handle) SELECT DISTINCT handle FROM held;
      RETURN '{"remote": true}';
    ELSIF v_hashed_for IS NULL THEN
      p_handles := ARRAY(SELECT parley.one_way_handle(p_known.service_id, key_handle) FROM unnest(p_handles) key_handle);
    END IF;
  END IF;

  INSERT INTO parley.messages (sequence, handle, service_id, contract_id, message_type_id, encoding, priority, body)
  SELECT 0, handle, p_known.service_id, p_known.contract_id, p_known.message_type_id, p_encoding, p_known.priority, nullif(body, '')
  FROM (SELECT unnest(p_handles) AS handle, unnest(p_bodies) AS body) message
  WHERE p_known.service_id = coalesce(v_hashed_for, p_known.service_id) AND (
    (SELECT handle FROM parley.held_messages ORDER BY handle LIMIT 1) IS NULL
    OR (SELECT true FROM parley.held_messages WHERE handle = ANY (p_handles) LIMIT 1) IS NULL);
  IF NOT FOUND THEN
    v_left := ARRAY(SELECT generate_subscripts(p_handles, 1));
  END IF;
  RETURN json_build_object('left', v_left, 'known', v_learnt, 'target', CASE WHEN p_known.service_id IS NOT NULL
    THEN ARRAY[p_known.service_id, p_known.queue_id, p_known.database_id] END);
END $$;
