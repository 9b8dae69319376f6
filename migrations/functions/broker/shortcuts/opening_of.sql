-- How an initiator's first message has just been delivered. Null unless that was bound to happen: its route could not have
-- led elsewhere, and its own queue keeps no copy.
CREATE OR REPLACE FUNCTION parley.opening_of(p_handle uuid, p_message_type text, p_changes bigint[]) RETURNS parley.known_opening
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT (p_changes, e.service_id, e.contract_id, e.far_service, e.far_broker, own.name, own.queue_id,
            target.id, target.queue_id, target.database_id, far.contract_id,
            (SELECT id FROM parley.message_types
             WHERE name = p_message_type AND (database_id = target.database_id OR database_id IS NULL)))::parley.known_opening
    FROM parley.endpoints e, parley.local_far_side(e.conversation_id, e.is_initiator, e.is_remote) far,
         LATERAL (SELECT * FROM parley.services WHERE id = e.service_id OFFSET 0) own,
         LATERAL (SELECT * FROM parley.services WHERE id = far.service_id OFFSET 0) target
    WHERE e.handle = p_handle AND e.is_initiator AND NOT (SELECT is_retaining FROM parley.queues WHERE id = own.queue_id)
      AND (e.far_broker = 'CURRENT DATABASE' OR (SELECT * FROM parley.is_only_local(e.database_id, e.far_service))));
END $$;
