-- parley.group_entry for one or more groups. It is JSON written as text, which is quicker than building it.
CREATE OR REPLACE FUNCTION parley.group_entries(p_queue integer, p_database integer, p_groups anyarray) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format('[[%s, %s, "%s"]]', p_queue, p_database, array_to_string(p_groups, format('"], [%s, %s, "', p_queue, p_database)))
$$;
