-- The priorities that a message may have, highest first. A level outlives its rule, so this asks whether there ever was one.
CREATE OR REPLACE FUNCTION parley.possible_priorities() RETURNS smallint[]
LANGUAGE sql VOLATILE AS $$
  SELECT CASE WHEN pg_sequence_last_value('parley.priorities_id_seq') IS NULL THEN '{5}'::smallint[]
              ELSE '{10, 9, 8, 7, 6, 5, 4, 3, 2, 1}' END
$$;
