package store

// SetTitle remembers what heads the cohort's pages.
func (tx *Tx) SetTitle(title string) error {
	tx.Cohort.Title = title
	_, err := tx.exec("UPDATE cohort SET title = ?", title)
	return err
}

// SetPublicNotice opens the published results to anyone, or closes them.
func (tx *Tx) SetPublicNotice(on bool) error {
	tx.Cohort.PublicNotice = on
	_, err := tx.exec("UPDATE cohort SET public_notice = ?", on)
	return err
}
