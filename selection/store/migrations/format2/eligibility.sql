-- Majors and types decide who may have a seat. These are copies of them as duoselect last set
-- them, by which the audit sees an edit by hand.
ALTER TABLE student ADD COLUMN recorded_major VARCHAR(200) NOT NULL DEFAULT '';
ALTER TABLE teacher ADD COLUMN recorded_majors TEXT;
ALTER TABLE topic ADD COLUMN recorded_majors TEXT;
ALTER TABLE topic ADD COLUMN recorded_types TEXT;

UPDATE student SET recorded_major = major;
UPDATE teacher SET recorded_majors = majors;
