-- Chooses what a RECEIVE takes of the group that it has locked, narrowed to p_handle if that is given. Null if the group
-- has nothing. It looks at one message more than it may take, to know whether any is left.
CREATE OR REPLACE FUNCTION parley.choose_in_group(
  p_claim parley.candidate, p_handle uuid, p_top bigint, p_max_bytes bigint, p_takes_first boolean
) RETURNS parley.taking
LANGUAGE plpgsql AS $$
DECLARE
  v_taking parley.taking;
BEGIN
  SELECT ARRAY[p_claim.group_id], array_agg(handle) FILTER (WHERE is_first AND fits),
         array_agg(p_claim.group_id) FILTER (WHERE is_first AND fits), array_agg(place) FILTER (WHERE fits),
         array_agg(place) FILTER (WHERE fits AND parley.moves_cursor(sequence)), p_handle IS NULL AND bool_and(fits),
         jsonb_build_array(p_claim.priority, p_claim.id, p_claim.handle), false
  INTO v_taking
  FROM (
    SELECT m.ctid AS place, m.sequence, c.handle, m.sequence = c.first_sequence AS is_first,
           row_number() OVER so_far <= p_top
           AND (p_max_bytes IS NULL OR sum(m.bytes) OVER so_far <= p_max_bytes OR (p_takes_first AND row_number() OVER so_far = 1)) AS fits
    FROM parley.ready_conversations(p_claim.service_id, p_claim.group_id, p_handle) c
    CROSS JOIN LATERAL (
      SELECT ctid, sequence, id, parley.message_bytes(body) AS bytes FROM parley.messages
      WHERE service_id = p_claim.service_id AND priority = c.priority AND handle = c.handle AND sequence >= c.first_sequence
      ORDER BY sequence, id LIMIT p_top + 1
    ) m
    WINDOW so_far AS (ORDER BY c.turn, m.sequence, m.id ROWS UNBOUNDED PRECEDING)
    ORDER BY c.turn, m.sequence, m.id LIMIT p_top + 1
  ) next
  HAVING count(*) > 0;
  RETURN v_taking;
END $$;
