-- What heads the cohort's pages, unless a server is given a title.
ALTER TABLE cohort ADD COLUMN title VARCHAR(200) NOT NULL DEFAULT '';

-- Whether anyone may read the published results without signing in.
ALTER TABLE cohort ADD COLUMN public_notice BOOLEAN NOT NULL DEFAULT FALSE;
