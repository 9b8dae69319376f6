-- The outcome of having locked one group and sent messages to another.
CREATE OR REPLACE FUNCTION parley.sent(
  p_queue integer, p_database integer, p_group uuid, p_far_queue integer, p_far_database integer, p_far_group uuid,
  p_messages integer DEFAULT 1
) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format('{"locked": [[%s, %s, "%s"]], "arrived": [[%s, %s, "%s", %s]]}',
                p_queue, p_database, p_group, p_far_queue, p_far_database, p_far_group, p_messages)
$$;
