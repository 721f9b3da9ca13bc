-- All three are NULL in a selection's row, and none has an index, so that it costs no more to write.

-- NULL where a student or teacher acted under the row's own student_id or teacher_id, and in rows of format 1.
ALTER TABLE journal ADD COLUMN actor_id VARCHAR(64);

-- The actor's own words.
ALTER TABLE journal ADD COLUMN reason TEXT;

-- selection.EntryFacts, as a JSON object. Only rows of format 1 have a sentence in detail.
ALTER TABLE journal ADD COLUMN facts TEXT;
